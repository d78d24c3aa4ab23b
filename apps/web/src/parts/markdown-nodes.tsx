import Slugger from 'github-slugger';
import type { Nodes, Table } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { type ComponentChildren, h, type VNode } from 'preact';

/** Where a relative link leads in the viewer, or null if nowhere. */
export type Resolve = (url: string) => string | null;

const ANCHOR = /^<a id="([\w-]+)">(?:<\/a>)?$/;
const TAGS: Partial<Record<Nodes['type'], string>> = {
  paragraph: 'p',
  blockquote: 'blockquote',
  emphasis: 'em',
  strong: 'strong',
  delete: 'del',
};

const textOf = (node: Nodes): string =>
  'children' in node ? node.children.map(textOf).join('') : 'value' in node && node.type !== 'html' ? node.value : '';

/**
 * Builds elements from the syntax tree, so no string ever becomes markup. HTML other than a packet's anchors and line
 * breaks is shown as text, and an image is only named, because loading it would reach another host.
 * Anchors are `data-anchor`, not ids, which a document could use to shadow the page's own.
 */
export function renderMarkdown(text: string, resolve: Resolve, topLevel: number): ComponentChildren {
  const slugger = new Slugger();
  const inside = (node: Nodes): ComponentChildren => ('children' in node ? node.children.map(render) : null);

  function link(url: string, children: ComponentChildren): ComponentChildren {
    const isOutside = /^https?:\/\//i.test(url);
    const href = isOutside ? url : /^([a-z][\w+.-]*:|\/)/i.test(url) ? null : resolve(url);
    return href ? h('a', { href, ...(isOutside && { rel: 'noreferrer', target: '_blank' }) }, children) : children;
  }

  function table({ children: rows, align }: Table): VNode {
    const [head, ...body] = rows.map((row, line) => (
      <tr key={line}>
        {row.children.map((cell, column) => h(line ? 'td' : 'th', { class: align?.[column] ?? '' }, inside(cell)))}
      </tr>
    ));
    return h(
      'div',
      { class: 'scrolls', tabIndex: 0 },
      h('table', null, h('thead', null, head), h('tbody', null, body)),
    ) as VNode;
  }

  function html(value: string): ComponentChildren {
    const anchor = ANCHOR.exec(value)?.[1];
    if (anchor) return <span data-anchor={anchor} />;
    if (/^<br ?\/?>$/.test(value)) return <br />;
    return value === '</a>' ? null : value;
  }

  function render(node: Nodes): ComponentChildren {
    switch (node.type) {
      case 'heading': {
        const properties = { class: `depth-${node.depth}`, 'data-anchor': slugger.slug(textOf(node)) };
        return h(`h${Math.min(6, topLevel + node.depth - 1)}`, properties, inside(node));
      }
      case 'list':
        return node.ordered ? <ol start={node.start ?? 1}>{inside(node)}</ol> : <ul>{inside(node)}</ul>;
      case 'listItem':
        return (
          <li class={typeof node.checked === 'boolean' ? `task ${node.checked ? 'done' : ''}` : ''}>{inside(node)}</li>
        );
      case 'code':
        return h('pre', { tabIndex: 0 }, node.value);
      case 'inlineCode':
        return <code>{node.value}</code>;
      case 'link':
        return link(node.url, inside(node));
      case 'image':
        return link(node.url, `[Image: ${node.alt || node.url}]`);
      case 'definition':
        return (
          <p>
            [{node.label}]: {link(node.url, node.url)}
          </p>
        );
      case 'footnoteReference':
      case 'imageReference':
        return `[${node.label}]`;
      case 'table':
        return table(node);
      case 'html':
        return html(node.value);
      case 'break':
        return <br />;
      case 'thematicBreak':
        return <hr />;
      case 'text':
        return node.value;
      default: {
        const tag = TAGS[node.type];
        return tag ? h(tag, { dir: tag === 'p' ? 'auto' : undefined }, inside(node)) : inside(node);
      }
    }
  }

  return render(fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
}

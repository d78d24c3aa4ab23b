import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { reveal } from '../scrolling.ts';
import { useResource } from '../service/resource.ts';
import type { Resolve } from './markdown-nodes.tsx';
import { Loaded } from './states.tsx';

interface MarkdownProps {
  text: string;
  resolve?: Resolve;
  /** Scrolled to, and marked. */
  anchor?: string | undefined;
  /** The level that the text's own first-level headings get on the page. */
  topLevel?: number;
}

export function Markdown({ text, resolve = () => null, anchor, topLevel = 2 }: MarkdownProps): VNode {
  // The parser is as large as the rest of the viewer, so it comes when it is first needed.
  const parser = useResource('the Markdown parser', () => import('./markdown-nodes.tsx'));
  const content = useMemo(() => parser.data?.renderMarkdown(text, resolve, topLevel), [parser.data, text]);
  const root = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const found = anchor ? root.current?.querySelector(`[data-anchor="${CSS.escape(anchor)}"]`) : null;
    const own = found?.closest<HTMLElement>('p, li, tr, [class^=depth]');
    const target = own?.textContent ? own : (own?.nextElementSibling as HTMLElement | null);
    if (!target) return;
    target.classList.add('target');
    reveal(target);
    return () => target.classList.remove('target');
  }, [content, anchor]);

  return (
    <div class="prose" ref={root}>
      <Loaded from={parser}>{() => content}</Loaded>
    </div>
  );
}

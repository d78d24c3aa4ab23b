import type { TreeNode } from '@gistree/core';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { at } from '../../core.ts';
import { Loaded } from '../../parts/states.tsx';
import { amendQuery, meetingHref, type Route } from '../../route.ts';
import { reveal } from '../../scrolling.ts';
import { api } from '../../service/api.ts';
import { useJson } from '../../service/resource.ts';
import { useKept } from '../../visit.ts';
import { type Branch, branchesOf, frontierOf, lineTo } from './branches.ts';
import type { Reading } from './reading.ts';

interface BranchProps {
  branch: Branch;
  reading: Reading;
}

/** The leaf's body, character for character. Only the speakers' labels are dressed. */
function Body({ branch: { from, first, last }, body, reading }: BranchProps & { body: string }): VNode {
  const { offsets, utterances } = reading.record;
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (let index = first; index <= last; index++) {
    const [{ speaker }, start] = [at(utterances, index), at(offsets, index) - from];
    if (speaker === null || start < done || !body.startsWith(`${speaker}:`, start)) continue;
    const label = <b class={`speaker ${reading.voices.get(speaker)?.colour}`}>{speaker}:</b>;
    pieces.push(body.slice(done, start), label);
    done = start + speaker.length + 1;
  }
  // Blank lines become the space between paragraphs, and stay in the text.
  const spaced = [...pieces, body.slice(done)].map((piece) =>
    typeof piece === 'string'
      ? piece.split(/(?<=\n)(\r?\n)/).map((part, index) =>
          index % 2 ? (
            <span key={index} class="blank">
              {part}
            </span>
          ) : (
            part
          ),
        )
      : piece,
  );
  return (
    <blockquote class="body" dir="auto">
      {spaced}
    </blockquote>
  );
}

interface Opening {
  open: ReadonlySet<string>;
  toggle(path: string): void;
}

function Leaf({ body, ...props }: BranchProps & { body: string }): VNode {
  const { branch, reading } = props;
  const [isShown, setShown] = useKept(`words ${branch.path}`, branch.path === '');
  return (
    <>
      <div class="leaf-tools">
        <button type="button" class="link" aria-expanded={isShown} onClick={() => setShown(!isShown)}>
          {isShown ? 'Hide' : 'Show'} the exact words
        </button>
        <a href={meetingHref(reading.record.sessionId, { u: branch.first })}>Open in the transcript</a>
      </div>
      {isShown && <Body body={body} {...props} />}
    </>
  );
}

function Node({ branch, ...rest }: BranchProps & Opening): VNode {
  const { path, node, children, first, last } = branch;
  const { reading, open, toggle } = rest;
  const isOpen = open.has(path);
  return (
    <li class={children.length ? 'node' : 'node leaf'}>
      <button type="button" class="headline" data-path={path} aria-expanded={isOpen} onClick={() => toggle(path)}>
        <span dir="auto">{node.headline}</span>
        <span class="place">
          {reading.placeOf(first)}–{reading.placeOf(last).replace(/^\D+/, '')}
        </span>
      </button>
      {isOpen && (
        <div class="opened">
          <p dir="auto">{node.summary}</p>
          {'body' in node ? (
            <Leaf branch={branch} body={node.body} reading={reading} />
          ) : (
            <ul>
              {children.map((child) => (
                <Node key={child.path} branch={child} {...rest} />
              ))}
            </ul>
          )}
        </div>
      )}
    </li>
  );
}

/** The arrow keys of a tree, over what are plain disclosure buttons. */
function steer(event: KeyboardEvent): void {
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('button, a')];
  const index = stops.indexOf(event.target as HTMLElement);
  const here = stops[index];
  if (!here || event.altKey || event.metaKey) return;
  const [isOpen, isClosed] = [here.ariaExpanded === 'true', here.ariaExpanded === 'false'];
  const parent = here.closest('.opened')?.previousElementSibling as HTMLElement | undefined;
  const [before, after] = [stops.slice(0, index), stops.slice(index + 1)].map((some) =>
    some.filter((stop) => stop.matches('button')),
  );
  const move = {
    ArrowDown: () => after?.[0]?.focus(),
    ArrowUp: () => before?.at(-1)?.focus(),
    ArrowRight: () => (isClosed ? here.click() : stops[index + 1]?.focus()),
    ArrowLeft: () => (isOpen ? here.click() : parent?.focus()),
  }[event.key];
  if (move) event.preventDefault();
  move?.();
}

function Outline({ tree, reading, asked }: { tree: TreeNode; reading: Reading; asked: string }): VNode {
  const root = useMemo(() => branchesOf(tree, reading.record.offsets), [tree, reading]);
  const [paths, setPaths] = useKept('open nodes', lineTo(asked));
  const open = new Set(paths);
  const list = useRef<HTMLUListElement>(null);
  const chosen = useRef('');

  // An address that names a node shows it (or the nearest above), unless it only follows the reader's own click.
  useEffect(() => {
    if (asked === chosen.current) return;
    const timer = setTimeout(() => {
      const headlines = [...(list.current?.querySelectorAll<HTMLElement>('.headline') ?? [])];
      const headline = headlines.findLast(({ dataset }) => lineTo(asked).includes(String(dataset.path)));
      if (headline && asked) reveal(headline);
    });
    return () => clearTimeout(timer);
  }, [asked]);

  function show(next: string[], node: string): void {
    setPaths(next);
    chosen.current = node;
    amendQuery({ node });
  }
  function toggle(path: string): void {
    if (!open.has(path)) show([...open, path], path);
    else
      show(
        [...open].filter((other) => other !== path),
        lineTo(path).at(-2) ?? '',
      );
  }
  const frontier = frontierOf(root, open);
  return (
    <div class="tree">
      <div class="tree-head">
        <p>Open a headline for its summary, and go on down to the exact words.</p>
        {root.children.length > 0 && (
          <div class="tools">
            <button type="button" disabled={!frontier.length} onClick={() => show([...open, ...frontier], asked)}>
              Open a level
            </button>
            <button type="button" onClick={() => show([''], '')}>
              Close all
            </button>
          </div>
        )}
      </div>
      <ul ref={list} onKeyDown={steer}>
        <Node branch={root} {...{ reading, open, toggle }} />
      </ul>
    </div>
  );
}

export function Tree({ reading, query }: { reading: Reading } & Pick<Route, 'query'>): VNode {
  return (
    <Loaded from={useJson<TreeNode>(api(['meetings', reading.record.sessionId, 'tree']))}>
      {(tree) => <Outline tree={tree} reading={reading} asked={query.node ?? ''} />}
    </Loaded>
  );
}

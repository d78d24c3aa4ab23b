import type { ComponentChildren, VNode } from 'preact';
import type { Range } from '../ranges.ts';

/** Text with some ranges highlighted. They may overlap, and come in any order. */
export function Marked({ text, ranges }: { text: string; ranges: readonly Range[] }): VNode {
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    if (end <= done) continue;
    pieces.push(text.slice(done, start), <mark>{text.slice(Math.max(start, done), end)}</mark>);
    done = end;
  }
  return (
    <>
      {pieces}
      {text.slice(done)}
    </>
  );
}

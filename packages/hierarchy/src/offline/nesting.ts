// Which line of an outline stands under which, by its layout alone.
import { at } from '@gistree/core';
import type { Member } from '../draft.ts';
import { isProse, type Line } from './lines.ts';
import { rankOf } from './vocabulary.ts';

export interface Node {
  line: Line;
  children: Node[];
  /** Paragraphs written under it. */
  prose: string[];
}

/** "Class: Mammalia", "Class Mammalia" or "Mammalia (class)". */
export function ranked(text: string): { rank: Member['rank']; rest: string } {
  const [, word = '', rest = ''] = /^(\p{L}+)(?::| [-–—])? (.+)$/u.exec(text) ?? [];
  const [, name = '', bracket = ''] = /^(.+) \((\p{L}+)\)$/u.exec(text) ?? [];
  return rankOf(word) ? { rank: rankOf(word), rest } : { rank: rankOf(bracket), rest: rankOf(bracket) ? name : text };
}

export function hasRanks(lines: readonly Line[]): boolean {
  const orders = lines.flatMap(({ text }) => ranked(text).rank?.order ?? []);
  return new Set(orders).size > 2 && orders.length > lines.length * 0.6;
}

/** Whether `line` belongs under `open`, given the lines that `open` itself is under. */
function isUnder(line: Line, open: Line, outer: readonly Node[], byRank: boolean): boolean {
  if (line.heading || open.heading) return open.heading > 0 && (!line.heading || line.heading > open.heading);
  // One space is a slip, or the padding of "9." beside "10.".
  const isSlip = Math.abs(line.indent - open.indent) === 1 && line.number !== undefined && line.parts === open.parts;
  if (line.indent !== open.indent && !isSlip) return line.indent > open.indent;
  const [lower, upper] = byRank ? [line, open].map(({ text }) => ranked(text).rank?.order) : [];
  if (lower !== undefined && upper !== undefined) return lower > upper;
  if (line.marker === open.marker) return line.parts > open.parts;
  const resumes = outer.some(
    (node) => !node.line.heading && node.line.indent === line.indent && node.line.marker === line.marker,
  );
  return line.marker !== '' && !resumes;
}

/**
 * A line that steps back to a column where no earlier line stands fits two levels. `isGenerous` gives it the deeper one.
 */
export function nest(lines: readonly Line[], isGenerous: boolean): { root: Node; strays: Line[] } {
  const root: Node = { line: { text: '', heading: 0, indent: -1, marker: '', parts: 1 }, children: [], prose: [] };
  const [open, strays] = [[] as Node[], [] as Line[]];
  // Ranks nest lines only where no indentation does.
  const byRank = hasRanks(lines) && lines.every(({ indent }) => !indent);
  for (const [index, written] of lines.entries()) {
    let line = written;
    const [last, next] = [open.at(-1)?.line, lines[index + 1]];
    // An unmarked line between two numbered ones describes the first.
    const isBetween =
      !line.marker &&
      !line.heading &&
      last?.number !== undefined &&
      line.indent === last.indent &&
      (!next || (next.number ?? 0) > last.number);
    if (line.isAside || ((isProse(line) || isBetween) && (next?.indent ?? 0) <= line.indent)) {
      const owner = open.findLast((node) => node.line.heading || node.line.indent < line.indent);
      (
        owner ??
        (last?.marker && (isBetween || next?.marker) && !line.isAside ? open.at(-1) : undefined) ??
        root
      ).prose.push(line.text);
      continue;
    }
    let closed: Node | undefined;
    while (open.length && !isUnder(line, at(open, open.length - 1).line, open, byRank)) closed = open.pop();
    const parent = open.at(-1);
    if (
      parent &&
      closed &&
      !line.heading &&
      !parent.line.heading &&
      closed.line.indent > line.indent + 1 &&
      line.indent > parent.line.indent &&
      open.length > 1
    ) {
      strays.push(line);
      if (!isGenerous) line = { ...line, indent: (open.pop() as Node).line.indent };
    }
    const node = { line, children: [], prose: [] };
    (open.at(-1) ?? root).children.push(node);
    open.push(node);
  }
  // A bare line above the only top is the title.
  const [title, top, ...others] = root.children;
  if (
    title &&
    top?.children.length &&
    !others.length &&
    !title.children.length &&
    !title.line.marker &&
    !title.line.heading
  ) {
    root.children = [{ ...title, line: { ...title.line, heading: 1 }, children: [top] }];
  }
  return { root, strays };
}

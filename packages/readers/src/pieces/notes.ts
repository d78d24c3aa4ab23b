import { headingIn, oneLine } from '@gistree/core';
import type { Speech } from '../format.ts';
import { countLabelled } from './labels.ts';
import { paragraphsOf } from './paragraphs.ts';
import { linesOf } from './text-lines.ts';
import { plainNote, soundsSpoken } from './written.ts';

/** Written lines that stand beside a tool's own layout. */
export interface Notes {
  speech: Speech[];
  /** The headings and details after the last note, which belong above whatever comes next. */
  rest: string;
}

export function notesOf(written: readonly string[]): Notes {
  const text = written.join('\n');
  const lines = linesOf(text);
  for (const line of lines) line.isNote = true;
  const paragraphs = paragraphsOf(lines, new Set(), 0);
  const speech = paragraphs.map(({ from, body, to }): Speech => {
    const [note, above] = [plainNote(oneLine(text.slice(body, to))), text.slice(from, body)];
    return { speaker: null, start: null, end: null, text: note, channel: 'notes', above };
  });
  return { speech, rest: text.slice(paragraphs.at(-1)?.to ?? 0).trim() };
}

/** Notes and then talk, each under a heading that says which it is. */
export function withNotesAbove({ speech: [first, ...others], rest }: Notes, talk: readonly Speech[]): Speech[] {
  if (!first && !rest) return [...talk];
  const isHeaded = first?.above?.split('\n').some((line) => headingIn(line.trim()));
  const notes = first ? [isHeaded ? first : { ...first, above: `# Notes\n\n${first.above}` }, ...others] : [];
  const opening = talk.findIndex(({ text }) => text.trim());
  const above = `${rest && `${rest}\n\n`}# Transcript\n\n`;
  return notes.concat(
    talk.map((one, index) => (index === opening ? { ...one, above: above + (one.above ?? '') } : one)),
  );
}

/** The line that says "Transcript" below someone's notes, or -1. */
export function dividerIn(lines: readonly string[]): number {
  const divider = lines.findIndex((line, index) => {
    const isCandidate = index > 0 && line.length < 60 && /trans[ck]r|trascr|стеногр|文字起/i.test(line);
    const heading = isCandidate ? headingIn(line.trim()) : undefined;
    return heading?.kind === 'transcript' && !/[-–—:|] /.test(heading.title);
  });
  if (divider < 0) return -1;
  const [above, below] = [lines.slice(0, divider), lines.slice(divider + 1, divider + 200)].map((part) =>
    part.flatMap((line) => line.trim() || []),
  ) as [string[], string[]];
  const followsTalk = countLabelled(above) > above.length / 2 && soundsSpoken(above.join('\n'));
  const leadsToTalk = countLabelled(below) > 0 || below.length > 3 || below.join(' ').length > 300;
  return !followsTalk && leadsToTalk ? divider : -1;
}

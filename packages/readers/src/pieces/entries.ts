import { clip } from '@gistree/core';
import { type Document, type Draft, type Speech, said } from '../format.ts';
import { checkEntries } from '../limits.ts';
import { readPreamble } from './heading.ts';

/** A line that the tool wrote and nobody said. */
export const BOILERPLATE = Symbol('boilerplate');

/** A format in which some lines open an entry, and the others go on with it. */
export interface EntryLayout {
  /** The entry that this line opens, if any. `last` is the one before. */
  open(line: string, index: number, last: Speech | undefined): Speech | typeof BOILERPLATE | undefined;
  /** What a line that should have opened an entry looks like. It captures any speech as `text`. */
  damaged?: RegExp;
  /** The lines of the tool's own header. Its first line is then the title. */
  isHeader?(line: string, previous: string): boolean;
}

export function readEntries(document: Document, { open, damaged, isHeader }: EntryLayout): Draft {
  const above: string[] = [];
  const speech: Speech[] = [];
  document.lines.forEach((raw, index) => {
    const line = raw.trim();
    const last = speech.at(-1);
    const entry = line ? open(line, index, last) : undefined;
    const damage = !entry && last && line ? damaged?.exec(line) : null;
    if (damage) {
      document.warnings.push(
        `Line ${index + 1}: "${clip(line, 40)}" is damaged; its speech is kept without a speaker.`,
      );
      speech.push(said(null, damage.groups?.text ?? ''));
    } else if (entry && entry !== BOILERPLATE) checkEntries(speech.push(entry), document.limits);
    else if (!last) above.push(entry ? '' : line);
    else if (!entry) last.text += `\n${raw.replace(/^\t/, '')}`;
  });
  const preamble = readPreamble(above, document, isHeader);
  return { ...preamble, speech: speech.length ? preamble.speech.concat(speech) : [] };
}

/** The last lines that are not blank, where tools sign off. */
export const closingOf = ({ lines }: Document): string[] =>
  lines.slice(-40).flatMap((line) => line.trim().slice(0, 400) || []);

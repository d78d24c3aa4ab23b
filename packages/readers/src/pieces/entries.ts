import { clip, headingIn } from '@gistree/core';
import { type Document, type Draft, type Speech, said } from '../format.ts';
import { checkEntries } from '../limits.ts';
import { readPreamble } from './heading.ts';
import { notesOf, withNotesAbove } from './notes.ts';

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
  /** People edit such a file, and put headings and notes between its entries. These are its lines as they wrote them. */
  edited?: readonly string[];
}

export function readEntries(document: Document, { open, damaged, isHeader, edited }: EntryLayout): Draft {
  const above: string[] = [];
  const speech: Speech[] = [];
  /** From a heading up to the next entry. */
  let between: string[] = [];
  function closeNotes(): string {
    const { speech: notes, rest } = notesOf(between);
    for (const note of notes) speech.push(note);
    between = [];
    return rest && `${rest}\n\n`;
  }
  document.lines.forEach((raw, index) => {
    const [line, written] = [raw.trim(), edited?.[index] ?? raw];
    const last = speech.at(-1);
    const entry = line ? open(line, index, last) : undefined;
    const damage = !entry && last && line ? damaged?.exec(line) : null;
    if (damage) {
      document.warnings.push(
        `Line ${index + 1}: "${clip(line, 40)}" is damaged; its speech is kept without a speaker.`,
      );
      speech.push(said(null, damage.groups?.text ?? ''));
    } else if (entry && entry !== BOILERPLATE) {
      if (between.length) entry.above = closeNotes() || undefined;
      checkEntries(speech.push(entry), document.limits);
    } else if (!last) above.push(entry ? '' : written);
    else if (entry) return;
    else if (between.length || (edited && opensNotes(written))) between.push(written);
    else last.text += `\n${raw.replace(/^\t/, '')}`;
  });
  if (between.length) closeNotes();
  // A heading right above the first entry is that of its section, as the later ones are of theirs.
  const opening = above.findLastIndex((line) => line.trim());
  const isSectioned = speech.some((entry) => entry.above && !entry.channel);
  if (speech[0] && isSectioned && above[opening]?.startsWith('##')) speech[0].above = `${above.splice(opening)[0]}\n\n`;
  const { heading, notes } = readPreamble(above, document, isHeader);
  return { ...heading, speech: speech.length ? withNotesAbove(notes, speech) : [] };
}

/** Speech can be set in bold, or be one word, so only a marked heading or one over outcomes counts. */
function opensNotes(line: string): boolean {
  const kind = headingIn(line.trim())?.kind;
  return kind === 'actions' || kind === 'decisions'
    ? !/^\w+$/.test(line.trim())
    : Boolean(kind) && line.startsWith('#');
}

/** The last lines that are not blank, where tools sign off. */
export const closingOf = ({ lines }: Document): string[] =>
  lines.slice(-40).flatMap((line) => line.trim().slice(0, 400) || []);

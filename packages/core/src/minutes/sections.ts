import { at } from '../lists.ts';
import type { Transcript, Utterance } from '../model/conversation.ts';
import { lettersOf } from '../text/words.ts';
import { enterSection, headingIn, LIST_MARK, type SectionHeading } from './headings.ts';

/** All that is needed to find a conversation's sections. A record and its tree hold it. */
export type LaidOut = Pick<Transcript, 'text' | 'offsets' | 'utterances'>;

/** Where an utterance stands among the headings and lists of the conversation text. */
export interface Placement {
  /** The headings between the utterance before and this one. */
  opens: readonly SectionHeading[];
  /** The sections that hold it, outermost first. Utterances of one section share this list. */
  sections: readonly SectionHeading[];
  /** How far it is indented, if it is an entry of a list. */
  indent: number | null;
}

const NONE: readonly SectionHeading[] = [];

/** An utterance's stretch of the text, as the headings above it and the line on which it starts. */
function readStretch(stretch: string, { speaker, text }: Utterance): [headings: SectionHeading[], own: string] {
  const lines = stretch.split(/\r{0,2}\n|\r/);
  const headings = lines.map((line, index) => headingIn(line.trim(), lines[index + 1]?.trim()));
  const opening = lettersOf(text.slice(0, 100)).slice(0, 16);
  const letters = lines.map((line) => lettersOf(line.slice(0, 300)));
  const own = [
    letters.findLastIndex((line, index) => !headings[index] && line.includes(opening)),
    letters.findIndex((line) => line !== '' && (line.includes(opening) || opening.startsWith(line))),
    letters.findLastIndex(Boolean),
  ].find((index) => index >= 0);
  const isLabel = ({ title }: SectionHeading): boolean =>
    speaker !== null && title.includes(speaker) && lettersOf(title.replace(speaker, '')).replace(/\d/g, '') === '';
  const above = headings.slice(0, own ?? 0).flatMap((heading) => (heading && !isLabel(heading) ? heading : []));
  return [above, lines[own ?? 0] ?? ''];
}

/** Several times quicker than `startsWith`, which compares a character at a time. */
const standsAt = (text: string, from: number, part: string): boolean => text.slice(from, from + part.length) === part;

/** For each utterance. Headings are in the conversation text and in no utterance, so they are read from there. */
export function placementsOf({ text, offsets, utterances }: LaidOut): Placement[] {
  let sections = NONE;
  return utterances.map((utterance, index) => {
    const from = at(offsets, index);
    const isBare = standsAt(text, from, utterance.text) || standsAt(text, from, `${utterance.speaker}: `);
    if (isBare) return { opens: NONE, sections, indent: null };
    const [headings, line] = readStretch(text.slice(from, offsets[index + 1]), utterance);
    const opens = headings.map((heading, order) => {
      sections = enterSection(sections, heading, order > 0);
      return at(sections, sections.length - 1);
    });
    const entry = line.trimStart();
    const indent = line.slice(0, line.length - entry.length).replaceAll('\t', '    ').length;
    return { opens, sections, indent: LIST_MARK.test(entry) ? indent : null };
  });
}

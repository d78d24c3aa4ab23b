import { countWords, headingIn, namesByInitials } from '@gistree/core';
import type { Document, Draft, Speech, TextFormat } from '../format.ts';
import { checkWords } from '../limits.ts';
import { isTimeOfDay } from '../pieces/clock.ts';
import { headingOf, readPreamble } from '../pieces/heading.ts';
import { givesRole, isField, isFieldValue, shapeOf, speakersAmong } from '../pieces/labels.ts';
import { plainMarkdown } from '../pieces/markdown.ts';
import { dividerIn, withNotesAbove } from '../pieces/notes.ts';
import { FINISHED, paragraphsOf } from '../pieces/paragraphs.ts';
import { type Line, linesOf } from '../pieces/text-lines.ts';
import { tidyLine, utterancesOf, withPlainSpaces } from '../pieces/utterances.ts';
import {
  isDetail,
  isDialogue,
  isInOutcome,
  isListed,
  looksWritten,
  markNotes,
  plainNote,
  soundsSpoken,
  statesOutcome,
} from '../pieces/written.ts';

const BULLETED = /^[-*] /;
const MOST_HEADER_WORDS = 40;

function frontMatterLength(lines: Line[]): number {
  if (lines[0]?.text !== '---' || !/^[a-z_]+:/.test(lines[1]?.text ?? '')) return 0;
  return lines.slice(0, 40).findIndex(({ text }, index) => index > 0 && text === '---') + 1;
}

/** The speakers, less the labels of a header that no list of fields could foresee, such as `Region: North`. */
function speakersOf(lines: Line[]): Set<string> {
  // Under "Action items" or "Attendees", a name before a colon is seldom someone speaking.
  const mayBeTurn = (line: Line): boolean =>
    isInOutcome(line) ? soundsSpoken(line.text) : line.sections.at(-1)?.kind !== 'details' || !isListed(line);
  const worded = lines.filter((line) => line.kind === 'words' && !statesOutcome(line));
  const turns = worded.filter(mayBeTurn);
  const speakers = speakersAmong(turns.map(({ label }) => label));
  const isHeaderLine = ({ kind, label, start }: Line): boolean =>
    kind === 'structure' || !label || !speakers.has(label.name) || (start === null && isFieldValue(label.rest));
  const header = lines.slice(
    0,
    Math.max(
      0,
      lines.findIndex((line) => !isHeaderLine(line)),
    ),
  );
  const lastField = header.findLastIndex(({ label }) => label && isField(label.name));
  const later = new Set(lines.slice(header.length).map(({ label }) => label?.name));
  for (const [index, { label, followsBlank }] of lastField < 0 ? [] : header.entries()) {
    if (index > lastField && (followsBlank || !label || shapeOf(label.rest) !== 'name')) break;
    if (label?.rest && !later.has(label.name)) speakers.delete(label.name);
  }
  return speakers;
}

/** Marks the lines that were written and not said, and gives the speakers of the others. */
function sortLines(lines: Line[], { lines: raw, path }: Document): Set<string> {
  const divider = raw[dividerIn(raw)]?.trim();
  const firstBelow = lines.findIndex(({ text }, index) => index > 0 && text === divider) + 1;
  for (const line of lines.slice(0, firstBelow)) line.isNote = true;
  const below = lines.slice(firstBelow);
  const speakers = speakersOf(below);
  if (!firstBelow && looksWritten(lines, path) && !isDialogue(lines, speakers)) {
    for (const line of lines) line.isNote = true;
    return new Set();
  }
  if (speakers.size) markNotes(below, speakers);
  else for (const line of below) line.isNote = statesOutcome(line) || (isInOutcome(line) && isListed(line));
  return speakers;
}

/** How many lines at the top are a header: fields, headings and, above a dialogue, a few short lines such as a title. */
function headerLength(lines: Line[], speakers: Set<string>): number {
  let words = 0;
  const length = lines.findIndex((line, index) => {
    const { kind, label, text, start, isNote } = line;
    if (label && givesRole(label)) return false;
    if (start !== null || kind === 'code' || (label && speakers.has(label.name))) return true;
    if (kind === 'structure' || isDetail(line)) return false;
    const isInSection = line.sections.some(
      (section) => section !== lines[0]?.sections[0] || section.kind !== 'subject',
    );
    if (statesOutcome(line) || (isNote && (isInSection || (isListed(line) && !label)))) return true;
    if (label && (isField(label.name.replace(BULLETED, '')) || speakers.size))
      return label.rest.length > 200 || (isNote === true && FINISHED.test(text));
    words += countWords(text);
    const mayBeTitle = speakers.size > 0 || (isNote && index === 0 && lines.length > 1);
    return !mayBeTitle || text.length > 100 || FINISHED.test(text) || words > MOST_HEADER_WORDS;
  });
  return Math.max(0, length);
}

/** A label's speaker: the name behind initials, whatever follows them in brackets, as in `AR [on the queue]`. */
function nameOf(label: string, names: ReadonlyMap<string, string>, speakers: ReadonlySet<string>): string {
  const name = plainMarkdown(label);
  const initials = /^(\p{Lu}[\p{Lu}\d]{1,3})(?: ?[([].*| \?+)?$/u.exec(name)?.[1];
  return initials && (names.has(initials) || speakers.has(initials)) ? (names.get(initials) ?? initials) : name;
}

/** The headings that stand before a turn, each as a paragraph. */
function headingsIn(before: string, speaker: string | null): string | undefined {
  const headings = before.split('\n').filter((line) => headingIn(line.trim()) && !(speaker && line.includes(speaker)));
  return headings.map((line) => `${line}\n\n`).join('') || undefined;
}

const tidyTalk = (raw: string): string => tidyLine(plainMarkdown(raw));
const tidyNote = (raw: string): string => tidyLine(plainNote(raw));

function read(document: Document): Draft {
  const { text, isWord } = document;
  checkWords([text], document.limits);
  const lines = linesOf(withPlainSpaces(text));
  if (isTimeOfDay(lines.find(({ start }) => start !== null)?.start ?? null)) {
    for (const line of lines) line.start = line.end = null;
  }
  const frontMatter = frontMatterLength(lines);
  const speakers = sortLines(lines.slice(frontMatter), document);
  const header = frontMatter + headerLength(lines.slice(frontMatter), speakers);
  const above = lines.slice(0, header).map((line) => line.text);
  const names = speakers.size ? namesByInitials(text) : new Map<string, string>();

  const speech: Speech[] = [];
  const offsets: number[] = [];
  for (const { speaker, start, end, channel, from, body, to } of paragraphsOf(lines, speakers, header)) {
    const one = {
      speaker: speaker && nameOf(speaker, names, speakers),
      text: text.slice(body, to),
      start,
      end,
      channel,
    };
    for (const utterance of utterancesOf(one, channel ? tidyNote : tidyTalk)) {
      offsets.push(!speech.length ? 0 : utterance.offset ? body + utterance.offset : from);
      if (isWord && !utterance.offset)
        utterance.above = channel ? text.slice(from, body) : headingsIn(text.slice(from, body), speaker);
      speech.push(utterance);
    }
  }
  // A Word file's bytes are not its text, so it is laid out like an export. Its header has a place only above notes.
  if (isWord && speech[0]?.channel) return { ...headingOf(above, document), speech };
  if (isWord) {
    const { heading, notes } = readPreamble(above, document);
    return { ...heading, speech: withNotesAbove(notes, speech) };
  }
  const firstLine = lines.slice(0, 1).flatMap((line) => (line.label || lines.length < 2 ? [] : line.text));
  const details = lines.slice(header, header + 60).flatMap((line) => (line.isNote && isDetail(line) ? line.text : []));
  return { ...headingOf(header ? above : firstLine, document, details), speech, verbatim: { text, offsets } };
}

/** Plain text and Markdown in no tool's layout, with or without speakers. */
export const text: TextFormat = { detect: () => true, read };

import { countWords } from '@gistree/core';
import { type Document, type Draft, type Speech, said, type TextFormat } from '../format.ts';
import { checkWords } from '../limits.ts';
import { isTimeOfDay } from '../pieces/clock.ts';
import { headingOf, readPreamble } from '../pieces/heading.ts';
import { givesRole, isField, isFieldValue, shapeOf, speakersAmong } from '../pieces/labels.ts';
import { plainMarkdown } from '../pieces/markdown.ts';
import { type Line, linesOf } from '../pieces/text-lines.ts';
import { tidyLine, utterancesOf, withPlainSpaces } from '../pieces/utterances.ts';

/** A paragraph of speech at `body` to `to` in the file. Its label, and any heading above it, start at `from`. */
type Paragraph = Omit<Speech, 'text'> & Pick<Line, 'from' | 'body' | 'to'>;

const STAGE_NOTE = /^(?:\[[^[\]]{1,200}\]|\([^()]{1,200}\))$/;
const LIST_ITEM = /^(?:[-*+•]|\d{1,3}[.)]) /;
const FINISHED = /[.?!…:。！？\]]["'”’)*]{0,3}$/;
const BULLETED = /^[-*] /;

/** More words than this between two utterances are kept as speech, so that no utterance stands for a long stretch. */
const MOST_UNSPOKEN_WORDS = 150;

const MOST_HEADER_WORDS = 40;

function frontMatterLength(lines: Line[]): number {
  if (lines[0]?.text !== '---' || !/^[a-z_]+:/.test(lines[1]?.text ?? '')) return 0;
  return lines.slice(0, 40).findIndex(({ text }, index) => index > 0 && text === '---') + 1;
}

/** The speakers, less the labels of a header that no list of fields could foresee, such as `Region: North`. */
function speakersOf(lines: Line[]): Set<string> {
  const speakers = speakersAmong(lines.filter(({ kind }) => kind === 'words').map(({ label }) => label));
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

/** How many lines at the top are a header: fields, headings and, above a dialogue, a few short lines such as a title. */
function headerLength(lines: Line[], speakers: Set<string>): number {
  let words = 0;
  const length = lines.findIndex(({ kind, label, text, start }) => {
    if (label && givesRole(label)) return false;
    if (start !== null || kind === 'code' || (label && speakers.has(label.name))) return true;
    if (kind === 'structure') return false;
    if (label && (isField(label.name.replace(BULLETED, '')) || speakers.size)) return label.rest.length > 200;
    words += countWords(text);
    return !speakers.size || text.length > 100 || FINISHED.test(text) || words > MOST_HEADER_WORDS;
  });
  return Math.max(0, length);
}

function paragraphsOf(lines: Line[], speakers: Set<string>, header: number): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let speaker: string | null = null;
  let unspoken: { from: number; words: number; start: number | null; end: number | null } | undefined;
  lines.forEach((line, index) => {
    const label = index >= header && line.label && speakers.has(line.label.name) ? line.label : undefined;
    const isRole = !label && line.label && givesRole(line.label);
    const body = label ? line.to - label.rest.length : line.body;
    if (label) speaker = label.name;
    if (index < header || line.kind === 'structure' || isRole || body === line.to) {
      unspoken ??= { from: line.from, words: 0, start: null, end: null };
      unspoken.words += countWords(line.text);
      if (line.start !== null) Object.assign(unspoken, { start: line.start, end: line.end });
      if (unspoken.words <= MOST_UNSPOKEN_WORDS) return;
    }
    const [last, previous] = [paragraphs.at(-1), lines[index - 1]?.text ?? ''];
    const isNote = !label && STAGE_NOTE.test(line.text);
    const standsAlone = label || unspoken || isNote || line.followsBlank || line.body > line.to - line.text.length;
    if (last && !standsAlone && !LIST_ITEM.test(line.text) && !FINISHED.test(previous.slice(-5))) last.to = line.to;
    else {
      const { start, end } = line.start === null && unspoken ? unspoken : line;
      paragraphs.push({
        speaker: isNote ? null : speaker,
        start,
        end,
        from: unspoken?.from ?? line.from,
        body,
        to: line.to,
      });
    }
    unspoken = undefined;
  });
  return paragraphs;
}

const tidy = (raw: string): string => tidyLine(plainMarkdown(raw));

function read(document: Document): Draft {
  const { text } = document;
  checkWords([text], document.limits);
  const lines = linesOf(withPlainSpaces(text));
  if (isTimeOfDay(lines.find(({ start }) => start !== null)?.start ?? null)) {
    for (const line of lines) line.start = line.end = null;
  }
  const frontMatter = frontMatterLength(lines);
  const speakers = speakersOf(lines.slice(frontMatter));
  const header = frontMatter + headerLength(lines.slice(frontMatter), speakers);
  const above = lines.slice(0, header).map((line) => line.text);
  const paragraphs = paragraphsOf(lines, speakers, header);

  const speech: Speech[] = [];
  const offsets: number[] = [];
  for (const { speaker, start, end, from, body, to } of paragraphs) {
    const name = speaker && plainMarkdown(speaker);
    for (const utterance of utterancesOf(said(name, text.slice(body, to), start, end), tidy)) {
      offsets.push(!speech.length ? 0 : utterance.offset ? body + utterance.offset : from);
      speech.push(utterance);
    }
  }
  // A Word file's bytes are not its text, so it is laid out like an export, and its header has no place there.
  if (document.isWord) return { ...readPreamble(above, document), speech };
  const firstLine = lines.slice(0, 1).flatMap((line) => (line.label || lines.length < 2 ? [] : line.text));
  return { ...headingOf(header ? above : firstLine, document), speech, verbatim: { text, offsets } };
}

/** Plain text and Markdown in no tool's layout, with or without speakers. */
export const text: TextFormat = { detect: () => true, read };

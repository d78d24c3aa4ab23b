import { countWords, groupBy, LIST_MARK, outcomeIn, stockSectionOf, sum } from '@gistree/core';
import { givesRole, isField, labelOf } from './labels.ts';
import { plainMarkdown } from './markdown.ts';
import type { Line } from './text-lines.ts';

// Tells what people wrote about a meeting from what they said in it.

/** Words that talk cannot do without, and that minutes and documents seldom use. */
const SPOKEN =
  /\b(?:I(?![./])|[Ll]et['’]s|[Mm][ey]|[Uu][hm]+|[Yy]e(?:ah|s|p)|[Oo]kay|OK|gonna|you know|[Tt]hanks|[Tt]hank you|[Hh]ello|Hi|So|Well|And|But|(?:[Tt]hat|[Ww]e|[Yy]ou)['’](?:s|re|ve))\b/g;
const ENGLISH = /\b(?:the|of|and|to)\b/g;
const SAMPLE_CHARACTERS = 20_000;
/** The lines that Meet adds to a transcript. */
export const TOOL_NOTICE = /^This editable transcript was computer[ -]generated|^People can also change the text after/;

const shareOfWords = (text: string, pattern: RegExp): number => {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  return (sample.match(pattern)?.length ?? 0) / Math.max(1, countWords(sample));
};
export const soundsSpoken = (text: string): boolean => shareOfWords(text, SPOKEN) > 0.012;

/** Without its list mark, its markup and a table's outer bars. */
export const plainNote = (text: string): string =>
  plainMarkdown(text.trim().replace(LIST_MARK, ''))
    .replace(/^_(.*)_$/, '$1')
    .replace(/^\|(.*)\|$/, '$1')
    .trim();

export const isRow = ({ text }: Line): boolean => /^\|.*\|/.test(text);
export const isListed = (line: Line): boolean => LIST_MARK.test(line.text) || isRow(line);
export const statesOutcome = ({ text }: Line): boolean => outcomeIn(plainNote(text.slice(0, 120))) !== undefined;

export function isInOutcome({ sections }: Line): boolean {
  const kind = stockSectionOf(sections)?.kind;
  return kind === 'decisions' || kind === 'actions' || kind === 'summary';
}

const DETAIL =
  /^(?:(?:meeting|start|end) )?(?:date(?: ?(?:\/|&|and) ?time)?|time|when|where|location|venue|place|duration|title|subject|attendees|participants|present|absent|apologies|regrets|invited|guests|chair|scribe|recording|transcript)$/i;

/** A line that only says who met, when or where, or that a tool made the file. It stays in the text, as no utterance. */
export function isDetail(line: Line): boolean {
  const text = plainNote(line.text.slice(0, 2000));
  if (line.isRoster || TOOL_NOTICE.test(text)) return true;
  const label = labelOf(text);
  if (label && (DETAIL.test(label.name) || givesRole(label)) && line.sections.length < 3)
    return !soundsSpoken(label.rest) && (label.rest.length < 100 || isNames(label.rest));
  if (line.sections.at(-1)?.kind !== 'details') return false;
  return isRow(line) || isNames(text) || /^(?:[-*+] )?\[[^\]]*\]\(\S*\)$/.test(line.text) || isShortField(text);
}

function isNames(text: string): boolean {
  const names = text.split(/[,;] /);
  if (names.length > 3) return names.filter((name) => countWords(name) <= 4).length > names.length * 0.7;
  const words = text.split(' ');
  return words.length <= 2 || words.filter((word) => !/^\p{Ll}/u.test(word)).length >= words.length * 0.6;
}

function isShortField(text: string): boolean {
  const label = labelOf(text);
  return label !== undefined && isField(label.name) && !outcomeIn(text) && countWords(label.rest) <= 8;
}

const textOf = (lines: readonly Line[]): string =>
  lines
    .slice(0, 400)
    .map(({ text }) => text)
    .join('\n');

/** Whether the lines have the build and the wording of a document. Unlabelled talk has neither lists nor sections. */
export function looksWritten(all: readonly Line[], path = ''): boolean {
  const headings = all.flatMap(({ heading }) => heading ?? []);
  const lines = all.filter(({ kind }) => kind === 'words');
  const text = textOf(lines);
  const isTimed = all.filter(({ start }) => start !== null).length > lines.length * 0.3;
  if (!lines.length || isTimed || soundsSpoken(text)) return false;
  // Dashes open the lines of a dialogue too, but those ask and answer.
  const listed = lines.filter((line) => isListed(line) && !/[?!]$/.test(line.text)).length;
  if (listed >= lines.length * (headings.length ? 0.25 : 0.9)) return true;
  if (headings.some(({ kind }) => kind === 'transcript') || /transcript[^/]*$/i.test(path)) return false;
  if (headings.some(({ kind }) => kind !== 'subject' && kind !== 'details') || lines.some(statesOutcome)) return true;
  if (/(?:readme|agenda|minutes)[^/]*$/i.test(path) || /\b(?:agenda|minutes)\b[^.]*$/i.test(all[0]?.text ?? ''))
    return true;
  // Only in English would the wording have shown talk.
  const isShort = sum(lines.slice(0, 60).map(({ text }) => countWords(text))) < 60;
  return (
    shareOfWords(text, ENGLISH) > 0.04 && (headings.length > 1 || (headings.length > 0 && (isShort || listed > 2)))
  );
}

/** Whether the labelled lines of a file that looks written are turns all the same, and not terms or owners. */
export function isDialogue(lines: readonly Line[], speakers: ReadonlySet<string>): boolean {
  const body = lines.filter((line) => line.kind === 'words' && !isInOutcome(line) && !isDetail(line));
  const turns = body.filter(({ label }) => label && speakers.has(label.name));
  const said = turns.filter((line) => line.label?.rest || !isListed(body[body.indexOf(line) + 1] ?? line));
  const unlisted = said.filter((line) => !isListed(line));
  const uses = groupBy(unlisted.length ? unlisted : said, ({ label }) => label?.name);
  const recurring = [...uses.values()].filter(({ length }) => length > 1).flat();
  if (recurring.length >= Math.max(3, body.length * (unlisted.length ? 0.2 : 0.6))) return true;
  return unlisted.length >= body.length * 0.5 || (said.length > 0 && said.length === body.length && !lines[0]?.heading);
}

/**
 * Marks the lines of a dialogue that were written: what stands between a heading and the next turn, lists above the
 * first turn, and lines such as `RESOLVED: …`. A line with a speaker's label stays talk, unless it gives them a task.
 */
export function markNotes(lines: readonly Line[], speakers: ReadonlySet<string>): void {
  const isTurn = ({ label }: Line): boolean => label !== undefined && speakers.has(label.name);
  const bySection = groupBy(lines.filter(isTurn), ({ sections }) => sections);
  const listsTasks = new Map(
    [...bySection].map(([sections, turns]) => [
      sections,
      stockSectionOf(sections)?.kind === 'actions' && !soundsSpoken(textOf(turns)),
    ]),
  );
  const listsTurns = lines.filter((line) => isTurn(line) && !isListed(line)).length < 2;
  let state: 'top' | 'headed' | 'talk' = 'top';
  let previous: Line | undefined;
  for (const line of lines) {
    if (line.heading) state = line.heading.kind === 'transcript' ? 'talk' : 'headed';
    const isOwned = listsTasks.get(line.sections) || (isInOutcome(line) && isListed(line) && !listsTurns);
    const isWrapped = previous?.isNote && previous.kind === 'words' && !line.followsBlank;
    if (isTurn(line) && !isOwned && (listsTurns || !isListed(line) || state === 'talk')) state = 'talk';
    else if (isOwned || statesOutcome(line) || (isWrapped && state !== 'talk')) line.isNote = true;
    else if (state === 'top') line.isNote = isListed(line);
    else if (state === 'headed') line.isNote = isListed(line) || isInOutcome(line) || !soundsSpoken(line.text);
    previous = line;
  }
}

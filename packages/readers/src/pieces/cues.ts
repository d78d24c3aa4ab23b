import { at, clip } from '@gistree/core';
import type { Document, Draft } from '../format.ts';
import { checkEntries } from '../limits.ts';
import { isUnpadded, parseClock, warnIfReversed } from './clock.ts';
import { type Cue, speechOfCues } from './cue-speech.ts';
import { readPreamble } from './heading.ts';
import { withNotesAbove } from './notes.ts';

const TIME = String.raw`\d{1,4}:\d{1,2}(?::\d{1,2})?(?:[.,:]\d{1,9})?`;

/** Both capture the start, the end and the rest of the line. */
export const ARROW_TIMING = new RegExp(String.raw`^\[?(${TIME})\s{0,9}(?:-{1,3}|[–—]) ?>\s{0,9}(${TIME})\]?(\s.*|)$`);
export const COMMA_TIMING = /^(\d{1,3}:\d\d:\d\d\.\d{1,3}), ?(\d{1,3}:\d\d:\d\d\.\d{1,3})()$/;

const SETTINGS = /(?:^|\s)(?:align|line|position|size|vertical|region|[XY][12]):\S+/g;
const KNOWN_ID = /^(?:\d{1,9}|[\da-f]{8}-[\da-f-]{27}(?:[/-][\d-]+)?|\d+ ".*"(?: \(\d+\))?)$/i;
const COMMENT = /^(?:NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT)/;

/** An arrow or a pair of clocks, with no words around it or else right under a cue's id. */
function isDamagedTiming(lines: string[], index: number): boolean {
  const line = at(lines, index);
  const hasArrow = line.includes('-->');
  if (line.length > 100 || !(hasArrow || line.includes(':'))) return false;
  if ((hasArrow || /^\d\d:[\d:]*$/.test(line)) && !lines[index - 2] && KNOWN_ID.test(lines[index - 1] ?? ''))
    return true;
  const looksTimed =
    (hasArrow && line.includes(':')) || /^\d\d?:\d\d:\d\d[.,]\d|^\S{0,9}\d:\d\d[.,]\d{3}\D{1,6}\d\d?:/.test(line);
  return looksTimed && !/\p{L}{3}/u.test(line.replace(SETTINGS, ''));
}

interface Layout {
  /** A cue's id can be any words. */
  hasFreeIds: boolean;
  hasIds: boolean;
  /** A blank line after every line, which then cannot tell where a cue ends. */
  isDoubleSpaced: boolean;
}

/** The line that names the cue whose timing is at `timing`, or `timing` itself. */
function idLine(lines: string[], timing: number, { hasFreeIds, hasIds }: Layout): number {
  let line = timing - 1;
  while (lines[line] === '') line--;
  const id = lines[line] ?? '';
  const opensBlock = line === timing - 1 && !lines[line - 1];
  if (KNOWN_ID.test(id)) return hasIds || opensBlock ? line : timing;
  return id && opensBlock && !COMMENT.test(id) && !id.includes('-->') && (hasFreeIds || /^\S*\d\S*$/.test(id))
    ? line
    : timing;
}

/** What stands above the first cue and is not the format's own header. */
function preambleOf(lines: string[]): string[] {
  let isInHeader = false;
  return lines.map((line) => {
    isInHeader = line !== '' && (isInHeader || COMMENT.test(line));
    const isKnown = /^(?:Kind|Language|X-TIMESTAMP-MAP)[:=]|^::cue|^##$|^\}$/.test(line);
    const noted = /^(?:NOTE )?((?:title|date): .*)/i.exec(line)?.[1];
    return noted ?? (isInHeader || isKnown ? '' : line);
  });
}

const STUMP = /^(?:\d[\d:.,]*(?: ?-{1,2}>? ?[\d:.,]*)?|[\da-f]{8}-[\da-f/-]*|\d+ ".*)$/i;

/** The line where a last cue starts that broke off in its id or its times, if one did. */
function stumpOf(lines: string[]): number | undefined {
  const last = lines.findLastIndex(Boolean);
  const first = lines.lastIndexOf('', last) + 1;
  const block = lines.slice(first, last + 1);
  const above = lines.slice(Math.max(0, last - 4), last).findLast(Boolean) ?? '';
  // Right under its times, a number is speech.
  const isSpeech = ARROW_TIMING.test(above) || COMMA_TIMING.test(above);
  const isStump = first > 0 && !isSpeech && block.length <= 2 && block.every((line) => STUMP.test(line));
  // A whole cue can be empty.
  return isStump && !(lines.length > last + 2 && ARROW_TIMING.test(at(lines, last))) ? first : undefined;
}

const CLOSED = /[\p{P}>♪]$/u;

/** Speech broke off if the file ends without a line end, and without the mark that closes nearly every other cue. */
function endsInMidSpeech(cues: Cue[], { text }: Document): boolean {
  const closed = cues.map(({ lines }) => CLOSED.test(lines.at(-1)?.slice(-2) ?? ''));
  return (
    !/[\r\n]$/.test(text) && !closed.at(-1) && cues.length > 5 && closed.filter(Boolean).length > cues.length * 0.7
  );
}

/**
 * Reads the blocks of WebVTT, SRT and SBV. Tools break those formats' rules freely, so only timing lines are trusted:
 * all text between two of them is speech, unless it is a comment or the next cue's id.
 */
export function readCues(document: Document, pattern: RegExp, isVtt = false): Draft {
  const { warnings } = document;
  const lines = document.lines.map((line) => line.trim());
  const stump = stumpOf(lines);
  if (stump) lines.length = stump;
  const timings: { line: number; match: RegExpExecArray | null }[] = [];
  lines.forEach((text, line) => {
    const match = pattern.exec(text);
    if (match || isDamagedTiming(lines, line)) timings.push({ line, match });
  });
  checkEntries(timings.length, document.limits);
  const first = timings[0]?.line ?? lines.length;
  const layout: Layout = {
    hasFreeIds:
      isVtt ||
      (timings.length > 1 && timings.every(({ line }) => /\p{L}/u.test(lines[line - 1] ?? '') && !lines[line - 2])),
    hasIds: KNOWN_ID.test(lines.slice(0, first).findLast(Boolean) ?? ''),
    isDoubleSpaced: timings.slice(0, 5).every(({ line }) => document.lines[line + 1] === ''),
  };
  const unpadded = timings.some(({ match }) => match && isUnpadded(at(match, 1)));
  const starts = timings.map(({ line }) => idLine(lines, line, layout));
  const { heading, notes } = readPreamble(preambleOf(lines.slice(0, starts[0])), document);

  const cues: Cue[] = [];
  timings.forEach(({ line, match }, index) => {
    const id = at(starts, index) < line ? at(lines, at(starts, index)) : '';
    const sameLine = match?.[3] ? match[3].replace(SETTINGS, '').trim() : '';
    const start = parseClock(match?.[1] ?? /^[\d:]{5,}[.,]\d+/.exec(at(lines, line))?.[0], unpadded);
    let cue: Cue | undefined = { id, start, end: parseClock(match?.[2], unpadded), lines: sameLine ? [sameLine] : [] };
    cues.push(cue);
    warnIfReversed(cue, `Line ${line + 1}`, document);
    if (!match)
      warnings.push(
        `Line ${line + 1}: the time "${clip(at(lines, line), 60)}" is damaged; any speech after it is kept.`,
      );

    for (let row = line + 1, end = starts[index + 1] ?? lines.length; row < end; row++) {
      const text = at(lines, row);
      if (!text) continue;
      // A row that holds a space does not end a cue.
      const opensBlock = document.lines[row - 1] === '' || (!lines[row - 1] && COMMENT.test(text));
      if (opensBlock && isVtt && COMMENT.test(text)) cue = undefined;
      else if (opensBlock && (!cue || (cue.lines.length && !layout.isDoubleSpaced))) {
        warnings.push(`Line ${row + 1}: "${clip(text, 40)}" has no time; any speech there is kept.`);
        const isId = KNOWN_ID.test(text) && layout.hasIds;
        cue = { id: isId ? text : '', start: null, end: null, lines: isId ? [] : [text] };
        cues.push(cue);
      } else cue?.lines.push(text);
    }
  });
  const cutShort = stump !== undefined || endsInMidSpeech(cues, document);
  if (cutShort) warnings.push('The file ends in the middle of a cue, so it was cut short: export it again.');
  return { ...heading, speech: timings.length ? withNotesAbove(notes, speechOfCues(cues)) : [], cutShort };
}

import { type Failure, failureOf, GistreeError, type Limits, messageOf } from '@gistree/core';
import type { Context } from '../format.ts';
import { BYTES_PER_BULK, checkBulk, checkLimit, checkListLength, mostBulk } from '../limits.ts';
import { extensionOf } from '../names.ts';

/** `isCut` says that the file ends inside this record. */
export type JsonRecord = { line: number; bulk: number } & ({ value: unknown } | { error: Failure; isCut: boolean });

const [NEWLINE, SPACE, QUOTE, COMMA, BACKSLASH] = [10, 32, 34, 44, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

/** The JSON that a file holds, without a Markdown fence around it or a comment above it; or nothing, for prose. */
export function jsonIn(utf8: Buffer, { path, warnings }: Context): Buffer | undefined {
  if (isJson(utf8, path)) return utf8;
  const [above = ''] =
    /^\s*(?:```\w*|(?:\/\/|#).*)[\r\n]+(?=[[\s]*\{\s*")/.exec(utf8.toString('latin1', 0, 1000)) ?? [];
  const below = /[\]}](\s*(?:```\s*)?)$/.exec(utf8.toString('latin1', Math.max(0, utf8.length - 100)))?.[1];
  if (!above || below === undefined) return undefined;
  if (!above.includes('```')) warnings.push('Line 1: a comment above the JSON was left out.');
  return utf8.subarray(above.trimEnd().length, utf8.length - below.length);
}

/** Prose can open with a bracket too: `[00:05] Name:`, `[Music]`, `{laughs}`. */
function isJson(utf8: Buffer, path: string): boolean {
  const start = utf8.toString('utf8', skipSpace(utf8, 0), skipSpace(utf8, 0) + 4096);
  if (/^[[\s]*\{\s*"/.test(start)) return true;
  if (/^(?:nd)?jsonl?$/.test(extensionOf(path)) && /^(?:\{|\[(?!\d+:|\p{L})|(?:null|true|false|\d+)\s*$)/u.test(start))
    return true;
  const tokens = start.replace(/"(?:[^"\\\n]|\\.)*(?:"|\\?$)|true|false|null/g, '');
  return /^[[{][\s\d.,:eE+[\]{}-]*$/.test(tokens);
}

function skipSpace(utf8: Buffer, from: number): number {
  let index = from;
  while (index < utf8.length && (utf8[index] as number) <= SPACE) index++;
  return index;
}

function endOfLine(utf8: Buffer, from: number): number {
  let index = from;
  while (index < utf8.length && utf8[index] !== NEWLINE && utf8[index] !== 13) index++;
  return index;
}

/** No format has its list of speech deeper than this. */
const LEVELS_COUNTED = 8;

interface Measure {
  end: number;
  depth: number;
  bulk: number;
  /** The most objects that stand side by side. */
  longestList: number;
  isUnclosed?: boolean;
}

/** Finds where the value at `from` ends and how large it is, without building it. */
function measure(utf8: Buffer, from: number, to: number): Measure {
  let [index, level, depth, bulk, longestList] = [from, 0, 0, 1, 0];
  const objectsAt = [0];
  while (index < to) {
    const byte = utf8[index++];
    if (byte === QUOTE) {
      for (let run = 0; index < to; ) {
        const inner = utf8[index++];
        if (inner === QUOTE || inner === NEWLINE) break;
        if (inner === BACKSLASH) index++;
        if (inner === SPACE || ++run > BYTES_PER_BULK * 2) {
          bulk++;
          run = 0;
        }
      }
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      bulk++;
      if (level < LEVELS_COUNTED) {
        objectsAt[level] = (objectsAt[level] as number) + Number(byte === OPEN_OBJECT);
        longestList = Math.max(longestList, objectsAt[level] as number);
        objectsAt[level + 1] = 0;
      }
      if (++level > depth) depth = level;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      if (--level <= 0) return { end: level < 0 && index - 1 > from ? index - 1 : index, depth, bulk, longestList };
    } else if (byte === COMMA) {
      if (level === 0) return { end: Math.max(from + 1, index - 1), depth, bulk, longestList };
      bulk += 1 / 16;
    }
  }
  return { end: to, depth, bulk, longestList, isUnclosed: level > 0 };
}

export function layoutOf(utf8: Buffer): 'lines' | 'list' | 'value' {
  const first = skipSpace(utf8, 0);
  // Most exports are one very long line, which `indexOf` passes much faster than a loop.
  const breaks = [NEWLINE, 13].map((byte) => utf8.indexOf(byte, first)).filter((index) => index >= 0);
  const end = Math.min(utf8.length, ...breaks);
  const second = skipSpace(utf8, end);
  const startsLine = utf8[second - 1] === NEWLINE || utf8[second - 1] === 13;
  if (utf8[first] !== OPEN_LIST) return startsLine && utf8[second] === OPEN_OBJECT ? 'lines' : 'value';
  const isClosed = /\}\s*\]\s*$/.test(utf8.toString('latin1', Math.max(first, end - 40), end));
  return isClosed && utf8[second] === OPEN_LIST ? 'lines' : 'list';
}

const STRING_OR_NOT_FINITE = /("[^"\\]*(?:\\.[^"\\]*)*"?)|-?\b(?:NaN|Infinity)\b/g;

/** Python writes NaN and Infinity, which JSON does not have. */
function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return JSON.parse(json.replace(STRING_OR_NOT_FINITE, (_, string = 'null') => string));
  }
}

/**
 * The elements of a file's array, its lines, or its one object. Each is measured and then parsed on its own, so a
 * large export is never in memory as a whole, and damage to one record spares the others.
 */
export function* recordsOf(utf8: Buffer, limits: Limits): Generator<JsonRecord> {
  const layout = layoutOf(utf8);
  let isInList = layout === 'list';
  let from = skipSpace(utf8, skipSpace(utf8, 0) + Number(isInList));
  let [line, nextNewline] = [1, utf8.indexOf(NEWLINE)];
  while (from < utf8.length) {
    for (; nextNewline >= 0 && nextNewline < from; line++) nextNewline = utf8.indexOf(NEWLINE, nextNewline + 1);
    if (isInList && utf8[from] === CLOSE_LIST) {
      isInList = false;
      from = skipSpace(utf8, from + 1);
      continue;
    }
    const to = layout === 'lines' ? endOfLine(utf8, from) : utf8.length;
    const { end, depth, bulk, longestList, isUnclosed = false } = measure(utf8, from, to);
    try {
      checkLimit('maxJsonDepth', depth + Number(isInList), limits);
      checkBulk(bulk, limits);
      checkListLength(longestList, limits);
      yield { line, bulk, value: parse(utf8.toString('utf8', from, end)) };
    } catch (error) {
      const isCut = isUnclosed && skipSpace(utf8, end) === utf8.length;
      yield { line, bulk: Math.min(bulk, mostBulk(limits)), error: failureOf(asDamage(error, line)), isCut };
    }
    from = skipSpace(utf8, end);
    if (utf8[from] === COMMA) from = skipSpace(utf8, from + 1);
  }
  if (isInList)
    yield { line, bulk: 0, error: failureOf(asDamage(new Error('the file ends too soon'), line)), isCut: true };
}

function asDamage(error: unknown, line: number): GistreeError {
  if (error instanceof GistreeError) return error;
  // The parser's message can quote the file, which may hold a token.
  const cause = messageOf(error).replace(/(?:, (?:\.\.\.)?"| in JSON at )[\s\S]*/, '');
  return new GistreeError(
    'malformed',
    `the JSON from line ${line} is damaged or cut short (${cause}): export it again`,
  );
}

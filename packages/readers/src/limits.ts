import { countWords, formatCount, GistreeError, type Limits, UNSPACED } from '@gistree/core';
import type { Context } from './format.ts';

const REFUSALS = {
  maxFileBytes: (most: string) => `the file is over the limit of ${most} bytes: raise --max-file-bytes`,
  maxUnpackedBytes: (most: string) => `it unpacks to over the limit of ${most} bytes: raise --max-unpacked-bytes`,
  maxWords: (most: string) => `the conversation is over the limit of ${most} words: split it, or raise --max-words`,
  maxJsonDepth: (most: string) => `the JSON is nested over the limit of ${most} levels: raise --max-json-depth`,
};

export function checkLimit(limit: keyof typeof REFUSALS, value: number, limits: Limits): void {
  if (value > limits[limit]) throw new GistreeError('limit_exceeded', REFUSALS[limit](formatCount(limits[limit])));
}

/**
 * Bulk is a measure that needs no parsing: words of any kind, lines and JSON objects. With their times, labels and
 * repeats, exports have 1 to 8 of it per spoken word, so a file with more cannot be within the limit on words.
 */
export const mostBulk = ({ maxWords }: Limits): number => maxWords * 8 + 200_000;

/** An unbroken run counts once for each of this many bytes, because some scripts have no spaces. */
export const BYTES_PER_BULK = 24;

export function checkBulk(bulk: number, limits: Limits): void {
  if (bulk > mostBulk(limits)) checkLimit('maxWords', Infinity, limits);
}

const MANY_ENTRIES = 20_000;

/** Nearly every row, cue or message has a word, so counting them refuses a file before they are all in memory. */
export const checkEntries = (count: number, limits: Limits): void =>
  checkLimit('maxWords', count - MANY_ENTRIES, limits);

/** The same for a list in JSON, where some tools have an entry for each space and comma too. */
export const checkListLength = (length: number, limits: Limits): void => checkEntries(length / 2.5, limits);

/**
 * Refuses a long list before its entries are read, which takes far longer than counting their words. An entry without a
 * capital or small letter may be a comma or a piece of a word, and is left to the count that follows the reading.
 */
export function checkWordsAhead<Entry>(
  entries: readonly Entry[],
  textOf: (entry: Entry) => unknown,
  limits: Limits,
): void {
  if (entries.length <= MANY_ENTRIES) return;
  let words = 0;
  for (const entry of entries) {
    const text = textOf(entry);
    if (typeof text === 'string' && /[\p{Lu}\p{Ll}]/u.test(text)) words += countWords(text);
    checkLimit('maxWords', words, limits);
  }
}

export function checkBlankLines(count: number, limits: Limits): void {
  if (count <= mostBulk(limits)) return;
  const most = formatCount(mostBulk(limits));
  throw new GistreeError('limit_exceeded', `the file has over ${most} blank lines: remove them, or raise --max-words`);
}

/** Refuses a text that is far too long, before it is decoded. */
export function checkTextBulk(utf8: Uint8Array, limits: Limits): void {
  const most = mostBulk(limits);
  if (utf8.length <= most) return;
  let [bulk, blankLines, isBlank] = [0, 0, true];
  for (let index = 0, run = 0; index < utf8.length && bulk <= most && blankLines <= most; index++) {
    const byte = utf8[index] as number;
    if (byte > 32) {
      if (run++ % BYTES_PER_BULK === 0) bulk++;
      isBlank = false;
      continue;
    }
    run = 0;
    // A carriage return ends a line only where no line feed follows.
    if (byte !== 10 && (byte !== 13 || utf8[index + 1] === 10 || utf8[index + 2] === 10)) continue;
    if (isBlank) blankLines++;
    else bulk++;
    isBlank = true;
  }
  checkBulk(bulk, limits);
  checkBlankLines(blankLines, limits);
}

const PIECE = /[\s\S]{1,20000}\S{0,200}/g;
const LONGEST_WORD = 40;

/** Filler is what no count of words sees, though every later stage pays for it: padding, and endless words. */
function checkFiller(characters: number, { maxWords }: Limits): void {
  const most = maxWords * 4 + 200_000;
  if (characters <= most) return;
  throw new GistreeError(
    'limit_exceeded',
    `over ${formatCount(most)} characters are blank space, or run on without a space as an embedded image does: remove them, or raise --max-words`,
  );
}

/** Counts a piece at a time, and so stops as soon as the limit is passed. */
export function checkWords(texts: readonly string[], limits: Limits): void {
  const length = texts.reduce((total, text) => total + text.length, 0);
  if (length <= limits.maxWords) return;
  // Where words have spaces between them, each takes two characters.
  if (length + texts.length <= 2 * limits.maxWords && !texts.some((text) => UNSPACED.test(text))) return;
  let [words, filler] = [0, 0];
  for (const text of texts) {
    for (const piece of text.length > 20_000 ? (text.match(PIECE) ?? []) : [text]) {
      const count = countWords(piece);
      words += count;
      filler += Math.max(0, piece.length - count * LONGEST_WORD);
      checkLimit('maxWords', words, limits);
      checkFiller(filler, limits);
    }
  }
}

/** Zips inside a zip, and Word files there, all draw on the outer file's allowance. */
export function spendOnUnpacking(bytes: number, { unpacked, limits }: Context): void {
  checkLimit('maxUnpackedBytes', unpacked.bytes + bytes, limits);
  unpacked.bytes += bytes;
}

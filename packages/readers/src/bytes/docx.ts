import { StringDecoder } from 'node:string_decoder';
import { countWords, GistreeError, type Limits } from '@gistree/core';
import { SaxesParser } from 'saxes';
import { checkBlankLines, checkBulk, checkLimit } from '../limits.ts';

const CHUNK_BYTES = 2 ** 18;
const DEEPEST_XML = 500;

const MARKS = new Map([
  ['w:br', '\n'],
  ['w:cr', '\n'],
  ['w:tab', '\t'],
  ['w:noBreakHyphen', '-'],
]);

/** Tab stops, a second copy of a text box for old programs, and text that was moved or deleted. */
const NOT_TEXT = new Set(['w:pPr', 'mc:Fallback', 'w:moveFrom', 'w:del']);

/**
 * The text of `word/document.xml`, with a blank line after each paragraph. Only `w:t` holds words: other elements,
 * such as the position of an avatar, hold digits.
 */
export function textOfDocx(xml: Buffer, limits: Limits): string {
  const parser = new SaxesParser({ position: false });
  const parts: string[] = [];
  let [depth, hidden, isInText, words, bytesSinceTag] = [0, 0, false, 0, 0];
  let blankLines = 0;
  parser.on('error', ({ message }) => {
    throw new GistreeError(
      'malformed',
      `the docx is damaged (${message.slice(0, 80)}): open it in Word and save it again`,
    );
  });
  parser.on('opentag', ({ name }) => {
    if (++depth > DEEPEST_XML) parser.fail('it is nested too deeply');
    if (NOT_TEXT.has(name)) hidden++;
    if (!hidden && MARKS.has(name)) parts.push(MARKS.get(name) ?? '');
    isInText = !hidden && name === 'w:t';
    bytesSinceTag = 0;
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    isInText = false;
    if (NOT_TEXT.has(name)) hidden--;
    if (name !== 'w:p' || hidden) return;
    if (parts.at(-1) === '\n\n') blankLines++;
    parts.push('\n\n');
  });
  parser.on('text', (text) => {
    if (!isInText) return;
    parts.push(text);
    words += countWords(text);
  });

  const decoder = new StringDecoder(xml[0] === 0xff ? 'utf16le' : 'utf8');
  for (let from = 0; from < xml.length; from += CHUNK_BYTES) {
    parser.write(decoder.write(xml.subarray(from, from + CHUNK_BYTES)));
    bytesSinceTag += CHUNK_BYTES;
    checkBlankLines(blankLines, limits);
    checkBulk(Math.max(parts.length - blankLines, (bytesSinceTag - CHUNK_BYTES) / 4), limits);
    // Names and times are words too, but never twice the speech.
    checkLimit('maxWords', (words - 10_000) / 3, limits);
  }
  parser.close();
  return parts.join('');
}

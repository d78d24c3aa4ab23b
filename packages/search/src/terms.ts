import { UNSPACED } from '@gistree/core';

// The break is a control character, which the tokenizer takes for a space and which indexed text never has. It parts
// letters from digits, so that EIP7904 is EIP-7904, and every character of a script without spaces, which is then
// searched as a phrase and needs no dictionary.
const BREAK = '\u0003';
const UNSPACED_CHARACTER = new RegExp(`(${UNSPACED.source}|ー)`, 'gu');
export const [OPEN, CLOSE] = ['\u0001', '\u0002'];
/** Stand for the signs of C++ and C#, and are letters to the tokenizer. */
export const [PLUS, SHARP] = ['\uE000', '\uE001'];

export const indexable = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[^\P{Cc}\t\n\r]|[\uE000\uE001]/gu, ' ')
    .replace(/\+\+(?<=\p{L}..)/gu, PLUS + PLUS)
    .replace(/#(?<=\b[A-Za-z].)(?![\p{L}\d])/gu, SHARP)
    .replace(/\d+/g, `${BREAK}$&${BREAK}`)
    .replace(UNSPACED_CHARACTER, `${BREAK}$1${BREAK}`);

/** Gives back the text with every offset as it was. */
export const readable = (indexed: string): string =>
  indexed.replaceAll(BREAK, '').replaceAll(PLUS, '+').replaceAll(SHARP, '#');

/** Quoted, so that nothing that a person types is syntax. */
export const phraseOf = (text: string): string => `"${indexable(text).replaceAll('"', '""')}"`;

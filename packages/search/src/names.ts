import { indexable } from './terms.ts';

const PLAIN_LETTERS: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe' };

/** In lower case, without accents. */
export const folded = (text: string): string =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[øłđıßæœ]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

const wordsOfName = (name: string): string[] => folded(indexable(name)).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [name];

/** Each word after a space, so that the start of any can be looked for: a key holds the key of a part of its name. */
export const nameKeyOf = (name: string): string => ` ${wordsOfName(name).join(' ')}`;

/** A name's words spelled in numbers, which the stemmer leaves alone: it would take Ines for the start of Ingrid. */
export const nameTokensOf = (name: string): string[] =>
  wordsOfName(name).map((word) => [...word].map((letter) => `${letter.codePointAt(0)}x`).join(''));

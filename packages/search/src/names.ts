import { at, digest } from '@gistree/core';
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

/** How many slips of the hand lie between `known` and each start of `typed`. Swapping two letters is one. */
export function slipsTo(known: string, typed: string): number[] {
  let [before, row] = [[] as number[], Array.from({ length: typed.length + 1 }, (_, index) => index)];
  for (let i = 0; i < known.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < typed.length; j++) {
      const swap = i && j && known[i] === typed[j - 1] && known[i - 1] === typed[j] ? at(before, j - 1) + 1 : Infinity;
      next.push(Math.min(at(row, j) + Number(known[i] !== typed[j]), at(row, j + 1) + 1, at(next, j) + 1, swap));
    }
    [before, row] = [row, next];
  }
  return row;
}

/** The same word, or a longer one with one slip. A figure is never near another. */
export const isNear = (a: string, b: string): boolean =>
  a === b ||
  (Math.min(a.length, b.length) > 4 &&
    Math.abs(a.length - b.length) <= 1 &&
    !/\d/.test(a + b) &&
    slipsTo(a, b).at(-1) === 1);

const BRACKETS = /\s*[([（][^()[\]（）]*[)\]）]/g;
const PRONOUNS = /[\s,|–-]+(?:he|she|they)(?: ?\/ ?(?:he|him|his|she|her|hers|they|them|theirs))+\b/gi;
/** Any one word with a small number is such a label, whatever its language. */
const UNNAMED =
  /^(?:(?:(?:unknown|unidentified|zoom) )?(?:speaker|spk|participant|guest|caller|user|voice|person|unknown|channel|ch|sprecher|orador|locuteur)(?:[ _#-]*\d+|[ _-][a-z])?|\p{L}+[ _#]+\d{1,2}|(?:说话人|說話人|发言人|發言人|話者|スピーカー|화자|발화자|참석자)\d+|[a-z]\d{0,2}|\d+|me|them|you|i(?:phone|pad))$/iu;
/** Ends a label that holds in one meeting only. */
const MEETING = /@\d{4}(?:-\d\d){4}-\S+$/;

/** A label without its pronouns and what it has in brackets. */
export const bareNameOf = (label: string): string =>
  MEETING.test(label) ? label : label.replace(BRACKETS, '').replace(PRONOUNS, '').trim() || label;

/** A label such as "Speaker 1" gets its meeting's id, because in another meeting it is someone else. */
export const labelIn = (sessionId: string, label: string): string =>
  UNNAMED.test(bareNameOf(label)) ? `${label}@${sessionId}` : label;

export const isUnnamed = (label: string): boolean => MEETING.test(label);

/** One token for a label that holds in one meeting. It starts with a letter, so no part of a name finds it. */
export const tokenOfUnnamed = (label: string): string => `u${digest(nameKeyOf(label)).slice(0, 12)}0`;

/** Equal for labels that differ only by case, accents, pronouns or what is in brackets. */
export const personKeyOf = (label: string): string => wordsOfName(bareNameOf(label)).join(' ');

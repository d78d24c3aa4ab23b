import { GistreeError, UNSPACED } from '@gistree/core';

// Scripts without spaces are indexed a character at a time and searched as phrases, which needs no dictionary.
// The break is a control character, which the tokenizer takes for a space and which indexed text never has.
const BREAK = '\u0003';
const UNSPACED_CHARACTER = new RegExp(`(${UNSPACED.source}|ー)`, 'gu');
export const [OPEN, CLOSE] = ['\u0001', '\u0002'];

/** Keeps every offset into the text. */
export const indexable = (text: string): string =>
  text
    .toWellFormed()
    .replace(/\p{Cc}/gu, ' ')
    .replace(UNSPACED_CHARACTER, `${BREAK}$1${BREAK}`);

export const readable = (indexed: string): string => indexed.replaceAll(BREAK, '');

/** Quoted, so that nothing that a person types is syntax. */
export const phraseOf = (text: string): string => `"${indexable(text).replaceAll('"', '""')}"`;

/** A search box's words as an FTS5 query. */
export function matchOf(query: string): string {
  const groups: string[][] = [];
  const unwanted: string[] = [];
  let isAlternative = false;
  for (const [whole, minus, quoted, bare = ''] of query.matchAll(/(-?)(?:["“„]([^"“”]*)["“”]?|(\S+))/g)) {
    if (whole === 'OR') isAlternative = true;
    if (whole === 'OR' || !/[\p{L}\p{N}]/u.test(whole)) continue;
    const term = phraseOf(quoted ?? bare) + (bare.endsWith('*') ? '*' : '');
    if (minus) unwanted.push(term);
    else if (isAlternative && groups.length) groups.at(-1)?.push(term);
    else groups.push([term]);
    isAlternative = false;
  }
  if (!groups.length) throw new GistreeError('usage', 'The search has no word to look for');
  const wanted = groups.map((terms) => `(${terms.join(' OR ')})`).join(' AND ');
  return [`(${wanted})`, ...unwanted].join(' NOT ');
}

/** Each word after a space, so that the start of any can be looked for. */
export const ownerKeyOf = (name: string): string =>
  ` ${
    name
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join(' ') ?? name
  }`;

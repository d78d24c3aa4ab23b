import { GistreeError, UNSPACED, unspacedWords } from '@gistree/core';
import { bareNameOf, isUnnamed, nameTokensOf, tokenOfUnnamed } from './names.ts';
import { phraseOf } from './terms.ts';

/** Words that shape a question and say nothing of its subject. In other languages, being common keeps their weight low. */
const ASKING = new Set(
  `a an the of in on at to for from with by about as into over and or but so if when where why how what which who whom
  whose is are was were be been being am do does did done have has had will would shall should can could may might must
  i we you he she they it its their his her our your my them us him me this that these those there s t not any some than
  then also such during while regarding concerning according related toward towards anyone anybody anything ever please
  summarize summarise summary discussion discussions discuss discussed discussing talk talked talking say said says
  think thought thinks opinion opinions view views mention mentioned meeting meetings team group tell told`.split(
    /\s+/,
  ),
);

export const isAsking = (word: string): boolean => ASKING.has(word.toLowerCase());

/** A word, a phrase or the start of either, as it was typed. */
export interface Term {
  text: string;
  isQuoted?: boolean;
  isPrefix?: boolean;
}

/** Every group must match, by any of its terms. */
export interface Query {
  groups: Term[][];
  unwanted: Term[];
}

const NUMBER = String.raw`(?!(?:19|20)\d\d\b)\d{3,}`;
const IDENTIFIER = new RegExp(String.raw`^\P{L}*?(?:\p{L}{2,6}[\p{Pd}_# ]?)?(?<![\d.,])(${NUMBER})[^\p{L}\d]*$`, 'u');
/** EIP 7904, or eip 7904; not "about 500". */
const SPACED_IDENTIFIER = String.raw`(?!OR )\p{Lu}{2,6} ${NUMBER}|(?!OR )\p{L}{2,4} (?=\d{4})${NUMBER}`;
const TERM = new RegExp(String.raw`(-?)(?:["“„]([^"“”]*)["“”]?(\*?)|((?:${SPACED_IDENTIFIER})(?!\S)|\S+))`, 'gu');

/** People say an identifier by its number alone, and a transcript may have 7904 as "79 04", "7, 9, 0, 4" or "7,904". */
function spokenForms(text: string): string[] {
  const number = IDENTIFIER.exec(text)?.[1];
  if (!number || number.endsWith('00')) return [];
  const pieces = [number.replace(/^../, '$& '), number.replace(/^./, '$& '), [...number].join(' ')];
  return [number, ...(number.length === 4 ? pieces : [])].filter((form) => form !== text);
}

/** The ways in which a term may be written, as FTS5 phrases. */
export function phrasesOf({ text, isQuoted, isPrefix }: Term): string[] {
  if (isPrefix) return [`${phraseOf(text)}*`];
  return [text, ...(isQuoted ? [] : spokenForms(text))].map(phraseOf);
}

/** A phrase that runs into the next passage is in `seam`. One that is in `tail` too belongs to that passage. */
function matchOfTerm(term: Term): string {
  const phrases = `(${phrasesOf(term).join(' OR ')})`;
  const inText = `text : ${phrases}`;
  return /\s/.test(term.text) || UNSPACED.test(term.text)
    ? `(${inText} OR (seam : ${phrases} NOT tail : ${phrases}))`
    : inText;
}

export const anyOf = (terms: Term[]): string => `(${terms.map(matchOfTerm).join(' OR ')})`;
export const allOf = (groups: Term[][]): string => `(${groups.map(anyOf).join(' AND ')})`;

/** Consecutive words of a name, each by its start; or the whole words with which one of its aliases starts a label. */
export function matchOfSpeaker(name: string, aliases: string[] = []): string {
  const starts = nameTokensOf(name).map((token) => `"${token}"*`);
  const others = aliases.map((label) =>
    isUnnamed(label) ? tokenOfUnnamed(label) : `^"${nameTokensOf(bareNameOf(label)).join(' ')}"`,
  );
  return `speaker : (${[starts.join(' + '), ...others].join(' OR ')})`;
}

/** Reads what is typed in a search box. */
export function parseQuery(typed: string): Query {
  const query: Query = { groups: [], unwanted: [] };
  let isAlternative = false;
  for (const [whole, minus, quoted, star, bare = ''] of typed.matchAll(TERM)) {
    if (whole === 'OR') isAlternative = true;
    if (whole === 'OR' || !/[\p{L}\p{N}]/u.test(whole)) continue;
    const text = (quoted ?? bare).trim();
    const isPrefix = Boolean(star) || text.endsWith('*');
    const term = { text: text.replace(/\*+$/, ''), isQuoted: quoted !== undefined, isPrefix };
    if (minus) query.unwanted.push(term);
    else if (isAlternative && query.groups.length) query.groups.at(-1)?.push(term);
    else query.groups.push([term]);
    isAlternative = false;
  }
  if (!query.groups.length) throw new GistreeError('usage', 'The search has no word to look for');
  return query;
}

const WORD = new RegExp(
  String.raw`(?:\p{Lu}{2,6} |\p{L}{2,6}\p{Pd})${NUMBER}\b|\d+(?:[.,]\d+)+|[\p{L}\p{M}\p{N}]+(?:\+\+|(?<=\b\w)#)?`,
  'gu',
);

/** The words of a question or a phrase. An identifier is one word. */
export const wordsOf = (text: string): string[] =>
  (text.match(WORD) ?? []).flatMap((word) =>
    UNSPACED.test(word) ? unspacedWords(word).map(({ segment }) => segment) : word,
  );

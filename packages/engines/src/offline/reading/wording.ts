import { memoised, perWord, type Word, wordSet } from '@gistree/core/language';
import type { Model } from './model.ts';
import { finderOf } from './table.ts';

export const ROLES = ['actionItems', 'decisions', 'summary'] as const;
/** What a sentence can be good for. */
export type Role = (typeof ROLES)[number];

/** By role: a number for each sentence. */
export type Odds = Record<Role, Float64Array>;

/** For each role, a regression over runs of up to three tokens, such as "i'll VERB the". */
export interface Wording extends Record<Role, Model> {
  /** The words and word classes that are tokens, between spaces. Any other word is its class, so no run names a subject. */
  vocabulary: string;
}

/** Stand before a sentence's first word, and for a word whose class is no token. */
export const [START, OTHER] = ['^', '*'];
/** A run is one number, with this many bits for each token. */
export const BITS = 10;
const MASK = 2 ** BITS - 1;
/** "I'll just quickly check" has the same runs as "I'll check". */
const SKIPPED = wordSet('just also actually really basically definitely then probably maybe quickly still all both');

const numbersOf = (vocabulary: string): Map<string, number> =>
  new Map(vocabulary.split(/\s+/).map((token, index) => [token, index + 1]));

/** Gives a function that calls `visit` with each run in some words. A token's number is its place in `vocabulary`, from 1. */
export function runVisitor(vocabulary: string): (words: readonly Word[], visit: (run: number) => void) => void {
  const numbers = numbersOf(vocabulary);
  const start = numbers.get(START) ?? 0;
  // Whether it is skipped, the token of its class, and its own token.
  const tokensOf = perWord(({ lower, form }) => {
    const wide = numbers.get(form) ?? numbers.get(OTHER) ?? 0;
    return (((+(form === lower && SKIPPED.has(lower)) << BITS) | wide) << BITS) | (numbers.get(lower) ?? wide);
  });
  return (words, visit) => {
    let first = 0;
    let second = start;
    for (const word of words) {
      const tokens = tokensOf(word);
      const token = tokens & MASK;
      const wide = (tokens >> BITS) & MASK;
      visit(token);
      if (tokens >> (2 * BITS)) continue;
      visit((second << BITS) | token);
      if (wide !== token) visit((second << BITS) | wide);
      if (first) visit((((first << BITS) | second) << BITS) | wide);
      first = second;
      second = token;
    }
  };
}

/** Writes into `odds` the log odds of each sentence that has over two words. */
type Scorer = (sentences: readonly { words: Word[] }[], odds: Odds) => void;

/** A run counts once in a sentence, however often it comes. */
export const scorerOf = memoised((wording: Wording): Scorer => {
  const numbers = numbersOf(wording.vocabulary);
  const runOf = (name: string): number =>
    name.split(' ').reduce((before, token) => (before << BITS) | (numbers.get(token) ?? 0), 0);
  const named = ROLES.flatMap((role, column) =>
    Object.entries(wording[role].weights).map(([name, weight]) => ({ run: runOf(name), column, weight })),
  );
  const runs = [...new Set(named.map(({ run }) => run))];
  const rowOf = finderOf(runs);
  // A row for each run: its weight for each role, then the serial of the last sentence that had it.
  const table = new Float64Array(4 * runs.length);
  for (const { run, column, weight } of named) table[4 * rowOf(run) + column] = weight;

  const visitRuns = runVisitor(wording.vocabulary);
  const biases = ROLES.map((role) => wording[role].bias);
  const sums = new Float64Array(ROLES.length);
  let serial = 0;
  function add(run: number): void {
    const row = 4 * rowOf(run);
    if (row < 0 || table[row + 3] === serial) return;
    table[row + 3] = serial;
    for (let column = 0; column < 3; column++)
      sums[column] = (sums[column] as number) + (table[row + column] as number);
  }
  return (sentences, odds) => {
    sentences.forEach(({ words }, index) => {
      if (words.length < 3) return;
      serial++;
      for (let column = 0; column < 3; column++) sums[column] = biases[column] as number;
      visitRuns(words, add);
      odds.actionItems[index] = sums[0] as number;
      odds.decisions[index] = sums[1] as number;
      odds.summary[index] = sums[2] as number;
    });
  };
});

import { memoised, type Word, wordSet } from '@gistree/core/language';
import type { Model } from './model.ts';

export const ROLES = ['actionItems', 'decisions', 'summary'] as const;
/** What a sentence can be good for. */
export type Role = (typeof ROLES)[number];

/** For each role, a regression over runs of up to three tokens, such as "i'll VERB the". */
export interface Wording extends Record<Role, Model> {
  /** The words and word classes that are tokens, between spaces. Any other word is its class, so no run names a subject. */
  vocabulary: string;
}

/** Stand before a sentence's first word, and for a word whose class is no token. */
export const [START, OTHER] = ['^', '*'];
/** A run is one number, with this many bits for each token. */
export const BITS = 10;
/** "I'll just quickly check" has the same runs as "I'll check". */
const SKIPPED = wordSet('just also actually really basically definitely then probably maybe quickly still all both');

export const numbersOf = (vocabulary: string): Map<string, number> =>
  new Map(vocabulary.split(/\s+/).map((token, index) => [token, index + 1]));

/** Calls `visit` with each run in some words. */
export function visitRuns(words: readonly Word[], numbers: Map<string, number>, visit: (run: number) => void): void {
  const other = numbers.get(OTHER) ?? 0;
  let [first, second] = [0, numbers.get(START) ?? 0];
  for (const { lower, form } of words) {
    const wide = numbers.get(form) ?? other;
    const token = form === lower ? wide : (numbers.get(lower) ?? wide);
    visit(token);
    if (form === lower && SKIPPED.has(lower)) continue;
    visit((second << BITS) | token);
    if (wide !== token) visit((second << BITS) | wide);
    if (first) visit((((first << BITS) | second) << BITS) | wide);
    first = second;
    second = token;
  }
}

/** Gives a function from a sentence's words to its log odds for each role. A run counts once, however often it comes. */
export const scorerOf = memoised((wording: Wording): ((words: readonly Word[]) => Record<Role, number>) => {
  const numbers = numbersOf(wording.vocabulary);
  const runs = new Map<number, Record<Role | 'lastSeen', number>>();
  for (const role of ROLES) {
    for (const [name, weight] of Object.entries(wording[role].weights)) {
      const run = name.split(' ').reduce((before, token) => (before << BITS) | (numbers.get(token) ?? 0), 0);
      runs.set(run, { actionItems: 0, decisions: 0, summary: 0, lastSeen: 0, ...runs.get(run), [role]: weight });
    }
  }
  let serial = 0;
  return (words) => {
    const { actionItems, decisions, summary } = wording;
    const odds = { actionItems: actionItems.bias, decisions: decisions.bias, summary: summary.bias };
    serial++;
    visitRuns(words, numbers, (run) => {
      const weights = runs.get(run);
      if (!weights || weights.lastSeen === serial) return;
      weights.lastSeen = serial;
      odds.actionItems += weights.actionItems;
      odds.decisions += weights.decisions;
      odds.summary += weights.summary;
    });
    return odds;
  };
});

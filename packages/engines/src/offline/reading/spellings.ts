import { memoised, type Word } from '@gistree/core/language';
import type { Reading } from './reading.ts';

/** In lower case: the content words that mostly have a capital inside a sentence, and those that mostly do not. */
export const spellingsOf = memoised(({ sentences }: Reading): { proper: Set<string>; common: Set<string> } => {
  const balance = new Map<string, number>();
  for (const { words } of sentences) {
    words.forEach(({ bare, lower, term }, index) => {
      if (term >= 0 && (index || bare === lower))
        balance.set(lower, (balance.get(lower) ?? 0) + (bare === lower ? -1 : 1));
    });
  }
  const [proper, common] = [new Set<string>(), new Set<string>()];
  for (const [word, capitals] of balance) (capitals > 0 ? proper : common).add(word);
  return { proper, common };
});

/** A sentence's first word as it would be written inside one, or null if it may or may not be a name. */
export function insideSentence(word: Word, reading: Reading): string | null {
  const { bare, lower, kind } = word;
  const { proper, common } = spellingsOf(reading);
  if (/^I\b|.\p{Lu}|day$/u.test(bare) || reading.people.isName(word) || proper.has(lower)) return bare;
  return kind === 'vague' && word.mark
    ? null
    : kind !== 'noun' || common.has(lower) || /[^aeiou]s$/.test(lower)
      ? bare.toLowerCase()
      : null;
}

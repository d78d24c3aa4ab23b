import type { Speech, Word } from '@gistree/core/language';
import type { People } from './people.ts';

/** How a meeting writes its words, in its talk, its chat and its notes. */
export interface Spellings {
  /** Whether a word, given in lower case, is mostly written so. */
  isCommon(lower: string): boolean;
  /** A word that opens a sentence or a cue, as it would be written inside one. A name keeps its capital. */
  inside(word: Word): string;
  /** By the term of its number: a label such as "RFC-4417" in full. */
  labels: ReadonlyMap<number, string>;
}

const LABEL = /^\p{Lu}{2,5}[ -]\d{4,6}$/u;

export function spellingsOf({ words: all }: Speech, people: People): Spellings {
  // By word: how much oftener it has a capital inside a sentence than not.
  const capitals = new Map<string, number>();
  const labels = new Map<number, string>();
  for (const words of all) {
    let before: Word | undefined;
    for (const word of words) {
      const { bare, lower, term, kind, isCased } = word;
      const opens = !before || before.mark === '.' || before.mark === '?';
      if (term >= 0 && (!opens || !isCased)) capitals.set(lower, (capitals.get(lower) ?? 0) + (isCased ? 1 : -1));
      if (term >= 0 && word.hasDigit && (kind === 'number' || isCased)) {
        const label = kind === 'number' && !before?.mark ? `${before?.bare} ${bare}` : bare;
        if (LABEL.test(label) && !labels.get(term)?.includes('-')) labels.set(term, label);
      }
      before = word;
    }
  }
  return {
    labels,
    isCommon: (lower) => (capitals.get(lower) ?? 1) <= 0,
    inside(word) {
      const { bare, lower, isRare } = word;
      const balance = capitals.get(lower) ?? capitals.get(lower.replace(/'s$/, '')) ?? 0;
      const isName =
        balance > 0 || (isRare && balance === 0) || /^I\b|.\p{Lu}|[^o]day$/u.test(bare) || people.isName(word);
      return isName ? bare : bare.toLowerCase();
    },
  };
}

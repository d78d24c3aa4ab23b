import { countWords } from '@gistree/core';
import { CUES } from '../../offline/cues/index.ts';
import { deadlineIn, dueOf } from '../../offline/items/due.ts';
import type { Quotes } from './quotes.ts';

const MOST_WORDS = 8;

/**
 * A deadline whose words were said. Code works out the date, because models miscount days and the prompt then needs no
 * date. Words that say more than a day, as "the Monday after the launch" does, stay words.
 */
export function deadlineOf(claimed: string | null, day: string | null, quotes: Quotes): string | null {
  const words = claimed && countWords(claimed) <= MOST_WORDS && quotes.mentions(claimed)[0]?.spelling;
  if (!words) return null;
  for (const { dates } of Object.values(CUES)) {
    const deadline = deadlineIn(words, dates);
    if (day && deadline && countWords(words) - countWords(deadline[0]) <= 1) return dueOf(deadline, day, dates);
  }
  return words;
}

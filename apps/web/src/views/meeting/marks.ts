import type { Evidence, Utterance } from '@gistree/core';
import { groupBy } from '../../core.ts';
import { type Range, rangesAcross } from '../../ranges.ts';

/** What to highlight, by utterance. The reader is taken to the first. */
export type Marks = Map<number, Range[]>;

export function marksOfQuotes(utterances: readonly Utterance[], quotes: readonly Evidence[]): Marks {
  function rangeOf({ utterance, quote }: Evidence): Range {
    const start = utterances[utterance]?.text.indexOf(quote) ?? 0;
    return [start, start + quote.length];
  }
  return new Map([...groupBy(quotes, ({ utterance }) => utterance)].map(([index, own]) => [index, own.map(rangeOf)]));
}

/** Some words in a stretch, or all of it if they are not there. A chat message between two cues does not part a phrase. */
export function marksOfWords(utterances: readonly Utterance[], first: number, last: number, words: string[]): Marks {
  const stretch = utterances.slice(first, last + 1).map((utterance, step) => ({ ...utterance, index: first + step }));
  const own = stretch.filter(({ channel }) => channel === stretch[0]?.channel);
  const ranges = rangesAcross(
    own.map(({ text }) => text),
    words,
  );
  const found = own.map(({ index }, step) => [index, ranges[step] ?? []] as const).filter(([, some]) => some.length);
  return new Map(found.length ? found : stretch.map(({ index, text }) => [index, [[0, text.length]]]));
}

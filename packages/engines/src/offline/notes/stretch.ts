import type { Span } from '@gistree/core';
import { memoised } from '@gistree/core/language';
import type { Reading } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { announcedBy, type Subject, subjectsOf } from './subjects.ts';

/** What a node or a topic is about. */
export interface Stretch {
  span: Span;
  sentences: Sentence[];
  words: number;
  /** The subject that a speaker announced at its start. */
  announced: Subject | null;
  /** Best first. */
  subjects: Subject[];
}

/** An announcement counts if it comes this soon. */
const OPENING_WORDS = 60;

function study(span: Span, reading: Reading): Stretch {
  const all = reading.within(span);
  const wordsBefore = (index: number): number => reading.wordsBefore[index] ?? 0;
  const start = all[0]?.index ?? 0;
  const words = wordsBefore(start + all.length) - wordsBefore(start);
  const opening = all
    .slice(0, 12)
    .filter(({ index }) => wordsBefore(index) - wordsBefore(start) < Math.min(OPENING_WORDS, words / 2));
  const before = all.length ? reading.sentences.slice(Math.max(0, start - 2), start) : [];
  for (const sentence of [...opening, ...before]) {
    const announced = announcedBy(sentence, reading);
    if (!announced) continue;
    // What its speaker said before the announcement closed the previous subject.
    const sentences = sentence.utterance === span.first ? all.slice(sentence.index - start) : all;

    return { span, sentences, words, announced, subjects: subjectsOf(sentences, reading) };
  }

  return { span, sentences: all, words, announced: null, subjects: subjectsOf(all, reading) };
}

const studied = memoised((_: Reading) => new Map<string, Stretch>());

/** A topic and a node often have the same span, which is then studied once. */
export function stretchOf({ first, last }: Span, reading: Reading): Stretch {
  const key = `${first}-${last}`;
  const stretch = studied(reading).get(key) ?? study({ first, last }, reading);
  studied(reading).set(key, stretch);
  return stretch;
}

import type { Span } from '@gistree/core';
import { memoised } from '@gistree/core/language';
import { type Reading, writingOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import type { Offer } from './key-sentences.ts';
import { announcedBy, type Subject, subjectsOf } from './subjects.ts';

/** What a node or a topic is about. */
export interface Stretch {
  span: Span;
  /** The meeting's talk or, where nobody talks, its chat and notes. */
  reading: Reading;
  sentences: Sentence[];
  words: number;
  /** The subject that a speaker announced at its start. */
  announced: Subject | null;
  /** Null until `subjectsIn` and `keySentences` need them, which for most inner nodes is never. */
  subjects: Subject[] | null;
  offers: Offer[] | null;
}

/** Best first. */
export function subjectsIn(stretch: Stretch): Subject[] {
  stretch.subjects ??= subjectsOf(stretch.sentences, stretch.reading);
  return stretch.subjects;
}

/** An announcement counts if it comes this soon. */
const OPENING_WORDS = 60;

function study(span: Span, talk: Reading): Stretch {
  const isWritten =
    !talk.within(span).length && talk.utterances.slice(span.first, span.last + 1).some(({ channel }) => channel);
  const reading = isWritten ? writingOf(talk.utterances) : talk;
  const all = reading.within(span);
  const wordsBefore = (index: number): number => reading.wordsBefore[index] ?? 0;
  const start = all[0]?.index ?? 0;
  const words = wordsBefore(start + all.length) - wordsBefore(start);
  const opening = all
    .slice(0, 12)
    .filter(({ index }) => wordsBefore(index) - wordsBefore(start) < Math.min(OPENING_WORDS, words / 2));
  const before = all.length ? reading.sentences.slice(Math.max(0, start - 2), start) : [];
  let [sentences, announced]: [Sentence[], Subject | null] = [all, null];
  for (const sentence of [...opening, ...before]) {
    announced = announcedBy(sentence, reading);
    if (!announced) continue;
    // What its speaker said before the announcement closed the previous subject.
    if (sentence.utterance === all[0]?.utterance) sentences = all.slice(sentence.index - start);
    break;
  }
  return { span, reading, sentences, words, announced, subjects: null, offers: null };
}

const studied = memoised((_: Reading) => new Map<number, Stretch>());

/** A topic and a node often have the same span, which is then studied once. */
export function stretchOf({ first, last }: Span, reading: Reading): Stretch {
  const known = studied(reading);
  const key = first * (reading.utterances.length + 1) + last;
  if (!known.has(key)) known.set(key, study({ first, last }, reading));
  return known.get(key) as Stretch;
}

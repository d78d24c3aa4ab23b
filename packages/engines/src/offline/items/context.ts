import type { Cues } from '../cues/cues.ts';
import { fluencyOf } from '../reading/fluency.ts';
import type { Features } from '../reading/model.ts';
import { type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';

/** A meeting in a language that has cues. */
export type Context = Reading & { cues: Cues };

export const hasCues = (reading: Reading): reading is Context => reading.cues !== null;

/** A sentence that is less fluent than this does not read as a whole one. */
export const WHOLE = 0.5;

/** A sentence that may be an item, for a fitted model to weigh. */
export interface Candidate<Item> {
  sentence: Sentence;
  features: Features;
  /** A plain promise with a date, or a decision that is called one. It counts, whatever the model makes of it. */
  isExplicit?: boolean;
  /** However likely it is, it may be untrue as it stands, or a reader could not use it without the transcript. */
  isUnclear(): boolean;
  /** Worded only if it is kept. */
  item(isClear?: boolean): Omit<Item, 'confidence'>;
}

/** A candidate in loose talk, where a likely item is often not one that a reader could use. */
export interface Moment<Item> extends Candidate<Item> {
  /** What bears on whether it is true as it is shown, and understood alone. */
  clarity(): Features;
  /** Whether it plainly commits somebody, to something that it names itself. */
  isFirm(): boolean;
}

export function lazy<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** What other people say next, up to `most` sentences of it. It is empty if the speaker talks on for long. */
export function repliesTo({ index, speaker }: Sentence, { sentences }: Reading, most: number): Sentence[] {
  const replies: Sentence[] = [];
  let own = 0;
  for (const next of sentences.slice(index + 1, index + most + 5)) {
    // Without speakers, any next sentence may be a reply.
    if (speaker === null || next.speaker !== speaker) replies.push(next);
    else own += next.words.length;
    if (replies.length === most || own > (replies.length ? 6 : 40)) break;
  }
  return replies;
}

/** The sentences before one, nearest first. */
export const before = ({ index }: Sentence, { sentences }: Reading, most: number): Sentence[] =>
  sentences.slice(Math.max(0, index - most), index).reverse();

type Delivery = 'hedged' | 'conditional' | 'asks' | 'fluent' | 'monologue' | 'long' | 'terms';

/** How a sentence was said, whatever it says. */
export function deliveryOf(sentence: Sentence, context: Context): Record<Delivery, number> {
  const { sentences, cues } = context;
  const { index, speaker, words, said, mark } = sentence;
  return {
    hedged: +cues.talk.hedge.test(said),
    conditional: +cues.talk.condition.test(said),
    asks: +(mark === '?'),
    fluent: fluencyOf(sentence, context),
    monologue: +sentences.slice(Math.max(0, index - 8), index + 9).every((other) => other.speaker === speaker),
    long: +(words.length > 28),
    terms: Math.min(4, termsOf(sentence).length) / 4,
  };
}

import { at, turnsOf } from '@gistree/core';
import { memoised } from '@gistree/core/language';
import type { Cues } from '../cues/cues.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import type { Features, Layers } from './model.ts';

/** A meeting in a language that has cues. */
export type Context = Reading & { cues: Cues };

export const hasCues = (reading: Reading): reading is Context => reading.cues !== null;

/** A sentence that is less fluent than this does not read as a whole one. */
export const WHOLE = 0.5;
/** In a verbatim transcript, an item of more characters than this has run on into something else. */
export const LONGEST_CLEAR = 120;

/** Something that the grammar found, for a fitted model to weigh. */
export interface Candidate<Item> {
  sentence: Sentence;
  features: Layers;
  /** However likely it is, a reader could not use it without the transcript. */
  isUnclear(): boolean;
  /** Worded only if it is kept. */
  item(): Omit<Item, 'confidence'>;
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

/** How a sentence was said, whatever it says. */
export function deliveryOf(sentence: Sentence, context: Context): Features {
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

const ramp = (value: number, from: number, to: number): number =>
  Math.max(0, Math.min(1, (value - from) / (to - from)));

interface Manner {
  /** Each from 0 to 1, and 0 in a short meeting: how far people speak haltingly, make speeches, or do either. */
  halting: number;
  speeches: number;
  rambling: number;
  /** Whether so much is said loosely that an item has to prove itself clear. */
  isLoose: boolean;
}

export const mannerOf = memoised(({ sentences, wordsBefore, utterances }: Context): Manner => {
  const words = at(wordsBefore, sentences.length);
  const mended = ramp(sentences.filter(({ repairs }) => repairs).length / (sentences.length + 1), 0.03, 0.2);
  const halting = mended * ramp(words, 600, 1600);
  const turns = turnsOf(utterances);
  const speeches = (turns.length > 1 ? ramp(words / turns.length, 35, 65) : 0) * ramp(words, 600, 1600);
  const rambling = Math.max(halting, speeches, 0.4 * ramp(words, 2500, 8000));
  return { halting, speeches, rambling, isLoose: rambling >= 0.5 || (mended === 1 && words > 400) };
});

/**
 * Adds the setting to some features. Where people think aloud or make speeches, the same words bind them less, so there
 * each feature has a second weight. An `explicit` item counts wherever it comes; a weaker one, mostly near the end.
 */
export function inSetting(
  features: Features,
  explicit: boolean,
  { index, speaker }: Sentence,
  context: Context,
): Layers {
  const { wordsBefore, sentences, people } = context;
  const isPlain = explicit && !features.hedged && (features.fluent ?? 0) > 0.6 && !features.long;
  const all = Object.assign(features, { explicit: +isPlain });
  const { rambling } = mannerOf(context);
  if (!rambling) return [all, {}];
  const [place, total] = [at(wordsBefore, index), at(wordsBefore, sentences.length)];
  const near = sentences.slice(Math.max(0, index - 5), index + 6).filter(({ words }) => words.length);
  const setting = {
    always: 1,
    early: ramp(total - place, 500, 2000),
    opening: +(place < total / 10),
    closing: +(total - place < Math.min(600, total / 6)),
    byChair: +(speaker === people.chair),
    chairHoldsFloor: near.filter((other) => other.speaker === people.chair).length / (near.length + 1),
  };
  const second: Features = {};
  for (const some of [all, setting] as Features[])
    for (const name in some) if (some[name]) second[name] = rambling * some[name];
  return [all, second];
}

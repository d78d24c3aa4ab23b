import { at } from '@gistree/core';
import { type Signals, sumNear } from './flow.ts';

/** A change this strong is always a cut. A weaker one, down to the least, is one if the meeting has too few. */
const STRENGTH = { sure: 0.25, least: 0.12 };
/** In a meeting shorter than this, whoever announces a new subject is taken at their word. */
const SHORT_MEETING = 2000;
/** The trees were fitted on no meeting longer than this, and are too shy in one. */
const LONG_MEETING = 25_000;
const CLEAN_BREAK = 0.9;

/** The utterances at which a new topic starts, in order. `starts` ends with the number of words in all. */
export function chooseCuts(
  chances: Float32Array,
  { transition, cleanBreak, knownLanguage }: Signals,
  starts: Int32Array,
): number[] {
  const words = at(starts, starts.length - 1);
  const gap = Math.max(30, Math.min(250, words / 12), Math.min(1200, words / 17));
  // A change is often spread over several utterances ("Okay." "So." "Next item."), which share its chance.
  const nearby = sumNear(chances, starts, Math.min(80, gap / 2));
  // A complete change of vocabulary is taken on trust where the trees have least to go on.
  const trustsBreaks = words > LONG_MEETING || !knownLanguage?.[0];
  const isPlain = (index: number): boolean =>
    (trustsBreaks && (cleanBreak?.[index] ?? 0) > CLEAN_BREAK) || (words < SHORT_MEETING && transition?.[index] === 1);
  const strength = chances.map(
    (chance, index) => 0.65 * (nearby[index] ?? 0) + 0.35 * chance + (isPlain(index) ? STRENGTH.sure : 0),
  );
  // Between what this meeting's chances add up to and what is usual for its length.
  const expected = chances.reduce((total, chance) => total + chance, 0);
  const wanted = Math.round(0.8 * Math.sqrt(expected * Math.max(Math.sqrt(words) / 13, words / 2500)));

  const cuts: number[] = [];
  const edge = Math.min(gap, 40);
  const taken = new Uint8Array(words + 1).fill(1, 0, edge).fill(1, Math.max(0, words - edge));
  const least = words > LONG_MEETING ? STRENGTH.least / 2 : STRENGTH.least;
  const candidates = [...strength.keys()].filter((index) => at(strength, index) >= least);
  for (const index of candidates.sort((a, b) => at(strength, b) - at(strength, a))) {
    if (cuts.length >= wanted && at(strength, index) < STRENGTH.sure) break;
    const start = at(starts, index);
    if (taken[start]) continue;
    taken.fill(1, Math.max(0, start - gap + 1), start + gap);
    // A short announcement belongs to the topic that it announces.
    const isAnnounced =
      index > 1 && transition?.[index - 1] && !transition[index] && start - at(starts, index - 1) < 25;
    cuts.push(isAnnounced ? index - 1 : index);
  }
  return cuts.sort((a, b) => a - b);
}

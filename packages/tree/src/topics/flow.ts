import { at, type Utterance } from '@gistree/core';
import type { Speech } from '@gistree/core/language';

/** A conversation as one row of words, fillers aside, so that distances are the same however speech is grouped. */
export interface Flow {
  /** For each utterance, and then for the end: how many words come before it. */
  starts: Int32Array;
  /** For each word: its term, or -1. */
  terms: Int32Array;
  /** For each word: its speaker's number. */
  voices: Int32Array;
  /** For each utterance: its speaker's number. */
  speakers: number[];
}

/** By name: a measurement at the start of each utterance. None depends on what the meeting is about. */
export type Signals = Record<string, Float32Array>;

export function flowOf(utterances: readonly Utterance[], { words }: Speech): Flow {
  const numbers = new Map<string | null, number>();
  const speakers = utterances.map(({ speaker }) => {
    if (!numbers.has(speaker)) numbers.set(speaker, numbers.size);
    return numbers.get(speaker) ?? 0;
  });
  const starts = new Int32Array(utterances.length + 1);
  const most = words.reduce((total, { length }) => total + length, 0);
  const [terms, voices] = [new Int32Array(most), new Int32Array(most)];
  let count = 0;
  words.forEach((said, index) => {
    const speaker = at(speakers, index);
    for (const { kind, term } of said) {
      if (kind === 'filler' || kind === 'mark') continue;
      terms[count] = kind === 'verb' || kind === 'adjective' ? -1 : term;
      voices[count++] = speaker;
    }
    starts[index + 1] = count;
  });
  return { starts, terms: terms.subarray(0, count), voices: voices.subarray(0, count), speakers };
}

/** Gives a function that takes a measurement at the start of each utterance. */
export const measurer =
  ({ starts }: Flow) =>
  (measure: (index: number, start: number) => number | boolean): Float32Array => {
    const values = new Float32Array(starts.length - 1);
    for (let index = 0; index < values.length; index++) values[index] = +measure(index, starts[index] ?? 0);
    return values;
  };

/** For each utterance: the value of the one that comes `offset` after it, or 0 if there is none. */
export function shifted(values: Float32Array, offset: number): Float32Array {
  const moved = new Float32Array(values.length);
  if (offset >= 0) moved.set(values.subarray(offset));
  else if (-offset < values.length) moved.set(values.subarray(0, offset), -offset);
  return moved;
}

/** The same value at each utterance. */
export const constant = ({ speakers }: Flow, value: number): Float32Array =>
  new Float32Array(speakers.length).fill(value);

/** How much a running count grows between two places, either of which may be out of range. */
export function between(counts: Int32Array, from: number, to: number): number {
  const last = counts.length - 1;
  return (counts[Math.max(0, Math.min(to, last))] ?? 0) - (counts[Math.max(0, Math.min(from, last))] ?? 0);
}

/** For each value in a row: less the more stretches of the row it is in. */
export function rarityOf(row: Int32Array, values: number): Float64Array {
  const stretch = Math.max(40, Math.min(200, row.length >> 4));
  const stretches = new Float64Array(values);
  const last = new Int32Array(values).fill(-1);
  for (let place = 0; place < row.length; place++) {
    const value = row[place] ?? -1;
    const current = Math.floor(place / stretch);
    if (value < 0 || last[value] === current) continue;
    last[value] = current;
    stretches[value] = (stretches[value] ?? 0) + 1;
  }
  return stretches.map((count) => Math.log((row.length / stretch + 2) / (count + 1)));
}

/** At each start: the cosine between the weighted counts of the `back` values before it and the `ahead` after it. */
export function likeness(
  row: Int32Array,
  weights: Float64Array,
  starts: Int32Array,
  back: number,
  ahead = back,
): Float32Array {
  const before = new Float64Array(weights.length);
  const after = new Float64Array(weights.length);
  const cosines = new Float32Array(starts.length - 1);
  let place = -ahead;
  let product = 0;
  let squareBefore = 0;
  let squareAfter = 0;
  for (let index = 0; index < cosines.length; index++) {
    // At each step one value enters the window after, one crosses to the window before, and one leaves that.
    for (const start = starts[index] ?? 0; place < start; place++) {
      const entering = place + ahead < row.length ? (row[place + ahead] ?? -1) : -1;
      if (entering >= 0) {
        const weight = weights[entering] ?? 0;
        squareAfter += weight * (2 * (after[entering] ?? 0) + weight);
        product += weight * (before[entering] ?? 0);
        after[entering] = (after[entering] ?? 0) + weight;
      }
      const crossing = place >= 0 ? (row[place] ?? -1) : -1;
      if (crossing >= 0) {
        const weight = weights[crossing] ?? 0;
        const left = before[crossing] ?? 0;
        const right = after[crossing] ?? 0;
        squareAfter += weight * (weight - 2 * right);
        squareBefore += weight * (weight + 2 * left);
        product += weight * (right - left - weight);
        before[crossing] = left + weight;
        after[crossing] = right - weight;
      }
      const leaving = place >= back ? (row[place - back] ?? -1) : -1;
      if (leaving >= 0) {
        const weight = weights[leaving] ?? 0;
        squareBefore += weight * (weight - 2 * (before[leaving] ?? 0));
        product -= weight * (after[leaving] ?? 0);
        before[leaving] = (before[leaving] ?? 0) - weight;
      }
    }
    if (squareBefore > 1e-6 && squareAfter > 1e-6) cosines[index] = product / Math.sqrt(squareBefore * squareAfter);
  }
  return cosines;
}

/** For each place: how many before it hold a value that is absent from the `gap` places before (or after) that one. */
export function countFresh(row: Int32Array, values: number, gap: number, looking: 'back' | 'ahead'): Int32Array {
  const last = new Float64Array(values).fill(Infinity);
  const counts = new Int32Array(row.length + 1);
  for (let step = 0; step < row.length; step++) {
    const place = looking === 'back' ? step : row.length - 1 - step;
    const value = row[place] ?? -1;
    if (value < 0) continue;
    counts[place + 1] = Number(Math.abs(place - (last[value] ?? 0)) > gap);
    last[value] = place;
  }
  for (let place = 1; place <= row.length; place++) counts[place] = (counts[place] ?? 0) + (counts[place - 1] ?? 0);
  return counts;
}

/** For each utterance: the sum of `values` over the utterances that start within `reach` words of it. */
export function sumNear(values: Float32Array, starts: Int32Array, reach: number): Float32Array {
  let low = 0;
  let high = 0;
  let total = 0;
  const sums = new Float32Array(values.length);
  for (let index = 0; index < sums.length; index++) {
    const start = starts[index] ?? 0;
    while (high < sums.length && (starts[high] ?? 0) <= start + reach) total += values[high++] ?? 0;
    while ((starts[low] ?? 0) < start - reach) total -= values[low++] ?? 0;
    sums[index] = total;
  }
  return sums;
}

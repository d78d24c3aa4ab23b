import { at, groupBy } from '@gistree/core';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import { formsOf, keysAt, type SeamWeights, seamScorer } from '../../packages/engines/src/offline/reading/seams.ts';
import { seededRandom } from './boost.ts';
import type { Labelled } from './corpus.ts';
import { mean } from './measures.ts';
import { type Example, regress } from './regression.ts';

/** Four forms, with the place between the middle two, and whether speech broke off there. */
type Place = [forms: string[], isBreak: boolean];

/** About this share of the places in verbatim speech are breaks. */
const BREAK_SHARE = 0.04;
const [LEAST_SEEN, LEAST_WEIGHT] = [40, 0.3];

/** Nobody labelled breaks, so they are made: a whole sentence is cut short, and then ends, goes back or gives way to another. */
function placesOf({ transcript }: Labelled, random: () => number): Place[] {
  const whole = readingOf(transcript.utterances)
    .sentences.filter(({ words, mark, repairs }) => words.length > 3 && !repairs && (mark === '.' || mark === '?'))
    .map(({ words }) => formsOf(words));
  const below = (end: number): number => Math.floor(random() * end);
  return whole.flatMap((forms) =>
    forms.slice(3, -1).flatMap((_, offset): Place[] => {
      const index = offset + 3;
      const real: Place = [forms.slice(index - 2, index + 2), false];
      if (index === forms.length - 2 || forms[index - 1] === ',') return [real];
      const [way, back] = [random(), Math.max(2, index - 2 - below(3))];
      const sequel =
        way < 0.15
          ? forms.slice(-2)
          : way < 0.5
            ? forms.slice(back, back + 2)
            : at(whole, below(whole.length)).slice(2, 4);
      return [real, [[...forms.slice(index - 2, index), ...sequel], true]];
    }),
  );
}

function fit(places: Place[]): SeamWeights {
  const alike = [...groupBy(places, String).values()];
  const seen = new Map<string, number>();
  for (const same of alike)
    for (const key of keysAt(at(same, 0)[0], 2)) seen.set(key, (seen.get(key) ?? 0) + same.length);
  const examples = alike.map((same): Example => {
    const [forms, isBreak] = at(same, 0);
    const keys = keysAt(forms, 2).filter((key, rank) => (seen.get(key) ?? 0) >= (rank ? LEAST_SEEN : LEAST_SEEN / 4));
    return {
      features: Object.fromEntries(keys.map((key) => [key, 1])),
      label: +isBreak,
      weight: same.length / 2,
    };
  });
  const { bias, weights } = regress(examples);
  const telling = Object.entries(weights).filter(([, weight]) => Math.abs(weight) >= LEAST_WEIGHT);
  return {
    // As many breaks were made as there are real places.
    bias: Number((bias + Math.log(BREAK_SHARE)).toFixed(1)),
    weights: Object.fromEntries(telling.map(([key, weight]) => [key, Number(weight.toFixed(1))])),
  };
}

/** Prints how well made breaks are told from real places in every fifth meeting, which takes no part in the fit. */
export function fitSeams(meetings: Labelled[]): SeamWeights {
  const random = seededRandom();
  const places = meetings.map((meeting) => placesOf(meeting, random));
  const seams = fit(places.filter((_, index) => index % 5).flat());
  const score = seamScorer(seams);
  const held = places.filter((_, index) => index % 5 === 0).flat();
  const isRight = ([forms, isBreak]: Place): number => +(at(score(forms), 2) > Math.log(BREAK_SHARE) === isBreak);
  console.log(
    `Breaks told from whole speech: ${mean(held.map(isRight))}, with ${Object.keys(seams.weights).length} weights`,
  );
  return seams;
}

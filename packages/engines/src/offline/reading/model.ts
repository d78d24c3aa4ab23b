import { memoised } from '@gistree/core/language';

/** Named measurements of something that was said. One that is absent is 0. */
export type Features = Record<string, number>;

/** A logistic regression, as the scripts in bench/fit write it. A feature without a weight counts for nothing. */
export interface Model {
  bias: number;
  weights: Readonly<Features>;
}

export const chanceOf = (odds: number): number => 1 / (1 + Math.exp(-odds));

/** A map is quicker to look into than an object with so many keys. */
const tableOf = memoised(({ weights }: Model) => new Map(Object.entries(weights)));

/** What some features add to a model's log odds. */
export function pullOf(model: Model, features: Features): number {
  const weights = tableOf(model);
  let pull = 0;
  for (const name in features) {
    const value = features[name];
    if (value) pull += value * (weights.get(name) ?? 0);
  }
  return pull;
}

/** Where people think aloud, the same words bind them less. There each feature has a second weight, named with this. */
export const HALTING = 'halting ';

const haltingPartOf = memoised(({ weights }: Model): Model => {
  const own = Object.entries(weights).filter(([name]) => name.startsWith(HALTING));
  const renamed = own.map(([name, weight]) => [name.slice(HALTING.length), weight]);
  return { bias: weights[`${HALTING}any`] ?? 0, weights: Object.fromEntries(renamed) };
});

export function probabilityOf(model: Model, features: Features, halting = 0): number {
  const oddsBy = (part: Model): number => part.bias + pullOf(part, features);
  return chanceOf(oddsBy(model) + (halting && halting * oddsBy(haltingPartOf(model))));
}

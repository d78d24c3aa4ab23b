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

/** By feature: its weight, and its second one. */
const pairsOf = memoised(({ weights }: Model) => {
  const names = Object.keys(weights).map((name) => name.replace(HALTING, ''));
  return new Map(names.map((name) => [name, { always: weights[name] ?? 0, halting: weights[HALTING + name] ?? 0 }]));
});

export function probabilityOf(model: Model, features: Features, halting = 0): number {
  const pairs = pairsOf(model);
  let pull = 0;
  let haltingPull = 0;
  for (const name in features) {
    const value = features[name];
    const pair = value && pairs.get(name);
    if (!pair) continue;
    pull += value * pair.always;
    haltingPull += value * pair.halting;
  }
  return chanceOf(model.bias + pull + (halting && halting * ((pairs.get('any')?.halting ?? 0) + haltingPull)));
}

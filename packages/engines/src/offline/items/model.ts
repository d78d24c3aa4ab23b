/** Named measurements of something that was said. One that is absent is 0. */
export type Features = Record<string, number>;

/** Those that count in any meeting, and those that count as far as the meeting rambles. */
export type Layers = [always: Features, rambling: Features];

/** A logistic regression, as the scripts in bench/fit write it. A feature without a weight counts for nothing. */
export interface Model {
  bias: number;
  always: Readonly<Features>;
  rambling: Readonly<Features>;
}

function dot(features: Features, weights: Readonly<Features>): number {
  let total = 0;
  for (const name in features) total += (features[name] ?? 0) * (weights[name] ?? 0);
  return total;
}

export const probabilityOf = (model: Model, [always, rambling]: Layers): number =>
  1 / (1 + Math.exp(-model.bias - dot(always, model.always) - dot(rambling, model.rambling)));

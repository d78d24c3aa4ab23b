/** Named measurements of something that was said. One that is absent is 0. */
export type Features = Record<string, number>;

/** A logistic regression, as the scripts in bench/fit write it. A feature without a weight counts for nothing. */
export interface Model {
  bias: number;
  weights: Readonly<Features>;
}

export const chanceOf = (odds: number): number => 1 / (1 + Math.exp(-odds));

export function probabilityOf({ bias, weights }: Model, features: Features): number {
  let odds = bias;
  for (const name in features) odds += (features[name] ?? 0) * (weights[name] ?? 0);
  return chanceOf(odds);
}

import type { Features, Model } from '../../packages/engines/src/offline/reading/model.ts';
import { rounded } from './boost.ts';

export interface Example {
  features: Features;
  /** From 0 to 1. */
  label: number;
  weight: number;
}

/** By feature: the examples that have it, and its value in each. Made once, it serves every fold. */
export type Table = Map<string, { rows: number[]; values: number[] }>;

const BIAS = '';

export function tableOf(examples: readonly Features[], leastSeen = 1): Table {
  const table: Table = new Map([[BIAS, { rows: [...examples.keys()], values: examples.map(() => 1) }]]);
  examples.forEach((features, row) => {
    for (const name in features) {
      const value = features[name];
      if (!value) continue;
      const column = table.get(name) ?? { rows: [], values: [] };
      column.rows.push(row);
      column.values.push(value);
      table.set(name, column);
    }
  });
  return new Map([...table].filter(([, { rows }]) => rows.length >= leastSeen));
}

export interface Penalty {
  /** On the square of a weight, and on its size. The second leaves most weights at 0. */
  square: number;
  size: number;
}

/** Penalised logistic regression, by Newton steps on one weight at a time. An example of weight 0 takes no part. */
export function solve(
  table: Table,
  labels: readonly number[],
  weights: readonly number[],
  penalty: Penalty,
  rounds: number,
): Model {
  const scores = new Float64Array(labels.length);
  const chances = new Float64Array(labels.length).fill(0.5);
  const columns = [...table].map(([name, column]) => ({
    name,
    ...column,
    ...(name === BIAS ? { square: 0.01, size: 0 } : penalty),
    weight: 0,
  }));
  for (let round = 0; round < rounds; round++) {
    for (const column of columns) {
      const { rows, values, square, size, weight } = column;
      let [slope, curve] = [-square * weight, square];
      for (let entry = 0; entry < rows.length; entry++) {
        const row = rows[entry] ?? 0;
        const chance = chances[row] ?? 0;
        const pull = (weights[row] ?? 0) * (values[entry] ?? 0);
        slope += pull * ((labels[row] ?? 0) - chance);
        curve += pull * (values[entry] ?? 0) * chance * (1 - chance);
      }
      const free = weight + slope / curve;
      const shrunk = Math.sign(free) * Math.max(0, Math.abs(free) - size / curve);
      const most = column.name === BIAS ? 4 : 1;
      const step = Math.max(-most, Math.min(most, shrunk - weight));
      for (let entry = 0; step && entry < rows.length; entry++) {
        const row = rows[entry] ?? 0;
        const score = (scores[row] ?? 0) + step * (values[entry] ?? 0);
        scores[row] = score;
        chances[row] = 1 / (1 + Math.exp(-score));
      }
      column.weight += step;
    }
  }
  const [bias, ...others] = columns.map(({ name, weight }): [string, number] => [name, rounded(weight)]);
  const kept = others.filter(([, weight]) => weight).sort(([a], [b]) => (a < b ? -1 : 1));
  return { bias: bias?.[1] ?? 0, weights: Object.fromEntries(kept) };
}

export const regress = (examples: readonly Example[], square = 1.5): Model =>
  solve(
    tableOf(examples.map(({ features }) => features)),
    examples.map(({ label }) => label),
    examples.map(({ weight }) => weight),
    { square, size: 0 },
    25,
  );

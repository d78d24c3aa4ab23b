import type { Features, Layers, Model } from '../../packages/engines/src/offline/items/model.ts';
import { rounded } from './boost.ts';

export interface Example {
  features: Layers;
  /** From 0 to 1. */
  label: number;
  weight: number;
}

const [ROUNDS, PENALTY] = [40, 1.5];

/** Logistic regression with a quadratic penalty, by Newton steps on one weight at a time. */
export function regress(examples: Example[]): Model {
  const columns = new Map<string, { rows: number[]; values: number[]; weight: number }>();
  examples.forEach(({ features: [always, rambling] }, row) => {
    const named = (layer: string, features: Features): [string, number][] =>
      Object.entries(features).map(([name, value]) => [`${layer} ${name}`, value]);
    for (const [name, value] of [['bias', 1] as const, ...named('always', always), ...named('rambling', rambling)]) {
      if (!value) continue;
      const column = columns.get(name) ?? { rows: [], values: [], weight: 0 };
      column.rows.push(row);
      column.values.push(value);
      columns.set(name, column);
    }
  });
  const [labels, weights] = [examples.map(({ label }) => label), examples.map(({ weight }) => weight)];
  const scores = new Float64Array(examples.length);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, column] of columns) {
      const { rows, values } = column;
      const penalty = name === 'bias' ? 0.01 : PENALTY;
      let [slope, curve] = [-penalty * column.weight, penalty];
      for (let entry = 0; entry < rows.length; entry++) {
        const row = rows[entry] ?? 0;
        const chance = 1 / (1 + Math.exp(-(scores[row] ?? 0)));
        const pull = (weights[row] ?? 0) * (values[entry] ?? 0);
        slope += pull * ((labels[row] ?? 0) - chance);
        curve += pull * (values[entry] ?? 0) * chance * (1 - chance);
      }
      const step = Math.max(-1, Math.min(1, slope / curve));
      rows.forEach((row, entry) => {
        scores[row] = (scores[row] ?? 0) + step * (values[entry] ?? 0);
      });
      column.weight += step;
    }
  }
  const weightOf = (name: string): number => rounded(columns.get(name)?.weight ?? 0);
  function layer(prefix: string): Features {
    const names = [...columns.keys()].filter((name) => name.startsWith(prefix)).sort();
    return Object.fromEntries(names.map((name) => [name.slice(prefix.length), weightOf(name)]));
  }
  return { bias: weightOf('bias'), always: layer('always '), rambling: layer('rambling ') };
}

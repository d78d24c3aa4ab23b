import { at } from '@gistree/core';
import { DEPTH, type Forest } from '../../packages/tree/src/topics/forest.ts';

export interface Examples {
  /** By signal: its value for each example. */
  columns: Record<string, number[]>;
  labels: number[];
  weights: number[];
}

const [TREES, RATE, SHRINKAGE, SHARE_OF_SIGNALS, BINS] = [180, 0.12, 8, 0.3, 24];

export const rounded = (value: number): number => Number(value.toFixed(3)) || 0;

/** The same numbers from 0 to 1 on every run. */
export function seededRandom(seed = 1): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** Limits at a signal's quantiles, closer together in the tails where changes are, and how many each value passes. */
function binned(name: string, values: number[]): { name: string; limits: number[]; bins: Uint8Array } {
  const sorted = Float32Array.from(values).sort();
  const quantiles = Array.from({ length: BINS - 1 }, (_, step) => (1 - Math.cos((Math.PI * (step + 1)) / BINS)) / 2);
  const limits = [...new Set(quantiles.map((share) => rounded(at(sorted, Math.floor(share * sorted.length)) + 0.001)))];
  return { name, limits, bins: Uint8Array.from(values, (value) => limits.findLastIndex((limit) => value > limit) + 1) };
}

/** Gradient boosting on the log loss, with Newton steps. */
export function boost({ columns, labels, weights }: Examples): Forest {
  const signals = Object.entries(columns).map(([name, values]) => binned(name, values));
  const random = seededRandom();
  const forest: Forest = { bias: -4.5, trees: [] };
  const scores = new Float64Array(labels.length).fill(forest.bias);

  while (forest.trees.length < TREES) {
    const chances = scores.map((score) => 1 / (1 + Math.exp(-score)));
    const slopes = chances.map((chance, row) => (at(labels, row) - chance) * at(weights, row));
    const curves = chances.map((chance, row) => chance * (1 - chance) * at(weights, row));
    const leafOf = new Uint8Array(labels.length);
    /** By leaf, then by bin: the slopes and the curvatures added up. */
    function totals(bins: Uint8Array): [Float64Array, Float64Array] {
      const [slope, curve] = [new Float64Array(BINS << DEPTH), new Float64Array(BINS << DEPTH)];
      for (let row = 0; row < bins.length; row++) {
        const cell = (leafOf[row] ?? 0) * BINS + (bins[row] ?? 0);
        slope[cell] = (slope[cell] ?? 0) + (slopes[row] ?? 0);
        curve[cell] = (curve[cell] ?? 0) + (curves[row] ?? 0);
      }
      return [slope, curve];
    }
    const add = (cells: Float64Array, leaf: number, from: number, to: number): number =>
      cells.subarray(leaf * BINS + from, leaf * BINS + to).reduce((total, value) => total + value, 0);

    const tree: Forest['trees'][number] = { signals: [], above: [], leaves: [] };
    for (let level = 0; level < DEPTH; level++) {
      let best = { gain: -1, signal: at(signals, 0), bin: 0 };
      for (const signal of signals.filter(() => random() < SHARE_OF_SIGNALS)) {
        const [slope, curve] = totals(signal.bins);
        const gainOf = (leaf: number, from: number, to: number): number =>
          add(slope, leaf, from, to) ** 2 / (add(curve, leaf, from, to) + SHRINKAGE);
        signal.limits.forEach((_, bin) => {
          let gain = 0;
          for (let leaf = 0; leaf < 1 << level; leaf++) gain += gainOf(leaf, 0, bin + 1) + gainOf(leaf, bin + 1, BINS);
          if (gain > best.gain) best = { gain, signal, bin };
        });
      }
      tree.signals.push(best.signal.name);
      tree.above.push(at(best.signal.limits, best.bin));
      leafOf.set(leafOf.map((leaf, row) => (leaf << 1) | +(at(best.signal.bins, row) > best.bin)));
    }
    const [slope, curve] = totals(new Uint8Array(labels.length));
    for (let leaf = 0; leaf < 1 << DEPTH; leaf++) {
      const step = add(slope, leaf, 0, 1) / (add(curve, leaf, 0, 1) + SHRINKAGE);
      tree.leaves.push(rounded(RATE * Math.max(-4, Math.min(4, step))));
    }
    scores.set(scores.map((score, row) => score + at(tree.leaves, at(leafOf, row))));
    forest.trees.push(tree);
  }
  return forest;
}

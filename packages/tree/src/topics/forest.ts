import type { Signals } from './flow.ts';

/**
 * Boosted decision trees, as bench/fit writes them. A tree asks all its questions of every utterance; the answers, read
 * as a binary number, pick the leaf.
 */
export interface Forest {
  bias: number;
  trees: { signals: string[]; above: number[]; leaves: number[] }[];
}

/** Each tree asks this many questions. */
export const DEPTH = 4;
/** Most utterances plainly start no topic. One that scores less than this after the first trees is asked no more. */
const GIVE_UP = { afterTrees: 30, score: -6.2 };

/** Adds a tree's leaf to the score of each utterance that is `open`. */
function ask(
  { signals: names, above, leaves }: Forest['trees'][number],
  signals: Signals,
  open: Int32Array,
  scores: Float32Array,
): void {
  const [a, b, c, d] = names.map((name) => signals[name]);
  if (!a || !b || !c || !d) throw new Error(`The topic weights need the signals ${names}: fit them again`);
  const [aLimit = 0, bLimit = 0, cLimit = 0, dLimit = 0] = above;
  for (let place = 0; place < open.length; place++) {
    const index = open[place] ?? 0;
    const leaf =
      (+((a[index] ?? 0) > aLimit) << 3) |
      (+((b[index] ?? 0) > bLimit) << 2) |
      (+((c[index] ?? 0) > cLimit) << 1) |
      +((d[index] ?? 0) > dLimit);
    scores[index] = (scores[index] ?? 0) + (leaves[leaf] ?? 0);
  }
}

/** Takes out of `open`, in place, the utterances that score too little to be asked more. */
function stillOpen(open: Int32Array, scores: Float32Array): Int32Array {
  let count = 0;
  for (const index of open) if ((scores[index] ?? 0) > GIVE_UP.score) open[count++] = index;
  return open.subarray(0, count);
}

/** For each of `count` utterances, from 0 to 1. */
export function chancesOf({ bias, trees }: Forest, signals: Signals, count: number): Float32Array {
  const scores = new Float32Array(count).fill(bias);
  let open: Int32Array = new Int32Array(count).map((_, index) => index);
  trees.forEach((tree, number) => {
    if (number && number % GIVE_UP.afterTrees === 0) open = stillOpen(open, scores);
    ask(tree, signals, open, scores);
  });
  return scores.map((score) => 1 / (1 + Math.exp(-score)));
}

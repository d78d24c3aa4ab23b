import { at, floorIndex, type OutlineNode, TREE_RULES } from '@gistree/core';
import type { Seams } from './seams.ts';

const { leafWords, subnodes, imbalance } = TREE_RULES;
/** Below the limit, so that a cut has room to move to a good seam. */
const AIMED_LEAF_WORDS = 420;
const MOST_TOPIC_CANDIDATES = 10;

/** Seams by index: a part runs from one to the next. */
type Cuts = number[];

/** What `levels` more levels can surely hold, however the seams fall. */
const capacity = (levels: number): number => (levels ? (leafWords / 2) * subnodes ** levels : leafWords);

export const deepestAllowed = (leaves: number): number => Math.ceil(Math.log(leaves) / Math.log(subnodes) - 1e-9) + 2;

/** Cuts top-down at the best seams. No part that is cut off for its topic has under `smallestTopic` words. */
export function shapeTree(seams: Seams, offsets: readonly number[], smallestTopic: number): OutlineNode {
  const end = seams.offsets.length - 1;
  const wordsBetween = (from: number, to: number): number => at(seams.wordsBefore, to) - at(seams.wordsBefore, from);
  const sizesOf = (cuts: Cuts): number[] => cuts.slice(1).map((cut, index) => wordsBetween(at(cuts, index), cut));
  const isBalanced = (sizes: number[]): boolean => Math.max(...sizes) <= imbalance * Math.min(...sizes);

  /** As many topic changes as one node can take, the clearest and most even first. */
  function cutAtTopics(from: number, to: number, levels: number): Cuts | null {
    const inside = seams.topics.filter((seam) => seam > from && seam < to);
    const stride = Math.ceil(inside.length / MOST_TOPIC_CANDIDATES);
    const candidates: number[] = [];
    for (let index = 0; index < inside.length; index += stride) {
      const near = inside.slice(index, index + stride);
      candidates.push(near.reduce((a, b) => (at(seams.strength, b) > at(seams.strength, a) ? b : a)));
    }
    let best: { cuts: Cuts; score: number } | null = null;
    for (const chosen of subsets(candidates, subnodes - 1)) {
      const cuts = [from, ...chosen, to];
      const sizes = sizesOf(cuts);
      const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
      if (!chosen.length || !isBalanced(sizes) || least < smallestTopic || most > capacity(levels - 1)) continue;
      const score = chosen.reduce((total, seam) => total + at(seams.strength, seam), least / most);
      if (!best || score > best.score) best = { cuts, score };
    }
    return best?.cuts ?? null;
  }

  /** Even parts, each cut moved to the best seam nearby. `freedom` 0 takes the nearest seam, however poor. */
  function cutEvenly(from: number, to: number, parts: number, freedom: number): Cuts {
    const intoLeaves = wordsBetween(from, to) <= parts * leafWords;
    const cuts = [from];
    for (let left = parts; left > 1; left--) {
      const start = at(cuts, cuts.length - 1);
      const ideal = wordsBetween(start, to) / left;
      let best = { seam: -1, score: -Infinity };
      for (let seam = start + 1; seam < to; seam++) {
        const size = wordsBetween(start, seam);
        const overflows = intoLeaves && (size > leafWords || wordsBetween(seam, to) > (left - 1) * leafWords);
        const score = freedom * (at(seams.strength, seam) - 2 * Number(overflows)) - 8 * (size / ideal - 1) ** 2;
        if (score > best.score) best = { seam, score };
        if (size > 2 * ideal) break;
      }
      if (best.seam >= 0) cuts.push(best.seam);
    }
    return [...cuts, to];
  }

  function cut(from: number, to: number, levels: number): Cuts {
    const leaves = Math.max(2, Math.ceil(wordsBetween(from, to) / AIMED_LEAF_WORDS));
    const parts = leaves <= subnodes ? leaves : Math.min(subnodes, Math.ceil(leaves / (levels > 2 ? 3 : 1)));
    const cuts = cutAtTopics(from, to, levels) ?? cutEvenly(from, to, parts, 1);
    return isBalanced(sizesOf(cuts)) ? cuts : cutEvenly(from, to, parts, 0);
  }

  function grow(path: string, fromSeam: number, toSeam: number, levels: number): OutlineNode {
    const [from, to] = [at(seams.offsets, fromSeam), at(seams.offsets, toSeam)];
    const words = wordsBetween(fromSeam, toSeam);
    const cuts = seams.fitsLeaf(fromSeam, toSeam) ? [] : cut(fromSeam, toSeam, levels);
    const children = cuts.slice(1).map((next, index) => {
      return grow(path ? `${path}.${index + 1}` : `${index + 1}`, at(cuts, index), next, levels - 1);
    });
    return { path, from, to, first: floorIndex(offsets, from), last: floorIndex(offsets, to - 1), words, children };
  }

  return grow('', 0, end, deepestAllowed(Math.max(1, Math.ceil(wordsBetween(0, end) / leafWords))));
}

function subsets(list: number[], most: number): number[][] {
  let all: number[][] = [[]];
  for (const element of list) {
    all = all.concat(all.filter(({ length }) => length < most).map((subset) => [...subset, element]));
  }
  return all;
}

import type { Utterance } from '@gistree/core';
import { at } from '../../core.ts';

export const SLICES = 160;

export interface Axis {
  /** Where each utterance starts, from 0 to 1, and then 1. They never go back. */
  edges: number[];
  isTimed: boolean;
}

/** By the clock when nearly everything has a time, and otherwise by how much was said. */
export function axisOf(utterances: readonly Utterance[]): Axis {
  const starts = utterances.flatMap(({ start }) => start ?? []);
  const isTimed =
    starts.length >= utterances.filter(({ channel }) => !channel).length * 0.9 &&
    (starts.at(-1) ?? 0) > (starts[0] ?? 0);
  let reached = isTimed ? at(starts, 0) : 0;
  const edges = utterances.map(({ start }, index) => {
    reached = isTimed ? Math.max(reached, start ?? 0) : reached + (utterances[index - 1]?.text.length ?? 0);
    return reached;
  });
  const final = utterances.at(-1);
  const end = isTimed ? Math.max(reached + 1, final?.end ?? 0) : reached + (final?.text.length || 1);
  const begin = edges[0] ?? 0;
  return { edges: [...edges, end].map((edge) => (edge - begin) / (end - begin)), isTimed };
}

/** For each lane, its share of the talk in each equal slice of the axis. The drawing's size is then fixed. */
export function lanesOf(
  utterances: readonly Utterance[],
  { edges }: Axis,
  lanes: number,
  laneOf: (speaker: string | null) => number,
): number[][] {
  const talk = Array.from({ length: lanes }, () => new Array<number>(SLICES).fill(0));
  const totals = new Array<number>(SLICES).fill(0);
  utterances.forEach(({ speaker, text, channel }, index) => {
    if (channel) return;
    const first = Math.min(SLICES - 1, Math.floor(at(edges, index) * SLICES));
    const end = Math.max(first + 1, Math.round(at(edges, index + 1) * SLICES));
    for (let slice = first; slice < end; slice++) {
      for (const row of [totals, at(talk, laneOf(speaker))]) row[slice] = at(row, slice) + text.length / (end - first);
    }
  });
  return talk.map((lane) => lane.map((amount, slice) => amount / (at(totals, slice) || 1)));
}

import type { Span, Utterance } from '@gistree/core';
import { chooseCuts } from './cuts.ts';
import { flowOf } from './flow.ts';
import { chancesOf } from './forest.ts';
import { signalsOf } from './signals.ts';
import forest from './weights.json' with { type: 'json' };

export interface Topics {
  /** They cover all utterances, in order. */
  spans: Span[];
  /** For each utterance, from 0 to 1: how likely the subject changes where it starts. */
  changes: ArrayLike<number>;
}

export function findTopics(utterances: readonly Utterance[]): Topics {
  const flow = flowOf(utterances);
  const signals = signalsOf(utterances, flow);
  const changes = chancesOf(forest, signals, utterances.length).fill(0, 0, 1);
  const firsts = [0, ...chooseCuts(changes, signals, flow.starts)];
  return {
    spans: firsts.map((first, index) => ({ first, last: (firsts[index + 1] ?? utterances.length) - 1 })),
    changes,
  };
}

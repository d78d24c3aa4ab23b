import { at, type Span, type Utterance } from '@gistree/core';
import { speechOf, talkOf } from '@gistree/core/language';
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

/** Chat and written notes take no part: each stays in the topic of the talk before it. */
export function findTopics(utterances: readonly Utterance[]): Topics {
  const [whole, isTalk] = [speechOf(utterances), talkOf(utterances)];
  const places = [...utterances.keys()].filter(isTalk);
  const talk = places.map((place) => at(utterances, place));
  const speech = { ...whole, words: places.map((place) => at(whole.words, place)) };
  const flow = flowOf(talk, speech);
  const signals = signalsOf(talk, flow, speech);
  const chances = chancesOf(forest, signals, talk.length).fill(0, 0, 1);
  const firsts = [0, ...chooseCuts(chances, signals, flow.starts).map((cut) => at(places, cut))];
  const changes = new Float32Array(utterances.length);
  places.forEach((place, index) => {
    changes[place] = at(chances, index);
  });
  return {
    spans: firsts.map((first, index) => ({ first, last: (firsts[index + 1] ?? utterances.length) - 1 })),
    changes,
  };
}

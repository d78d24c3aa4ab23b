import { at, floorIndex, type Outline, sum, type Utterance } from '@gistree/core';
import { speechOf, talkOf } from '@gistree/core/language';
import { chooseCuts } from './cuts.ts';
import { flowOf } from './flow.ts';
import { chancesOf } from './forest.ts';
import type { HeadedStart } from './headed.ts';
import { signalsOf } from './signals.ts';
import forest from './weights.json' with { type: 'json' };

/** Fewer words than this above the first heading are no topic of their own. */
const LEAST_OPENING = 100;

export interface Topics {
  /** They cover all utterances, in order. */
  spans: Outline['topics'];
  /** For each utterance, from 0 to 1: how likely the subject changes where it starts. */
  changes: ArrayLike<number>;
}

/** Where people put headings, those are the topics. Elsewhere the talk decides: chat and notes stay with what came before. */
export function findTopics(utterances: readonly Utterance[], headed: readonly HeadedStart[] = []): Topics {
  const [whole, isTalk] = [speechOf(utterances), talkOf(utterances)];
  const places = [...utterances.keys()].filter(isTalk);
  const talk = places.map((place) => at(utterances, place));
  const speech = { ...whole, words: places.map((place) => at(whole.words, place)) };
  const flow = flowOf(talk, speech);
  const signals = signalsOf(talk, flow, speech);
  const chances = chancesOf(forest, signals, talk.length).fill(0, 0, 1);
  const [opening, ...later] = headed;
  const isBrief = opening && sum(whole.words.slice(0, opening.first).map(({ length }) => length)) < LEAST_OPENING;
  const given = isBrief ? [{ ...opening, first: 0 }, ...later] : [{ first: 0 }, ...headed];
  const firsts = given.map(({ first }) => first);
  const cuts = chooseCuts(chances, signals, flow.starts)
    .map((cut) => ({ first: at(places, cut) }))
    .filter(({ first }) => {
      const above = at(given, floorIndex(firsts, first));
      return !above.title && above.first !== first;
    });
  const starts = [...given, ...cuts].sort((a, b) => a.first - b.first);
  const changes = new Float32Array(utterances.length);
  places.forEach((place, index) => {
    changes[place] = at(chances, index);
  });
  return {
    spans: starts.map((start, index) => ({ ...start, last: (starts[index + 1]?.first ?? utterances.length) - 1 })),
    changes,
  };
}

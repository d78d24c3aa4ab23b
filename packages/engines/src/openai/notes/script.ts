import { type Meeting, namesOf } from '@gistree/core';
import type { Line } from './excerpt.ts';

/** A meeting as the model is shown it. */
export interface Script {
  /** One for each utterance, in no leaf yet. */
  lines: Line[];
  /** By label, for everyone who talked or typed. */
  names: Map<string, string>;
  topicStarts: number[];
}

export function scriptOf({ utterances, outline }: Meeting): Script {
  const names = namesOf([...new Set(utterances.flatMap(({ speaker }) => speaker ?? []))]);
  const lines = utterances.map(({ speaker, channel, text }, utterance): Line => {
    return { leaf: 0, utterance, speaker, name: speaker === null ? undefined : names.get(speaker), channel, text };
  });
  return { lines, names, topicStarts: outline.topics.map(({ first }) => first) };
}

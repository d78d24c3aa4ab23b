import { groupBy } from '@gistree/core';
import type { Dialogue, Entry, Status } from './schema.ts';
import { statusOf } from './status.ts';

/** All that an engine sees of a dialogue besides the ledger, so that a round costs the same however late it comes. */
export interface Round {
  number: number;
  status: Status;
  question: string;
  entries: Entry[];
  /** The entries of the two rounds before: after a crashed turn, an agent replies to something older. */
  previous: Entry[];
}

export function roundsOf(dialogue: Dialogue): Round[] {
  const rounds = [...groupBy(dialogue.dialogue, ({ round }) => round).values()];
  return rounds.map((entries, index) => ({
    number: index + 1,
    status: statusOf(dialogue, index + 1),
    question: dialogue.question,
    entries,
    previous: rounds.slice(Math.max(0, index - 2), index).flat(),
  }));
}

import { digest, noteOptionsSchema, type Store } from '@gistree/core';
import { roundNotesSchema, statusSchema } from '@gistree/dialogue/schema';
import { z } from 'zod';
import { readJson, unlessDamaged } from '../../store/json.ts';

/** Below a dialogue's prefix. */
export const DIALOGUE_FILES = {
  dialogue: 'dialogue.json',
  summary: 'summary.md',
  snapshots: 'rounds/',
  state: '.gistree/rounds.json',
  answers: '.gistree/answers/',
};

const SNAPSHOT = /(?:^|\/)summary-(\d{3,})\.md$/;

export const roundOfSnapshot = (key: string): number => Number(SNAPSHOT.exec(key)?.[1]);

const roundStateSchema = z.object({
  /** Covers the round's entries and all that came before them. */
  basis: z.string(),
  options: noteOptionsSchema,
  notes: roundNotesSchema,
  /** Why the offline engine stood in for the model. */
  failure: z.string().optional(),
});

/** Written last, so it never claims a summary that is not there. */
const stateSchema = z.object({
  /** Digests of the dialogue that was read, and of the summary that was written from it. */
  dialogue: z.string(),
  summary: z.string(),
  status: statusSchema,
  rounds: z.array(roundStateSchema),
});

export type RoundState = z.infer<typeof roundStateSchema>;
export type DialogueState = z.infer<typeof stateSchema>;

/** Everything in the state can be made again, so a damaged one counts as none. */
export const readDialogueState = (store: Store, prefix: string): Promise<DialogueState | null> =>
  unlessDamaged(readJson(store, prefix + DIALOGUE_FILES.state, stateSchema), null);

export interface CurrentSummary {
  markdown: string;
  round: number;
  status: DialogueState['status'];
  /** The offline engine stood in for the model in some round. */
  isPartial: boolean;
}

/** The summary, if it was made from dialogue.json as that now is; otherwise null. It takes three reads. */
export async function loadCurrentSummary(store: Store, prefix: string): Promise<CurrentSummary | null> {
  const [state, summary, dialogue] = await Promise.all([
    readDialogueState(store, prefix),
    store.get(prefix + DIALOGUE_FILES.summary),
    store.get(prefix + DIALOGUE_FILES.dialogue),
  ]);
  if (!state || !summary || !dialogue) return null;
  if (state.summary !== digest(summary.bytes) || state.dialogue !== digest(dialogue.bytes)) return null;
  const isPartial = state.rounds.some(({ failure }) => failure !== undefined);
  return { markdown: summary.bytes.toString(), round: state.rounds.length, status: state.status, isPartial };
}

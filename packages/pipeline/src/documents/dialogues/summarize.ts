import { at, digest, GistreeError, NO_USAGE, type Store, type Usage } from '@gistree/core';
import { parseDialogue, roundsOf, type Status, sessionIdOf, snapshotPath } from '@gistree/dialogue';
import pMap from 'p-map';
import type { OpenArchive } from '../../archive/open-archive.ts';
import type { Payer } from '../../models/account.ts';
import { modelFor } from '../../models/connect.ts';
import { usesModel } from '../../models/engines.ts';
import { listKeys } from '../../store/json.ts';
import type { Lease } from '../../store/lease.ts';
import { DIALOGUE_FILES, type DialogueState, readDialogueState, roundOfSnapshot } from './state.ts';
import { workThrough } from './work-through.ts';

export interface DialogueResult {
  sessionId: string;
  /** `unchanged` when nothing had to be written; `partial` when the offline engine stood in for the model in some round. */
  status: 'completed' | 'partial' | 'unchanged';
  rounds: { round: number; status: Status; written: boolean; partial: boolean }[];
  warnings: string[];
  usage: Usage;
}

/** Whether the object had to be written. */
async function putIfChanged(store: Store, lease: Lease, key: string, text: string): Promise<boolean> {
  if ((await store.get(key))?.bytes.toString() === text) return false;
  await lease.confirm();
  await store.put(key, text);
  return true;
}

/**
 * Brings the summaries under `prefix` up to date with the dialogue.json there, which is only read. Whatever it throws,
 * the last good summary stays. `keeper` holds the dialogue, when that is not the store that keeps the payer's limits.
 */
export async function summarizeDialogue(
  payer: Payer,
  prefix: string,
  folder: string,
  keeper: OpenArchive = payer.archive,
): Promise<DialogueResult> {
  const { store } = keeper;
  return keeper.withLease(`dialogue ${folder}`, async (lease) => {
    const file = await store.get(prefix + DIALOGUE_FILES.dialogue);
    if (!file) throw new GistreeError('not_found', `${folder} has no ${DIALOGUE_FILES.dialogue}`);
    const dialogue = parseDialogue(file.bytes.toString(), DIALOGUE_FILES.dialogue);
    const [sessionId, rounds] = [sessionIdOf(folder, dialogue), roundsOf(dialogue)];
    if (!rounds.length) throw new GistreeError('empty', `${DIALOGUE_FILES.dialogue} has no rounds yet`);
    const model = usesModel(payer.options) ? await modelFor(payer, prefix + DIALOGUE_FILES.answers, keeper) : undefined;
    const kept = (await readDialogueState(store, prefix))?.rounds ?? [];
    const { states, summaries } = await workThrough(payer, sessionId, rounds, kept, model);

    const put = (path: string, text: string): Promise<boolean> => putIfChanged(store, lease, prefix + path, text);
    const written = await pMap(summaries, (text, index) => put(snapshotPath(index + 1), text), {
      concurrency: 8,
      stopOnError: false,
    }).catch((error) => {
      throw error instanceof AggregateError ? error.errors[0] : error;
    });
    const stale = (await listKeys(store, prefix + DIALOGUE_FILES.snapshots)).filter(
      (key) => roundOfSnapshot(key) > rounds.length,
    );
    await store.delete(stale);
    const [summary, { status }] = [at(summaries, rounds.length - 1), at(rounds, rounds.length - 1)];
    const isWritten = (await put(DIALOGUE_FILES.summary, summary)) || written.includes(true) || stale.length > 0;
    const state: DialogueState = { dialogue: digest(file.bytes), summary: digest(summary), status, rounds: states };
    await put(DIALOGUE_FILES.state, JSON.stringify(state));

    const isPartial = (index: number): boolean => at(states, index).failure !== undefined;
    const warnings = states.flatMap(({ failure, notes }, index) => {
      const all =
        failure === undefined
          ? written[index]
            ? notes.warnings
            : []
          : [`The offline engine stood in for the model: ${failure}`];
      return all.map((warning) => `Round ${index + 1}: ${warning}`);
    });
    return {
      sessionId,
      status: rounds.some((_, index) => isPartial(index)) ? 'partial' : isWritten ? 'completed' : 'unchanged',
      rounds: rounds.map(({ number, status }, index) => ({
        round: number,
        status,
        written: at(written, index),
        partial: isPartial(index),
      })),
      warnings,
      usage: model?.usage ?? NO_USAGE,
    };
  });
}

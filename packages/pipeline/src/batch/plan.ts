// What a batch works on. A run, a dry run and a job all ask here.
import type { Outcome } from '@gistree/core';
import type { Survey } from '@gistree/readers/grouping';
import pMap from 'p-map';
import { readState } from '../archive/state.ts';
import { outdatedStages } from '../models/versions.ts';
import { type Batch, batchOf, type Run } from '../run/run.ts';
import { groupInputs } from '../sources/group.ts';
import type { FileInput, Input } from '../sources/input.ts';
import { listKeys } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import { chosenMeetings } from './choice.ts';

/** The heavy steps of a batch, wherever they run. */
export interface Steps {
  surveyInput(batch: Batch, input: FileInput): Promise<Survey | null>;
  processInput(batch: Batch, input: Input): Promise<Outcome[]>;
  /** Of some periods, or of all. */
  updateCatalogue(periods?: string[]): Promise<void>;
}

/** First come the files that were found or sent. */
export const planFiles = (run: Run, steps: Steps, files: FileInput[]): Promise<Input[]> =>
  groupInputs(run, files, (file) => steps.surveyInput(batchOf(run), file));

/**
 * Then come the meetings to redo from the archive alone: with `refresh` all that are still outdated or unfinished, and
 * the chosen ones when the batch has no sources. `done` is what became of the files.
 */
export async function planArchived(
  { archive, store, options }: Run,
  hasSources: boolean,
  done: Iterable<Outcome> | AsyncIterable<Outcome>,
): Promise<Input[]> {
  if (hasSources && !options.refresh) return [];
  const chosen = hasSources ? undefined : await chosenMeetings(archive, options);
  const sessionIds = new Set(chosen ?? (await listKeys(store, KEYS.states)).map(sessionOfKey));
  for await (const { sessionId = '' } of done) sessionIds.delete(sessionId);
  async function inputOf(sessionId: string): Promise<Input[]> {
    const written = (await readState(store, sessionId))?.written;
    const isWanted =
      written && (!hasSources || outdatedStages(written).length > 0 || !(await store.has(KEYS.packetIndex(sessionId))));
    return isWanted
      ? [{ kind: 'archived', place: sessionId, shown: KEYS.record(sessionId), keepsOptions: hasSources }]
      : [];
  }
  return (await pMap(sessionIds, inputOf, { concurrency: 16 })).flat();
}

// What a batch works on. A run, a dry run and a job all ask here.
import { dayOfSession, type Outcome } from '@gistree/core';
import type { Survey } from '@gistree/readers/grouping';
import pMap from 'p-map';
import { directLookup, type Lookup } from '../archive/lookup.ts';
import { readState } from '../archive/state.ts';
import { Summary } from '../archive/summary.ts';
import type { Judged } from '../knowledge/judged.ts';
import { recall } from '../meetings/recall.ts';
import { outdatedStages } from '../models/versions.ts';
import { PUT_OFF } from '../run/outcomes.ts';
import { type Batch, batchOf, type Run } from '../run/run.ts';
import { groupInputs } from '../sources/group.ts';
import { type FileInput, type Input, placesOf } from '../sources/input.ts';
import { portionsOf } from '../sources/portions.ts';
import { listKeys } from '../store/json.ts';
import { KEYS, periodOf, sessionOfKey } from '../store/keys.ts';
import { chosenMeetings } from './choice.ts';

/** The heavy steps of a batch, wherever they run. */
export interface Steps {
  surveyInput(batch: Batch, input: FileInput): Promise<Survey | null>;
  processInput(batch: Batch, input: Input): Promise<Outcome[]>;
  /** Of some periods, or of all. */
  updateCatalogue(periods?: string[]): Promise<void>;
  judgeWaiting(batch: Batch, before?: Judged): Promise<Judged>;
}

/** An input, with its outcomes if it is known to need no work. */
export interface Planned {
  input: Input;
  outcomes: Outcome[] | null;
}

/** Readies an input for being worked on beside others. */
async function noteCompany(lookup: Lookup, input: Input): Promise<void> {
  if (input.kind !== 'archived') input.mayWait = true;
  if (input.kind !== 'file') return;
  for (const place of placesOf(input))
    input.lastMeeting ??= (await lookup.ledger(place))?.meetings.find(({ key }) => !key)?.sessionId ?? undefined;
}

/** First come the files that were found or sent, a portion at a time. */
export async function* planFiles(
  run: Run,
  steps: Steps,
  portions: AsyncIterable<FileInput[]>,
): AsyncIterable<Planned[]> {
  let summary: Summary | null = null;
  for await (const files of portions) {
    summary ??= await Summary.openFor(run.store, files.filter(hasLedger).length);
    const lookup = summary ?? directLookup(run.store);
    const inputs = await groupInputs(run, lookup, files, (file) => steps.surveyInput(batchOf(run), file));
    const plan = async (input: FileInput): Promise<Planned> => ({ input, outcomes: await recall(run, lookup, input) });
    const planned = await pMap(inputs, plan, { concurrency: 32 });
    const open = planned.filter(({ outcomes }) => !outcomes);
    if (open.length > 1) await pMap(open, ({ input }) => noteCompany(lookup, input), { concurrency: 32 });
    await summary?.save();
    yield planned;
  }
}

/** If these outcomes say that their input was put off: the meeting that it would make. */
export const putOffAs = ([first]: Outcome[]): string | undefined =>
  first?.reason === PUT_OFF ? first.sessionId : undefined;

/** Second come the files that were put off, when all others have ended. So a whole meeting always precedes its fragment. */
export const planPutOff = (input: Input, sessionId: string): Input =>
  input.kind === 'archived' ? input : { ...input, mayWait: false, lastMeeting: dayOfSession(sessionId) };

const hasLedger = (input: Input): boolean => input.kind === 'file' && !input.refusal;

/** Ends a batch by copying into the summary what was written for the inputs that needed work. */
export async function summarizeInputs({ store }: Run, worked: AsyncIterable<Input> | Iterable<Input>): Promise<void> {
  let summary: Summary | null = null;
  for await (const portion of portionsOf(worked)) {
    const places = portion.filter(hasLedger).flatMap(placesOf);
    summary ??= await Summary.openFor(store, places.length);
    await summary?.catchUp(places);
  }
}

/** The periods that these outcomes may have changed. */
export const periodsOf = (outcomes: Outcome[]): string[] => [
  ...new Set(
    outcomes.flatMap(({ sessionId, absorbed = [] }) => (sessionId ? [sessionId, ...absorbed].map(periodOf) : [])),
  ),
];

/**
 * Last come the meetings to redo from the archive alone: with `refresh` all that are still outdated or unfinished, and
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

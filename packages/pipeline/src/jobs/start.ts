import { randomUUID } from 'node:crypto';
import { countOutcomes, groupBy } from '@gistree/core';
import { type Planned, planArchived, planFiles, type Steps } from '../batch/plan.ts';
import type { Run } from '../run/run.ts';
import { placesOf } from '../sources/input.ts';
import { MOST_PLANNED, portionsOf } from '../sources/portions.ts';
import { findPortions } from '../sources/scan.ts';
import { describeStore } from '../store/format.ts';
import { readJson } from '../store/json.ts';
import { batchRequestSchema, type PlacedOutcome, type StoredJob } from './job.ts';
import { JOB_KEYS } from './keys.ts';
import { appendInputs, flushKnown, outcomesOf } from './pages.ts';
import { countPending, isInArchive, type StartedJob, stagesOf, tally, withOutcomes } from './tally.ts';

/** By place, the outcomes of the inputs that earlier tries did wholly. For a huge source, the ledger alone tells that. */
async function doneBefore({ store }: Run, job: StoredJob): Promise<Map<string, PlacedOutcome[]>> {
  const earlier: PlacedOutcome[] = [];
  if (job.source === null || job.counts.total <= MOST_PLANNED)
    for await (const outcome of outcomesOf(store, job)) earlier.push(outcome);
  return new Map([...groupBy(earlier, ({ place }) => place)].filter(([, outcomes]) => outcomes.every(isInArchive)));
}

/**
 * Lists a try's inputs, and settles those that need no work. A retry looks at its source afresh, because the operator may
 * have mended a file, and carries over what was done.
 */
export async function startBatch(run: Run, before: StoredJob, steps: Steps): Promise<StartedJob> {
  const { archive, store, options } = run;
  const { id, attempt, source } = before;
  const { timezone } = await (options.timezone ? archive.prepare(options.timezone) : describeStore(store));
  const { uploads = [], roots } = (await readJson(store, JOB_KEYS.request(id), batchRequestSchema)) ?? {};
  const hasSources = source !== null || before.uploadId !== null;
  const files =
    source === null
      ? portionsOf(uploads)
      : findPortions(archive.places, source, options, { archive: store.location, roots });
  const plan: AsyncIterable<Planned[]> | Planned[][] = hasSources
    ? planFiles({ ...run, roots }, steps, files)
    : [(await planArchived(run, false, [])).map((input) => ({ input, outcomes: null }))];

  const done = await doneBefore(run, before);
  const { periods = [], spentUploads = [] } = before.progress ?? {};
  let job: StartedJob = {
    ...before,
    ...{ status: 'running', counts: { ...countOutcomes([]), total: 0 }, failures: [], newFailures: 0 },
    progress: {
      ...{ plan: randomUUID(), attempt, timezone, roots, settled: 0, inputs: 0, cursor: 0, inFlight: [], putOff: [] },
      ...{ hasLeftovers: !hasSources, known: 0, outcomePages: 0, tail: [], periods, spentUploads },
    },
  };
  for await (const portion of plan) {
    const open = portion.filter(({ input }) => !placesOf(input).every((place) => done.has(place)));
    for (const { input } of open) for (const place of placesOf(input)) done.delete(place);
    const known = open.flatMap(({ input, outcomes }) => (outcomes ? { input, outcomes } : []));
    const inputs = open.flatMap(({ input, outcomes }) => (outcomes ? [] : input));
    job = countPending(tally(job, known), inputs.length);
    const progress = await flushKnown(
      store,
      id,
      { ...job.progress, settled: job.progress.settled + portion.length - inputs.length },
      false,
    );
    job.progress = await appendInputs(archive, id, progress, inputs);
  }
  job = withOutcomes(job, [...done.values()].flat());
  const progress = await flushKnown(store, id, job.progress, true);
  return { ...job, progress, stages: stagesOf(progress, new Map()) };
}

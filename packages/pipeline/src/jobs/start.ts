import { randomUUID } from 'node:crypto';
import { countOutcomes, groupBy } from '@gistree/core';
import { readJson } from '../archive/json.ts';
import { openArchive, prepareArchive } from '../archive/open.ts';
import type { Context } from '../batch/batch.ts';
import { markDuplicates } from '../batch/duplicates.ts';
import { findInputs } from '../batch/plan.ts';
import type { Threads } from '../threads/threads.ts';
import { batchRequestSchema, type PlacedOutcome, type StoredJob } from './job.ts';
import { JOB_KEYS } from './keys.ts';
import { appendInputs, flushTail, outcomesOf } from './pages.ts';
import { countPending, isInArchive, type StartedJob, tally } from './tally.ts';

/**
 * Lists a try's inputs. A retry looks at its source afresh, because the operator may have mended a file, and carries
 * over the outcomes of the inputs that were wholly done.
 */
export async function startBatch(context: Context, before: StoredJob, threads: Threads): Promise<StartedJob> {
  const { store, storeLocation, options } = context;
  const { id, attempt, source } = before;
  const { timezone } = options.timezone
    ? await prepareArchive(storeLocation, options.timezone)
    : await openArchive(storeLocation);
  const request = await readJson(store, JOB_KEYS.request(id), batchRequestSchema);
  const found =
    source === null ? (request?.uploads ?? []) : await findInputs([source], storeLocation, options, request?.roots);

  const earlier: PlacedOutcome[] = [];
  for await (const outcome of outcomesOf(store, before)) earlier.push(outcome);
  const done = new Map(
    [...groupBy(earlier, ({ place }) => place)].filter(([, outcomes]) => outcomes.every(isInArchive)),
  );
  const inputs = (await markDuplicates(context, found, threads)).filter(({ place }) => !done.has(place));

  const { periods = [], spentUploads = [] } = before.progress ?? {};
  const progress = {
    ...{ plan: randomUUID(), attempt, timezone, inputs: 0, cursor: 0, inFlight: [], hasLeftovers: false },
    ...{ outcomePages: 0, tail: [], periods, spentUploads },
  };
  const fresh: StartedJob = {
    ...before,
    status: 'running',
    counts: { ...countOutcomes([]), total: 0 },
    failures: [],
    newFailures: 0,
    progress,
  };
  const job = tally(fresh, { place: '', kind: 'file' }, [...done.values()].flat());
  const filled = await appendInputs(store, id, await flushTail(store, id, job.progress), inputs);
  return countPending({ ...job, progress: filled }, inputs.length);
}

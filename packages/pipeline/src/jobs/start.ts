import { randomUUID } from 'node:crypto';
import { countOutcomes, groupBy } from '@gistree/core';
import { planArchived, planFiles, type Steps } from '../batch/plan.ts';
import type { Run } from '../run/run.ts';
import { placesOf } from '../sources/input.ts';
import { findInputs } from '../sources/scan.ts';
import { describeStore } from '../store/format.ts';
import { readJson } from '../store/json.ts';
import { batchRequestSchema, type PlacedOutcome, type StoredJob } from './job.ts';
import { JOB_KEYS } from './keys.ts';
import { appendInputs, flushTail, outcomesOf } from './pages.ts';
import { countPending, isInArchive, type StartedJob, withOutcomes } from './tally.ts';

/**
 * Lists a try's inputs. A retry looks at its source afresh, because the operator may have mended a file, and carries
 * over the outcomes of the inputs that were wholly done.
 */
export async function startBatch(run: Run, before: StoredJob, steps: Steps): Promise<StartedJob> {
  const { archive, store, options } = run;
  const { id, attempt, source } = before;
  const { timezone } = await (options.timezone ? archive.prepare(options.timezone) : describeStore(store));
  const { uploads = [], roots } = (await readJson(store, JOB_KEYS.request(id), batchRequestSchema)) ?? {};
  const files =
    source === null ? uploads : await findInputs(archive.places, [source], options, { archive: store.location, roots });

  const earlier: PlacedOutcome[] = [];
  for await (const outcome of outcomesOf(store, before)) earlier.push(outcome);
  const done = new Map(
    [...groupBy(earlier, ({ place }) => place)].filter(([, outcomes]) => outcomes.every(isInArchive)),
  );
  const hasSources = source !== null || before.uploadId !== null;
  const planned = await (hasSources ? planFiles({ ...run, roots }, steps, files) : planArchived(run, false, []));
  const inputs = planned.filter((input) => !placesOf(input).every((place) => done.has(place)));
  for (const place of inputs.flatMap(placesOf)) done.delete(place);

  const { periods = [], spentUploads = [] } = before.progress ?? {};
  const progress = {
    ...{ plan: randomUUID(), attempt, timezone, roots, inputs: 0, cursor: 0, inFlight: [], hasLeftovers: !hasSources },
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
  const job = withOutcomes(fresh, [...done.values()].flat());
  const filled = await appendInputs(archive, id, await flushTail(store, id, job.progress), inputs);
  return countPending({ ...job, progress: filled }, inputs.length);
}

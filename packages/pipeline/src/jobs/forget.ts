import type { Outcome, Store } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { listKeys, readJson, writeJson } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import { type PlacedOutcome, placedOutcomeSchema } from './job.ts';
import { changeJob } from './jobs.ts';
import { JOB_KEYS } from './keys.ts';

const stagedSchema = z.object({ task: z.object({ sessionId: z.string() }) });

/** Takes removed meetings out of what jobs keep: their items, their uploads, and work that is under way. */
export async function forgetInJobs(store: Store, sessionIds: ReadonlySet<string | undefined>): Promise<void> {
  const isRemoved = ({ sessionId, partOf }: Pick<Outcome, 'sessionId' | 'partOf'>): boolean =>
    sessionIds.has(sessionId ?? partOf);
  const uploads = new Set<string>();
  const scrub = (outcomes: PlacedOutcome[]): PlacedOutcome[] =>
    outcomes.map((outcome) => {
      if (!isRemoved(outcome)) return outcome;
      if (outcome.place.startsWith(JOB_KEYS.uploads)) uploads.add(outcome.place);
      return {
        place: outcome.place,
        source: outcome.source,
        status: outcome.status,
        reason: 'since removed from the archive',
      };
    });

  async function forgetIn(id: string): Promise<void> {
    await changeJob(store, id, (job) => {
      if (!job.progress?.tail.some(isRemoved) && !job.failures.some(isRemoved)) return job;
      const failures = job.failures.filter((failure) => !isRemoved(failure));
      return { ...job, failures, progress: job.progress && { ...job.progress, tail: scrub(job.progress.tail) } };
    });
    for (const key of (await listKeys(store, JOB_KEYS.data(id))).filter((name) => name.includes('/outcomes-'))) {
      const page = await readJson(store, key, z.array(placedOutcomeSchema));
      if (page?.some(isRemoved)) await writeJson(store, key, scrub(page));
    }
    const staged = await listKeys(store, KEYS.work(id));
    for (const key of staged.filter((name) => name.endsWith('-task.json'))) {
      const task = (await readJson(store, key, stagedSchema))?.task;
      if (task && isRemoved(task))
        await store.delete(staged.filter((name) => name.startsWith(key.slice(0, -'task.json'.length))));
    }
  }

  await pMap((await listKeys(store, JOB_KEYS.jobs)).map(sessionOfKey), forgetIn, { concurrency: 8 });
  await store.delete([...uploads]);
}

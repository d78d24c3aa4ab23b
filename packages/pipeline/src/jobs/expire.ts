import type { Store } from '@gistree/core';
import { forgetSpending } from '../models/budget.ts';
import { deleteAll } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import { findJob, listTickets } from './jobs.ts';
import { JOB_KEYS } from './keys.ts';
import { isUnderWay } from './public.ts';

/** An upload or a ticket this young may belong to a request that is still being received. */
const RECEIVING_MILLISECONDS = 3_600_000;

async function keysBefore(store: Store, prefix: string, time: number): Promise<string[]> {
  const keys: string[] = [];
  for await (const { key, modified } of store.list(prefix)) if (modified < time) keys.push(key);
  return keys;
}

/** Deletes finished jobs with their uploads, and idempotency keys, that are older than `keepDays`. Meetings stay. */
export async function expireJobs(store: Store, keepDays: number, now: number): Promise<void> {
  const cutoff = now - keepDays * 86_400_000;
  for (const key of await keysBefore(store, JOB_KEYS.jobs, cutoff)) {
    const job = await findJob(store, sessionOfKey(key));
    if (!job || isUnderWay(job) || job.deliveries.some(({ nextTry }) => nextTry)) continue;
    const prefixes = [
      JOB_KEYS.data(job.id),
      KEYS.work(job.id),
      ...(job.uploadId ? [JOB_KEYS.upload(job.uploadId)] : []),
    ];
    for (const prefix of prefixes) await deleteAll(store, prefix);
    await forgetSpending(store, job.id);
    await store.delete([key]);
  }
  await store.delete(await keysBefore(store, JOB_KEYS.idempotencyKeys, cutoff));

  // What is left of requests that died before their job was stored, and old uploads that failed.
  const abandoned = Math.min(cutoff, now - RECEIVING_MILLISECONDS);
  const jobs = await Promise.all((await listTickets(store)).map(({ id }) => findJob(store, id)));
  const needed = jobs.flatMap((job) => {
    return job && isUnderWay(job)
      ? [JOB_KEYS.tickets + job.id, ...(job.uploadId ? [JOB_KEYS.upload(job.uploadId)] : [])]
      : [];
  });
  for (const prefix of [JOB_KEYS.uploads, JOB_KEYS.tickets]) {
    const old = await keysBefore(store, prefix, abandoned);
    await store.delete(old.filter((key) => !needed.some((start) => key.startsWith(start))));
  }
}

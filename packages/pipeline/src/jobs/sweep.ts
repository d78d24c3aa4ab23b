import type { Store } from '@gistree/core';
import { listKeys } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { findJob } from './jobs.ts';
import { isUnderWay } from './public.ts';

/** The job that a key of staged work belongs to. */
const jobOfWork = (key: string): string => key.slice(KEYS.allWork.length, key.lastIndexOf('/'));

/** Deletes the work that a stalled or repeated step stored after its batch had ended. */
export async function sweepWork(store: Store): Promise<void> {
  const keys = await listKeys(store, KEYS.allWork);
  for (const id of new Set(keys.map(jobOfWork))) {
    const job = await findJob(store, id);
    if (!job || !isUnderWay(job)) await store.delete(keys.filter((key) => jobOfWork(key) === id));
  }
}

// A webhook's calls wait on their job, which is changed in the same put that ends it. The worker's courier makes them.
import type { Store } from '@gistree/core';
import { listKeys } from '../store/json.ts';
import type { StoredJob } from './job.ts';
import { JOB_KEYS } from './keys.ts';
import { type Delivery, isUnderWay } from './public.ts';

/** Adds a delivery if this change ends the job or makes it wait for input. Its reminder is stored before it is. */
export async function withDelivery(store: Store, before: StoredJob, job: StoredJob): Promise<StoredJob> {
  const { id, kind, status, attempt, schedule, counts, newFailures, results, deliveries, error } = job;
  if (!job.webhook || isUnderWay(job) || status === before.status) return job;
  const timestamp = new Date().toISOString();
  // An error's message may quote a transcript.
  const data = { id, kind, status, attempt, schedule, counts, newFailures, errorCode: error?.code ?? null };
  const delivery: Delivery = {
    ...{ id: `${id}_${deliveries.length + 1}`, status: 'pending', tries: 0, nextTry: timestamp, lastResult: null },
    event: { type: `job.${status}`, timestamp, data: { ...data, links: { job: `/v1/jobs/${id}`, ...results } } },
  };
  await store.put(JOB_KEYS.delivery(delivery.id), '');
  return { ...job, deliveries: [...deliveries, delivery] };
}

export async function listDeliveries(store: Store): Promise<{ jobId: string; id: string }[]> {
  const ids = (await listKeys(store, JOB_KEYS.deliveries)).map((key) => key.slice(JOB_KEYS.deliveries.length));
  return ids.map((id) => ({ jobId: id.slice(0, id.lastIndexOf('_')), id }));
}

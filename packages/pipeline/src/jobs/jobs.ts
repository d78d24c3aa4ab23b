import { randomUUID } from 'node:crypto';
import { countOutcomes, digest, GistreeError, NO_USAGE, type Options, type Store } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { listKeys, readJson, unlessDamaged, updateJson, writeJson } from '../store/json.ts';
import { sessionOfKey } from '../store/keys.ts';
import { withDelivery } from './deliveries.ts';
import { batchRequestSchema, JOB_ID, type StoredJob, storedJobSchema, type Ticket } from './job.ts';
import { digestKeyOf, JOB_KEYS } from './keys.ts';
import { isUnderWay, type JobKind, jobKindSchema } from './public.ts';

export interface JobOrder {
  id?: string;
  kind: JobKind;
  options: Options;
  title?: string;
  source?: string;
  schedule?: string;
  uploadId?: string;
  webhook?: string | undefined;
  digest?: boolean | undefined;
  /** What its kind needs: a batch's uploads, a dialogue's id, a hierarchy's content. */
  request?: unknown;
  /** How many files it is known to have. */
  total?: number;
}

/** Ids sort by time. A `seed` gives the same id on every server. */
export const newJobId = (time = Date.now(), seed: string = randomUUID()): string =>
  `${time.toString(36).padStart(9, '0')}-${digest(seed).slice(0, 10)}`;

export const ticketKey = ({ id, attempt, kind }: Ticket): string => `${JOB_KEYS.tickets}${id}.${attempt}.${kind}`;

export async function listTickets(store: Store): Promise<Ticket[]> {
  return (await listKeys(store, JOB_KEYS.tickets)).flatMap((key) => {
    const [id = '', attempt, kind] = key.slice(JOB_KEYS.tickets.length).split('.');
    const known = jobKindSchema.safeParse(kind);
    return known.success ? { id, attempt: Number(attempt), kind: known.data } : [];
  });
}

const jobOrDamage = async (store: Store, id: string): Promise<StoredJob | 'damaged' | null> =>
  JOB_ID.test(id) ? unlessDamaged(readJson(store, JOB_KEYS.job(id), storedJobSchema), 'damaged' as const) : null;

/** A job that a power cut left damaged is gone, so that it holds up no list, schedule or expiry. */
export async function findJob(store: Store, id: string): Promise<StoredJob | null> {
  const job = await jobOrDamage(store, id);
  return job === 'damaged' ? null : job;
}

export async function readJob(store: Store, id: string): Promise<StoredJob> {
  const job = await jobOrDamage(store, id);
  if (job === 'damaged')
    throw new GistreeError(
      'not_found',
      `The file of job ${id} is damaged: submit its work again, and what was done stays done`,
    );
  if (!job) throw new GistreeError('not_found', `There is no job ${id}`);
  return job;
}

export async function readJobDigest(store: Store, id: string): Promise<{ file: string; markdown: string }> {
  const file = digestKeyOf(await readJob(store, id));
  const found = await store.get(file);
  if (found) return { file, markdown: found.bytes.toString() };
  throw new GistreeError(
    'not_found',
    `Job ${id} has no digest: a schedule with \`digest\` writes one when a run takes in meetings`,
  );
}

/** Every change of a job comes through here, so none can end it without its webhook being called. */
export function changeJob(store: Store, id: string, change: (job: StoredJob) => StoredJob): Promise<StoredJob> {
  return updateJson(store, JOB_KEYS.job(id), storedJobSchema, (job) => {
    if (!job) throw new GistreeError('not_found', `There is no job ${id}`);
    return withDelivery(store, job, change(job));
  });
}

/**
 * Once this returns, the job will be done, whatever happens to the queue: its ticket is stored before it is.
 * If the id is taken, that job is returned instead.
 */
export async function acceptJob(store: Store, order: JobOrder): Promise<StoredJob> {
  const { id = newJobId(), kind, options, title, total = 0 } = order;
  const job: StoredJob = {
    ...{ id, kind, options, status: 'queued', attempt: 1, created: new Date().toISOString(), finished: null },
    counts: { ...countOutcomes([]), pending: total, total },
    usage: NO_USAGE,
    ...(title && { title }),
    stages: { waiting: total, chunk: 0, summarize: 0, combine: 0, assemble: 0, done: 0 },
    ...{ source: order.source ?? null, schedule: order.schedule ?? null, uploadId: order.uploadId ?? null },
    ...{ cancelRequested: false, error: null, failures: [], newFailures: 0, progress: null },
    ...{ webhook: order.webhook ?? null, deliveries: [] },
    ...(order.digest && { digest: true }),
    results: kind === 'meetings' ? { items: `/v1/jobs/${id}/items` } : {},
  };
  const isFirst =
    order.request === undefined || (await store.putIf(JOB_KEYS.request(id), JSON.stringify(order.request), null));
  // Of two uploads under one idempotency key, the files that count are those that the stored request names.
  if (!isFirst && job.uploadId)
    job.uploadId = (await readJson(store, JOB_KEYS.request(id), batchRequestSchema))?.uploadId ?? null;
  await store.put(ticketKey(job), '');
  return (await store.putIf(JOB_KEYS.job(id), JSON.stringify(job), null)) ? job : readJob(store, id);
}

const claimSchema = z.object({ jobId: z.string(), fingerprint: z.string() });

/** The id of the job that an idempotency key stands for. The key's first request chooses it. */
export async function jobIdForKey(store: Store, key: string, fingerprint: string): Promise<string> {
  const claim = await updateJson(
    store,
    JOB_KEYS.idempotencyKey(key),
    claimSchema,
    (first) => first ?? { jobId: newJobId(), fingerprint },
  );
  if (claim.fingerprint === fingerprint) return claim.jobId;
  throw new GistreeError('malformed', 'This Idempotency-Key was first used with a different request');
}

/** The newest first. `before` is the last id of the previous page. */
export async function listJobs(
  store: Store,
  limit: number,
  before?: string,
): Promise<{ jobs: StoredJob[]; next: string | null }> {
  const ids = (await listKeys(store, JOB_KEYS.jobs))
    .map(sessionOfKey)
    .filter((id) => !before || id < before)
    .reverse();
  const jobs = await pMap(ids.slice(0, limit), (id) => findJob(store, id), { concurrency: 16 });
  return { jobs: jobs.filter((job) => job !== null), next: ids.length > limit ? (ids[limit - 1] ?? null) : null };
}

/** A batch that has started ends as `cancelled` once its meetings in flight have stopped and its catalogue is written. */
export async function cancelJob(store: Store, id: string): Promise<StoredJob> {
  await readJob(store, id);
  return changeJob(store, id, (job) => {
    if (job.cancelRequested) return job;
    if (!isUnderWay(job) && job.status !== 'needs_input') {
      throw new GistreeError('conflict', `Job ${id} has already ended as ${job.status}`);
    }
    const hasStarted = job.progress !== null;
    return {
      ...job,
      cancelRequested: true,
      ...(!hasStarted && { status: 'cancelled', finished: new Date().toISOString() }),
    };
  });
}

/** Starts a job's next try. What is done stays done; `request` replaces the stored one. */
export async function restartJob(store: Store, before: StoredJob, request?: unknown): Promise<StoredJob> {
  const attempt = before.attempt + 1;
  if (request !== undefined) await writeJson(store, JOB_KEYS.request(before.id), request);
  await store.put(ticketKey({ ...before, attempt }), '');
  return changeJob(store, before.id, (job) => {
    if (job.attempt !== before.attempt) return job;
    const { questions: _, interpretations: __, ...rest } = job;
    return { ...rest, attempt, status: 'queued', finished: null, cancelRequested: false, error: null };
  });
}

export async function retryJob(store: Store, id: string): Promise<StoredJob> {
  const job = await readJob(store, id);
  if (['partial', 'failed', 'cancelled'].includes(job.status) || job.cancelRequested) return restartJob(store, job);
  throw new GistreeError(
    'conflict',
    `Job ${id} is ${job.status}; only a partial, failed or cancelled job can be retried`,
  );
}

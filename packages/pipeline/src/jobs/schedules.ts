import { GistreeError, messageOf, type Store } from '@gistree/core';
import { CronExpressionParser } from 'cron-parser';
import pMap from 'p-map';
import { z } from 'zod';
import { listKeys, readJson, readVersioned, updateJson, writeJson } from '../store/json.ts';
import { sessionOfKey } from '../store/keys.ts';
import type { StoredJob } from './job.ts';
import { acceptJob, findJob, newJobId } from './jobs.ts';
import { JOB_KEYS } from './keys.ts';
import { isUnderWay, type Schedule, type scheduleOrderSchema, scheduleSchema } from './public.ts';

/** `isAccepted` is false between claiming a run and storing its job. */
const storedSchema = scheduleSchema.extend({ isAccepted: z.boolean(), roots: z.array(z.string()) });

/** A deleted schedule is stored as null, so that a server which is just firing it cannot write it back. */
const orDeletedSchema = storedSchema.nullable();

type StoredSchedule = z.infer<typeof storedSchema>;

function nextRunOf({ cron, timezone }: Pick<Schedule, 'cron' | 'timezone'>, after: Date): string {
  try {
    if (!/^@\w+$|^(\S+\s+){4,5}\S+$/.test(cron.trim())) throw new Error('it needs five fields, as in "0 2 * * *"');
    return CronExpressionParser.parse(cron, { tz: timezone, currentDate: after, hashSeed: cron })
      .next()
      .toDate()
      .toISOString();
  } catch (error) {
    throw new GistreeError('usage', `The cron line "${cron}" is not valid: ${messageOf(error)}`);
  }
}

/** Saving the same times again keeps the run that is due, so that a deployment script cannot lose a night. */
export function saveSchedule(
  store: Store,
  name: string,
  order: z.infer<typeof scheduleOrderSchema>,
  roots: string[],
): Promise<Schedule> {
  const nextRun = nextRunOf(order, new Date());
  return updateJson(store, JOB_KEYS.schedule(name), orDeletedSchema, (before) => ({
    ...{ lastRun: null, lastSuccess: null, newFailures: 0, isAccepted: true, ...before, name, ...order, roots },
    webhook: order.webhook,
    digest: order.digest,
    nextRun: before?.cron === order.cron && before.timezone === order.timezone ? before.nextRun : nextRun,
  }));
}

const noSuchSchedule = (name: string): GistreeError => new GistreeError('not_found', `There is no schedule ${name}`);

async function findSchedule(store: Store, name: string): Promise<Schedule | null> {
  const schedule = await readJson(store, JOB_KEYS.schedule(name), orDeletedSchema);
  return schedule && withLastJob(schedule, schedule.lastRun && (await findJob(store, schedule.lastRun.jobId)));
}

export async function readSchedule(store: Store, name: string): Promise<Schedule> {
  const schedule = await findSchedule(store, name);
  if (!schedule) throw noSuchSchedule(name);
  return schedule;
}

/** It does not parse the schedule, so that a damaged one can be deleted. */
export async function deleteSchedule(store: Store, name: string): Promise<void> {
  const found = await store.get(JOB_KEYS.schedule(name));
  if (!found || found.bytes.toString() === 'null') throw noSuchSchedule(name);
  await writeJson(store, JOB_KEYS.schedule(name), null);
}

export async function listSchedules(store: Store): Promise<Schedule[]> {
  const names = (await listKeys(store, JOB_KEYS.schedules)).map(sessionOfKey).sort();
  const schedules = await pMap(names, (name) => findSchedule(store, name), { concurrency: 8 });
  return schedules.filter((schedule) => schedule !== null);
}

function withLastJob(schedule: StoredSchedule, job: StoredJob | null): StoredSchedule {
  if (!job || !schedule.lastRun) return schedule;
  const lastRun = { ...schedule.lastRun, status: job.status };
  if (isUnderWay(job)) return { ...schedule, lastRun };
  const gotThrough = !job.error && !job.cancelRequested && job.counts.pending === 0;
  return {
    ...schedule,
    lastRun,
    newFailures: job.newFailures,
    lastSuccess: gotThrough ? job.finished : schedule.lastSuccess,
  };
}

/** The schedule's next state: with its last job's result and, if a run is due and none is under way, with that run claimed. */
async function nextState(store: Store, before: StoredSchedule, now: Date): Promise<StoredSchedule> {
  const { name, source, options, webhook, digest, roots, lastRun } = before;
  if (lastRun && !before.isAccepted) {
    await acceptJob(store, {
      id: lastRun.jobId,
      kind: 'meetings',
      source,
      options,
      webhook,
      digest,
      schedule: name,
      request: { roots },
    });
    return { ...before, isAccepted: true };
  }
  const job = lastRun && (await findJob(store, lastRun.jobId));
  const schedule = withLastJob(before, job);
  const due = new Date(schedule.nextRun);
  if (due > now || (job && isUnderWay(job))) return schedule;
  // Counted from the run itself where possible, so that an hour that the clocks repeat does not give it twice.
  const following = nextRunOf(schedule, due);
  return {
    ...schedule,
    nextRun: new Date(following) > now ? following : nextRunOf(schedule, now),
    lastRun: { jobId: newJobId(now.getTime(), name), at: now.toISOString(), status: 'queued' },
    isAccepted: false,
  };
}

async function fireSchedule(store: Store, key: string, now: Date): Promise<void> {
  for (let isClaimed = true; isClaimed; ) {
    const current = await readVersioned(store, key, orDeletedSchema);
    if (!current?.value) break;
    const next = await nextState(store, current.value, now);
    const body = JSON.stringify(next);
    isClaimed =
      body !== JSON.stringify(current.value) && !!(await store.putIf(key, body, current.version)) && !next.isAccepted;
  }
}

/**
 * Starts every run that is due. A run is claimed by a conditional put, so it starts once however many servers do this;
 * and however many times were missed, they are made up by one run. One schedule's failure stops no other.
 */
export async function fireSchedules(store: Store, now: Date): Promise<void> {
  const errors: unknown[] = [];
  for (const key of await listKeys(store, JOB_KEYS.schedules)) {
    await fireSchedule(store, key, now).catch((error) => errors.push(error));
  }
  if (errors.length) throw errors[0];
}

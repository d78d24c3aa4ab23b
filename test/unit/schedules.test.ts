import {
  acceptJob,
  changeJob,
  deleteSchedule,
  ended,
  expireJobs,
  fireSchedules,
  JOB_KEYS,
  jobIdForKey,
  listJobs,
  listSchedules,
  newJobId,
  readJob,
  readSchedule,
  saveSchedule,
} from '@gistree/pipeline/jobs';
import { openStore } from '@gistree/storage';
import { expect, onTestFinished, test, vi } from 'vitest';
import { filesIn, scratch } from '../support/cli.ts';
import { open } from '../support/library.ts';

async function scheduleAt(now: string, cron = '0 2 * * *', timezone = 'Europe/Sofia') {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(now) });
  onTestFinished(() => void vi.useRealTimers());
  const store = await openStore(scratch());
  const save = () => saveSchedule(store, 'nightly', { cron, timezone, source: '/raw', options: {} }, []);
  await save();
  const jobs = async () => (await listJobs(store, 100)).jobs;
  return {
    store,
    save,
    read: () => readSchedule(store, 'nightly'),
    finish: async (facts = {}) => changeJob(store, (await jobs())[0].id, (job) => ended({ ...job, ...facts })),
    /** Three servers look at once. Gives how many runs there have been. */
    async at(time: string) {
      vi.setSystemTime(new Date(time));
      await Promise.all([0, 1, 2].map((skew) => fireSchedules(store, new Date(Date.now() + skew))));
      return (await jobs()).length;
    },
  };
}

test('a run starts once at its time in its zone, however many servers look', async () => {
  const { at, read } = await scheduleAt('2025-07-01T12:00:00Z');
  expect([
    await at('2025-07-01T22:59:59Z'),
    await at('2025-07-01T23:00:01Z'),
    await at('2025-07-01T23:00:06Z'),
  ]).toEqual([0, 1, 1]);
  expect(await read()).toMatchObject({
    nextRun: '2025-07-02T23:00:00.000Z',
    lastRun: { status: 'queued' },
    lastSuccess: null,
  });
});

test('a run never overlaps the one before, and follows when that ends', async () => {
  const { at, finish, read } = await scheduleAt('2025-07-01T12:00:00Z');
  expect([await at('2025-07-01T23:00:01Z'), await at('2025-07-02T23:30:00Z')]).toEqual([1, 1]);
  await finish({ newFailures: 2 });
  expect(await at('2025-07-02T23:40:00Z')).toBe(2);
  expect(await read()).toMatchObject({ lastSuccess: '2025-07-02T23:30:00.000Z', newFailures: 2 });
  await finish({ error: { code: 'not_found', message: 'gone' } });
  expect(await read()).toMatchObject({ lastSuccess: '2025-07-02T23:30:00.000Z', lastRun: { status: 'failed' } });
});

test('missed nights are made up once, even if the schedule is saved again first', async () => {
  const { at, finish, save } = await scheduleAt('2025-07-01T12:00:00Z');
  vi.setSystemTime(new Date('2025-07-05T09:00:00Z'));
  await save();
  expect(await at('2025-07-05T09:00:01Z')).toBe(1);
  await finish();
  expect(await at('2025-07-05T09:10:00Z')).toBe(1);
});

test('an hour that the clocks repeat gives one run', async () => {
  const { at, finish } = await scheduleAt('2025-11-01T12:00:00Z', '30 1 * * *', 'America/New_York');
  expect(await at('2025-11-02T05:30:02Z')).toBe(1);
  await finish();
  expect([await at('2025-11-02T06:30:02Z'), await at('2025-11-03T06:30:02Z')]).toEqual([1, 2]);
});

test('a damaged schedule or job holds up no run, and the schedule can be deleted', async () => {
  const { at, store, read } = await scheduleAt('2025-07-01T12:00:00Z');
  await store.put(JOB_KEYS.schedule('damaged'), '');
  await expect(fireSchedules(store, new Date('2025-07-01T23:00:01Z'))).rejects.toThrow('damaged.json');
  const { jobId } = (await read()).lastRun;
  await store.put(JOB_KEYS.job(jobId), '');
  await expect(readJob(store, jobId)).rejects.toThrow('is damaged: submit');
  await deleteSchedule(store, 'damaged');
  expect(await at('2025-07-02T23:00:01Z')).toBe(1);
});

test('a schedule that is deleted during a listing is left out', async () => {
  const { store } = await scheduleAt('2025-07-01T12:00:00Z');
  vi.spyOn(store, 'get').mockResolvedValue(null);
  expect(await listSchedules(store)).toEqual([]);
});

test('of two uploads with one id, the job keeps the one that its stored request names', async () => {
  const store = await openStore(scratch());
  const id = newJobId();
  await store.put(JOB_KEYS.request(id), JSON.stringify({ uploadId: 'first' }));
  const job = await acceptJob(store, {
    id,
    kind: 'meetings',
    options: {},
    uploadId: 'second',
    request: { uploadId: 'second' },
  });
  expect(job.uploadId).toBe('first');
});

test('finished jobs, their uploads and idempotency keys expire, and a job under way does not', async () => {
  const folder = scratch();
  const archive = await open(folder);
  await archive.prepare();
  const { store } = archive;
  const [old, waiting] = await Promise.all(
    ['old', 'waiting'].map((uploadId) => acceptJob(store, { kind: 'meetings', options: {}, uploadId })),
  );
  for (const uploadId of ['old', 'waiting', 'orphan']) await store.put(`${JOB_KEYS.upload(uploadId)}0`, 'speech');
  await changeJob(store, old.id, ended);
  await jobIdForKey(store, 'key', 'request');
  const before = filesIn(folder);
  await expireJobs(store, 30, Date.now() + 29 * 86_400_000);
  expect(filesIn(folder)).toEqual(before);
  await expireJobs(store, 30, Date.now() + 31 * 86_400_000);
  expect(filesIn(folder).map((path) => path.slice('.gistree/'.length))).toEqual([
    'archive.json',
    `jobs/${waiting.id}.json`,
    `tickets/${waiting.id}.1.meetings`,
    'uploads/waiting/0',
  ]);
});

import { posix } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openArchive } from '@gistree/pipeline';
import { verify } from '@gistree/pipeline/verify';
import { openStore } from '@gistree/storage';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { inventFile, inventMeeting } from '../../bench/meetings.ts';
import { comparable, scratch, snapshot, start, until } from '../support/cli.ts';
import { open, useEnvironment } from '../support/library.ts';
import { allStagesBut, formOf, type Process, startServer, startWorker } from '../support/service.ts';
import { freePort, type MinioServer, type RedisServer, startMinio, startRedis } from '../support/services.ts';
import { contentsOf, putAll } from '../support/stores.ts';

const MEETINGS = 9;
const filesFrom = (first: number) => Array.from({ length: MEETINGS }, (_, index) => inventFile(first + index, 700));
const FILES = filesFrom(0);

let [redis, minio]: [RedisServer?, MinioServer?] = [];
let [source, env] = ['', {}];

beforeAll(async () => {
  [redis, minio] = await Promise.all([startRedis(), startMinio()]);
  useEnvironment(minio.env);
  // Few files in the queue at once, so that every drill hits the middle of its batch.
  env = { ...minio.env, REDIS_URL: redis.url, GISTREE_FEED: '4', GISTREE_SOURCE_ROOTS: 's3://test' };
  source = await putAll(minio.newLocation(), FILES);
});
beforeEach(() => useEnvironment(minio.env));
afterAll(() => Promise.all([redis.remove(), minio.remove()]));

/** Reads the archive all through a drill, and notes any index that lacks a file or is written twice. */
async function watch(out: string) {
  const store = await openStore(out);
  const [written, faults] = [new Map<string, number>(), []];
  let isWatching = true;
  async function look() {
    for await (const { key, modified } of store.list('packets/')) {
      if (!key.endsWith('/00-index.md') || written.get(key) === modified) continue;
      if (written.has(key)) faults.push(`${key} was written twice`);
      for (const [, path] of String((await store.get(key))?.bytes).matchAll(/\]\((\S+)\)/g)) {
        if (!(await store.has(posix.join(key, '..', path)))) faults.push(`${key} is there without ${path}`);
      }
      written.set(key, modified);
    }
  }
  const watching = (async () => {
    while (isWatching) await Promise.all([look().catch(() => {}), setTimeout(100)]);
  })();
  const stop = async () => {
    isWatching = false;
    await watching;
  };
  onTestFinished(stop);
  return {
    seen: (meetings: number) => until(`meeting ${meetings}`, () => written.size >= meetings),
    async expectWhole(meetings = MEETINGS) {
      await stop();
      await look();
      expect([written.size, faults]).toEqual([meetings, []]);
      expect(await verify(out)).toMatchObject({ checked: meetings, faults: [] });
    },
  };
}

/** A server and workers, each with its flags. */
async function setUp(server: string[], ...workers: string[][]) {
  const out = minio.newLocation();
  const api = await startServer(out, server, { env });
  const addWorker = (...flags: string[]) => startWorker(out, flags, { env });
  return {
    ...{ out, api, addWorker },
    workers: await Promise.all(workers.map((flags) => addWorker(...flags))),
    reader: await watch(out),
    submit: async (from = source) => (await api.call('/v1/jobs', { body: { source: from } })).json.id,
  };
}

const allCompleted = { status: 'completed', counts: { completed: MEETINGS, total: MEETINGS } };

/** Freezes a worker to look, so that it surely holds a job of the stage when it dies. */
async function killAt(stage: string, worker: Process, out: string) {
  const active = async () => redis.call('llen', `gistree-${(await archive).id}:${stage}:active`);
  const archive = openArchive(out).then((opened) => opened.describe());
  await until(
    `a job at ${stage}`,
    async () => {
      if (!(await active())) return false;
      worker.child.kill('SIGSTOP');
      return (await active()) || !worker.child.kill('SIGCONT');
    },
    1,
  );
  await worker.kill();
}

test('a worker is killed at each of a file’s stages in turn', async () => {
  const { out, api, reader, submit, addWorker } = await setUp(['--stages', 'index']);
  const id = await submit();
  // Each worker goes one stage further than the last, and has to take up what that one held.
  const stages: string[] = [];
  for (const stage of ['chunk', 'summarize', 'combine', 'assemble']) {
    stages.push(stage);
    await killAt(stage, await addWorker('--stages', stages.join()), out);
  }
  await addWorker();
  expect(await api.ending(id)).toMatchObject(allCompleted);
  await reader.expectWhole();
});

test('the worker that runs the batch is killed', async () => {
  const { out, api, workers, reader, submit, addWorker } = await setUp(allStagesBut('index'), ['--stages', 'index']);
  const [id] = await Promise.all([submit(), killAt('index', workers[0], out)]);
  await addWorker('--stages', 'index');
  expect(await api.ending(id)).toMatchObject(allCompleted);
  await reader.expectWhole();
});

test('the API is killed just after a 202, with Redis away; a waiting client rides it out', async () => {
  const [out, port] = [minio.newLocation(), String(await freePort())];
  const first = await startServer(out, ['--no-worker', '--port', port], { env });
  const reader = await watch(out);
  await redis.stop();
  const { status, json } = await first.call('/v1/jobs', { body: formOf(Object.fromEntries(FILES)) });
  expect([status, (await first.call('/readyz')).status]).toEqual([202, 503]);
  const client = start(['status', json.id, '--wait', '--json'], { env: { GISTREE_URL: first.url } });
  await until('the client to wait', () => client.stderr().includes('Waiting'));
  await first.kill();
  await redis.start();
  await startServer(out, ['--port', port], { env });
  expect(await client.ended).toMatchObject({ status: 0, json: allCompleted });
  await reader.expectWhole();
});

test('one fleet rides out a disturbance in the middle of each of its batches', async () => {
  const pause = (server: RedisServer | MinioServer, milliseconds: number) =>
    server
      .stop()
      .then(() => setTimeout(milliseconds))
      .then(server.start);
  const disturbances = {
    'Redis is restarted': () => pause(redis, 1000),
    'Redis is emptied': () => redis.call('flushall'),
    'MinIO is stopped for a while': () => pause(minio, 3000),
  };
  const { api, reader, submit } = await setUp([], []);
  let archived = 0;
  for (const [name, disturb] of Object.entries(disturbances)) {
    const id = await submit(await putAll(minio.newLocation(), filesFrom(archived)));
    await reader.seen(archived + 1);
    await disturb();
    expect(await api.ending(id), name).toMatchObject(allCompleted);
    archived += MEETINGS;
    await reader.seen(archived);
  }
  await reader.expectWhole(archived);
});

test('the embedded server is killed, and the next one ends with the archive that run gives', async () => {
  const [out, byRun, embedded] = [minio.newLocation(), scratch(), { env: { ...env, REDIS_URL: undefined } }];
  const first = await startServer(out, [], embedded);
  const reader = await watch(out);
  const { json } = await first.call('/v1/jobs', { body: { source } });
  await reader.seen(1);
  await first.kill();
  expect(await (await startServer(out, [], embedded)).ending(json.id)).toMatchObject(allCompleted);
  await reader.expectWhole();
  await (await open(byRun)).run(source);
  expect(comparable(await contentsOf(out))).toEqual(snapshot(byRun));
});

test('one batch is submitted twice at once', async () => {
  const { api, reader, submit } = await setUp([], []);
  const jobs = await Promise.all([submit(), submit()].map(async (id) => api.ending(await id)));
  expect(jobs.map(({ status }) => status)).toEqual(['completed', 'completed']);
  expect(jobs[0].counts.completed + jobs[1].counts.completed).toBe(MEETINGS);
  await reader.expectWhole();
});

test('sources with one name and date meet on two workers, beside a corrupt file', async () => {
  const twins = FILES.map(([, text], index): [string, string] => [`${index}/2024-05-05 sync.txt`, text]);
  const { api, reader, submit } = await setUp(['--concurrency', '2'], ['--concurrency', '2']);
  const job = await api.ending(
    await submit(await putAll(minio.newLocation(), [...twins, ['broken.docx', 'PK\u0003\u0004 cut off']])),
  );
  expect(job).toMatchObject({ status: 'partial', counts: { completed: MEETINGS, failed: 1 } });
  expect(job.failures[0].error.message).toContain('broken.docx');
  await reader.expectWhole();
});

test('a batch is cancelled, and then retried', async () => {
  const { out, api, reader, submit, addWorker } = await setUp(allStagesBut('assemble'));
  const id = await submit();
  // With no worker to assemble, the first files wait there, and the rest are never fed.
  await until('files to assemble', async () => (await api.call(`/v1/jobs/${id}`)).json.stages.assemble === 4);
  expect((await api.call(`/v1/jobs/${id}/cancel`, { method: 'POST' })).json.cancelRequested).toBe(true);
  await addWorker('--stages', 'assemble');
  expect(await api.ending(id)).toMatchObject({ status: 'cancelled', counts: { pending: MEETINGS, total: MEETINGS } });
  expect((await api.call(`/v1/jobs/${id}/items?status=pending`)).json.items).toHaveLength(MEETINGS);
  expect(await verify(out)).toMatchObject({ checked: 0, faults: [] });
  expect(await api.finish(`/v1/jobs/${id}/retry`, {})).toMatchObject(allCompleted);
  await reader.expectWhole();
});

test('SIGTERM drains a worker, and a long meeting has a job for each window', async () => {
  const { out, api, workers, reader, submit, addWorker } = await setUp(['--no-worker'], ['--stages', 'chunk,index']);
  const id = await submit(await putAll(minio.newLocation(), [['2024-01-01 long.txt', inventMeeting(1, 60_000)]]));
  const waiting = `gistree-${(await (await openArchive(out)).describe()).id}:summarize:wait`;
  await until('several windows', async () => (await redis.call('llen', waiting)) > 1);
  expect(await workers[0].kill('SIGTERM')).toMatchObject({ status: 0 });
  await addWorker();
  expect((await api.ending(id)).status).toBe('completed');
  await reader.expectWhole(1);
});

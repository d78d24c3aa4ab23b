import { posix } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { JOB_KEYS } from '@gistree/pipeline/jobs';
import { verify } from '@gistree/pipeline/verify';
import { openStore } from '@gistree/storage';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { inventFile } from '../../bench/meetings.ts';
import { comparable, scratch, snapshot, start, until } from '../support/cli.ts';
import { type Fleet, type Role, startFleet } from '../support/fleet.ts';
import { open, useEnvironment } from '../support/library.ts';
import { type StoreProxy, startProxy } from '../support/proxy.ts';
import { formOf, type Process, startServer, startWorker } from '../support/service.ts';
import { type MinioServer, type RedisServer, startMinio, startRedis } from '../support/services.ts';
import { contentsOf, putAll } from '../support/stores.ts';

const MEETINGS = 3;
const FILES = Array.from({ length: MEETINGS }, (_, index) => inventFile(index, 100));
const allCompleted = { status: 'completed', counts: { completed: MEETINGS, total: MEETINGS } };

let [redis, minio, proxy, fleet]: [RedisServer?, MinioServer?, StoreProxy?, Fleet?] = [];
let [source, env, queues] = ['', {}, ''];
/** Sees every request that a worker makes of the store, and may hold it, so that a fault strikes at an exact point. */
let onRequest: Parameters<typeof startProxy>[1];

beforeAll(async () => {
  [redis, minio] = await Promise.all([startRedis(), startMinio()]);
  proxy = await startProxy(minio.port, (line) => onRequest?.(line));
  useEnvironment(minio.env);
  // Fewer files in the queue than in a batch, so that every drill hits the middle of it, and one for each worker.
  const settings = { GISTREE_FEED: '2', GISTREE_CONCURRENCY: '1', GISTREE_SOURCE_ROOTS: 's3://test' };
  env = { ...minio.env, ...settings, AWS_ENDPOINT_URL: proxy.url, REDIS_URL: redis.url };
  [source, fleet] = await Promise.all([putAll(minio.newLocation(), FILES), startFleet(minio.newLocation(), env)]);
  queues = `gistree-${JSON.parse(String((await fleet.store.get('.gistree/archive.json')).bytes)).id}`;
});
beforeEach(() => {
  useEnvironment(minio.env);
  onRequest = undefined;
});
afterAll(async () => {
  await fleet.end();
  proxy.close();
  await Promise.all([redis.remove(), minio.remove()]);
});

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
    while (isWatching) await Promise.all([look().catch(() => {}), setTimeout(400)]);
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

/** An empty archive with these workers. Drills that need the same ones follow each other, and so share them. */
async function setUp(...roles: Role[]) {
  const workers = await fleet.staff(...roles);
  await fleet.empty();
  const submit = (from = source) => fleet.submit({ source: from });
  return { api: fleet.api, workers, submit, reader: await watch(fleet.out) };
}

/** Holds the first request that matches, and any like it, until `strike` has ended. They then go on, or meet `mishap`. */
function strikeAt(pattern: RegExp, strike: () => Promise<unknown>, mishap?: 'drop'): Promise<unknown> {
  return new Promise((resolve) => {
    let striking: Promise<unknown> | undefined;
    onRequest = async (line) => {
      if (!pattern.test(line)) return;
      striking ??= strike().finally(() => {
        onRequest = undefined;
      });
      resolve(striking);
      await striking.catch(() => {});
      return mishap;
    };
  });
}

const IN_A_PACKET = /^PUT .*\/01-summary\.md/;

/** Starts a worker, and kills it as it makes this request. */
async function killAt(pattern: RegExp, stages: string): Promise<void> {
  const starting: Promise<Process> = fleet.add({ stages });
  await Promise.all([starting, strikeAt(pattern, async () => (await starting).kill(), 'drop')]);
  // Its locks run out now, which saves waiting for them.
  for (const stage of stages.split(','))
    for (const lock of (await redis.call('keys', `${queues}:${stage}:*:lock`)) as string[])
      await redis.call('del', lock);
}

test('a meeting that kills six workers fails, and the job ends', async () => {
  const { api, submit } = await setUp({ stages: 'index' });
  const id = await submit(`${source}/${FILES[0][0]}`);
  // A worker that has taken the file's job first looks up which file it is.
  for (let deaths = 0; deaths < 6; deaths++) await killAt(/^GET .*\/inputs-0\.json/, 'chunk');
  await fleet.add({ stages: 'chunk' });
  const job = await api.ending(id);
  expect(job).toMatchObject({ status: 'failed', counts: { failed: 1, total: 1 } });
  expect(job.failures[0].error.message).toContain('its workers kept dying');
});

test('a worker is killed at each stage in turn, the batch’s own included', async () => {
  const { api, reader, submit } = await setUp();
  const id = await submit();
  const lastWrites = {
    index: /^PUT .*\/inputs-0\.json/,
    chunk: /^PUT .*-task\.json/,
    summarize: /^PUT .*\/work\/.*-0\.json/,
    combine: /^PUT .*-analysis\.json/,
    assemble: /^PUT .*\/00-index\.md/,
  };
  // Each worker goes one stage further than the last, and has to take up what that one held.
  for (const [index, pattern] of Object.values(lastWrites).entries())
    await killAt(
      pattern,
      Object.keys(lastWrites)
        .slice(0, index + 1)
        .join(),
    );
  await fleet.add();
  expect(await api.ending(id)).toMatchObject(allCompleted);
  await reader.expectWhole();
});

async function pause(server: RedisServer | MinioServer, meanwhile: () => Promise<unknown>): Promise<void> {
  await server.stop();
  await meanwhile().finally(server.start);
}

test.each([
  ['Redis is restarted', () => pause(redis, () => setTimeout(500))],
  ['Redis is emptied', () => redis.call('flushall')],
  [
    'MinIO is stopped for a while',
    () =>
      pause(minio, async () => {
        expect((await fleet.api.call('/v1/jobs')).status).toBe(503);
        await setTimeout(1500);
      }),
  ],
])('%s in the middle of a batch', async (_, disturb) => {
  const { api, reader, submit } = await setUp({}, {});
  const [id] = await Promise.all([submit(), strikeAt(IN_A_PACKET, disturb, 'drop')]);
  expect(await api.ending(id)).toMatchObject(allCompleted);
  await reader.expectWhole();
});

test('the API is killed just after a 202, with Redis away; a waiting client rides it out', async () => {
  const { api, reader } = await setUp({}, {});
  await redis.stop();
  const { status, json } = await api.call('/v1/jobs', { body: formOf(Object.fromEntries(FILES)) });
  expect([status, (await api.call('/readyz')).status]).toEqual([202, 503]);
  const client = start(['status', json.id, '--wait', '--json'], { env: { GISTREE_URL: api.url } });
  await until('the client to wait', () => client.stderr().includes('Waiting'));
  await api.kill();
  await redis.start();
  await fleet.restartServer();
  expect(await client.ended).toMatchObject({ status: 0, json: allCompleted });
  await reader.expectWhole();
});

test('one batch is submitted twice at once', async () => {
  const { api, reader, submit } = await setUp({}, {});
  const jobs = await Promise.all([submit(), submit()].map(async (id) => api.ending(await id)));
  expect(jobs.map(({ status }) => status)).toEqual(['completed', 'completed']);
  expect(jobs[0].counts.completed + jobs[1].counts.completed).toBe(MEETINGS);
  await reader.expectWhole();
});

test('the store refuses to write: the batch stops with the cause, and a retry ends it', async () => {
  const { api, reader, submit } = await setUp({}, {});
  onRequest = (line) => IN_A_PACKET.test(line) && [507, 'XMinioStorageFull'];
  const job = await api.ending(await submit());
  const error = { code: 'store_failed', message: expect.stringMatching(/Cannot write .*01-summary.*StorageFull/) };
  expect(job).toMatchObject({ status: 'failed', counts: { pending: MEETINGS }, error });
  onRequest = undefined;
  expect(await api.finish(`/v1/jobs/${job.id}/retry`, {})).toMatchObject(allCompleted);
  await reader.expectWhole();
});

test('a damaged schedule is named in the log, and the others run', async () => {
  const { api } = await setUp({}, {});
  await fleet.store.put(JOB_KEYS.schedule('damaged'), '');
  const body = { cron: '* * * * * *', source: `${source}/${FILES[0][0]}` };
  await api.call('/v1/schedules/sound', { method: 'PUT', body });
  await until('a run', async () => (await api.call('/v1/schedules/sound')).json.lastSuccess, 100);
  expect([api.stderr(), (await api.call('/v1/schedules')).json.detail]).toEqual(
    Array(2).fill(expect.stringContaining('damaged.json')),
  );
  for (const name of ['sound', 'damaged']) await api.call(`/v1/schedules/${name}`, { method: 'DELETE' });
  expect((await api.call('/v1/schedules')).json.items).toEqual([]);
  for (const { id } of (await api.call('/v1/jobs')).json.items) await api.ending(id);
});

test('sources with one name and date meet on two workers, beside a corrupt file', async () => {
  const twins = FILES.map(([, text], index): [string, string] => [`${index}/2024-05-05 sync.txt`, text]);
  const { api, reader, submit } = await setUp({}, {});
  const job = await api.ending(
    await submit(await putAll(minio.newLocation(), [...twins, ['broken.docx', 'PK\u0003\u0004 cut off']])),
  );
  expect(job).toMatchObject({ status: 'partial', counts: { completed: MEETINGS, failed: 1 } });
  expect(job.failures[0].error.message).toContain('broken.docx');
  await reader.expectWhole();
});

const ALL_BUT_ASSEMBLE = { stages: 'index,chunk,summarize,combine', env: { GISTREE_ATTEMPTS: '2' } };

test('a job waits for a worker of its archive and its stage; it is cancelled there, and then retried', async () => {
  const { api, reader, submit } = await setUp();
  const id = await submit();
  await startWorker(minio.newLocation(), [], { env });
  expect((await api.call(`/v1/jobs/${id}`)).json.status).toBe('queued');
  await fleet.add(ALL_BUT_ASSEMBLE);
  // The first files wait there, and the rest are never fed.
  await fleet.reaches(id, 'files to assemble', ({ stages }) => stages.assemble === 2);
  expect((await api.call(`/v1/jobs/${id}/cancel`, { method: 'POST' })).json.cancelRequested).toBe(true);
  await fleet.add({ stages: 'assemble' });
  expect(await api.ending(id)).toMatchObject({ status: 'cancelled', counts: { pending: MEETINGS, total: MEETINGS } });
  expect((await api.call(`/v1/jobs/${id}/items?status=pending`)).json.items).toHaveLength(MEETINGS);
  expect(await verify(fleet.out)).toMatchObject({ checked: 0, faults: [] });
  expect(await api.finish(`/v1/jobs/${id}/retry`, {})).toMatchObject(allCompleted);
  await reader.expectWhole();
});

test('the store is away for longer than a step is tried: its file is left pending for a retry', async () => {
  const { api, reader, submit } = await setUp(ALL_BUT_ASSEMBLE, { stages: 'assemble' });
  const failed = async () => Number(await redis.call('zcard', `${queues}:assemble:failed`));
  const [before, id] = [await failed(), await submit()];
  let isAway = false;
  onRequest = (line) => {
    isAway ||= IN_A_PACKET.test(line);
    return isAway && 'drop';
  };
  await until('a step to be given up', async () => (await failed()) > before, 100);
  onRequest = undefined;
  const { status, counts } = await api.ending(id);
  expect([status, counts.pending > 0, counts.failed]).toEqual(['partial', true, 0]);
  expect(await api.finish(`/v1/jobs/${id}/retry`, {})).toMatchObject(allCompleted);
  await reader.expectWhole();
});

test('SIGTERM lets a worker end the step in hand', async () => {
  const { workers, reader, submit } = await setUp(ALL_BUT_ASSEMBLE, { stages: 'assemble' });
  const { child, stderr, ended } = workers[1];
  function drain() {
    child.kill('SIGTERM');
    return until('the worker to drain', () => stderr().includes('stopping'));
  }
  const [id] = await Promise.all([submit(`${source}/${FILES[0][0]}`), strikeAt(IN_A_PACKET, drain)]);
  expect(await ended).toMatchObject({ status: 0 });
  // No other worker assembles.
  expect((await fleet.api.ending(id)).status).toBe('completed');
  await reader.expectWhole(1);
});

test('the embedded server is killed, and the next one ends with the archive that run gives', async () => {
  await fleet.staff();
  const [out, byRun, embedded] = [minio.newLocation(), scratch(), { env: { ...env, REDIS_URL: undefined } }];
  const first = await startServer(out, [], embedded);
  const reader = await watch(out);
  const [{ json }] = await Promise.all([
    first.call('/v1/jobs', { body: { source } }),
    strikeAt(/^PUT .*team-2.*\/01-summary\.md/, first.kill, 'drop'),
  ]);
  expect(await (await startServer(out, [], embedded)).ending(json.id)).toMatchObject(allCompleted);
  await reader.expectWhole();
  await (await open(byRun)).run(source);
  expect(comparable(await contentsOf(out))).toEqual(snapshot(byRun));
});

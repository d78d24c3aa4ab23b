// The ways in which a job could lose a meeting, or bring one back, that take a real queue and real workers.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inventFile } from '../../bench/meetings.ts';
import { filesIn, scratch, tripwire, until, writeFiles } from '../support/cli.ts';
import { type Fleet, type Role, startFleet } from '../support/fleet.ts';
import { open } from '../support/library.ts';
import { type RedisServer, startRedis } from '../support/services.ts';

const out = mkdtempSync(join(tmpdir(), 'gistree-'));
let [redis, fleet]: [RedisServer?, Fleet?] = [];

beforeAll(async () => {
  redis = await startRedis();
  fleet = await startFleet(out, { REDIS_URL: redis.url, GISTREE_SOURCE_ROOTS: tmpdir(), GISTREE_FEED: '10' });
});
afterAll(async () => {
  await fleet.end();
  await redis.remove();
  rmSync(out, { recursive: true });
});

const [READER, SUMMARIZER, ASSEMBLER] = ['index,chunk,combine', 'summarize', 'assemble'].map((stages) => ({ stages }));

/** An empty archive with these workers, and a folder of meetings. */
async function setUp(meetings: number, ...roles: Role[]) {
  const files = Array.from({ length: meetings }, (_, index) => inventFile(index, 100));
  const source = scratch(Object.fromEntries(files));
  const workers = await fleet.staff(...roles);
  await fleet.empty();
  const archive = await open(out);
  return {
    workers,
    run: (options?) => archive.run(source, options),
    submit: () => fleet.submit({ source }),
    addToAll: (speech: string) =>
      writeFiles(source, Object.fromEntries(files.map(([name, text]) => [name, `${text}\nAda Brook: ${speech}\n`]))),
    expectSound: async (checked: number) => expect(await archive.verify()).toMatchObject({ checked, faults: [] }),
  };
}

test('a worker that is stopped in a write for longer than its lease spoils nothing when it continues', async () => {
  const stalling = { ...ASSEMBLER, env: tripwire('SIGSTOP', /packets/, 2) };
  const { workers, run, submit, expectSound } = await setUp(4, stalling, READER, SUMMARIZER);
  const [id, { child, kill, stderr }] = [await submit(), workers[0]];
  await until('a write', () => stderr().includes('tripped'));
  await fleet.add(ASSEMBLER);
  expect(await fleet.api.ending(id)).toMatchObject({ status: 'completed', counts: { pending: 0, total: 4 } });

  child.kill('SIGCONT');
  // Draining lets it end every write that it had begun.
  expect((await kill('SIGTERM')).status).toBe(0);
  await expectSound(4);
  expect((await run({ force: true })).counts.completed).toBe(4);
  expect(existsSync(join(out, 'edited'))).toBe(false);
});

test('a meeting that is deleted while many wait for assemble holds up no other, and stays removed', async () => {
  // More than a worker takes at once.
  const { run, submit, addToAll, expectSound } = await setUp(10, READER, SUMMARIZER);
  const { api } = fleet;
  const { sessionId } = (await run()).items[3];
  addToAll('One more thing.');
  const id = await submit();
  await fleet.reaches(id, 'all to wait for assemble', ({ stages }) => stages.assemble === 10);
  expect((await api.call(`/v1/meetings/${sessionId}`, { method: 'DELETE' })).status).toBe(204);
  await fleet.add(ASSEMBLER);
  const allButOne = { status: 'completed', counts: { completed: 9, skipped: 1, pending: 0 } };
  expect(await api.ending(id)).toMatchObject(allButOne);

  addToAll('One more thing. And a last one.');
  expect(await api.ending(await submit())).toMatchObject(allButOne);
  expect(filesIn(out).filter((path) => path.includes(sessionId))).toEqual([]);
  await expectSound(9);
});

const COPY_ALL = "for _, key in ipairs(redis.call('keys', '*')) do redis.call('copy', key, key, 'db', 1) end";

test('Redis comes back from a stale snapshot, whose steps were done and their work deleted', async () => {
  const { workers, submit, expectSound } = await setUp(12, READER, SUMMARIZER);
  const id = await submit();
  await fleet.reaches(id, 'the first files to wait for assemble', ({ stages }) => stages.assemble === 10);
  await redis.call('eval', COPY_ALL, '0');
  await workers[1].kill('SIGTERM');
  await fleet.add(ASSEMBLER);
  await fleet.reaches(
    id,
    'the next to wait',
    ({ counts, stages }) => counts.completed === 10 && stages.summarize === 2,
  );

  await redis.call('swapdb', '0', '1');
  await redis.stop().then(redis.start);
  await fleet.add(SUMMARIZER);
  expect(await fleet.api.ending(id)).toMatchObject({ status: 'completed', counts: { completed: 12, pending: 0 } });
  await expectSound(12);
});

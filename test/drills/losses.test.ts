// The ways in which a job could lose a meeting, or bring one back, that take a real queue and real workers.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inventFile } from '../../bench/meetings.ts';
import { filesIn, until, writeFiles } from '../support/cli.ts';
import { setUp } from '../support/library.ts';
import { allStagesBut, startServer, startWorker } from '../support/service.ts';
import { type RedisServer, startRedis } from '../support/services.ts';

let redis: RedisServer;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.remove());

/** A server that does all but `stage`, over a folder of meetings. */
async function withoutStage(stage: string, meetings: number, variables = {}) {
  const files = Array.from({ length: meetings }, (_, index) => inventFile(index, 200));
  const set = await setUp(Object.fromEntries(files));
  const env = { REDIS_URL: redis.url, ...variables };
  const api = await startServer(set.out, ['--source-root', set.sources, ...allStagesBut(stage)], { env });
  return {
    ...{ ...set, api },
    addWorker: (...flags: string[]) => startWorker(set.out, flags, { env }),
    submit: async () => (await api.call('/v1/jobs', { body: { source: set.sources } })).json.id,
    addToAll: (speech: string) =>
      writeFiles(
        set.sources,
        Object.fromEntries(files.map(([name, text]) => [name, `${text}\nAda Brook: ${speech}\n`])),
      ),
    reaches: (id: string, what: string, isReached) =>
      until(what, async () => isReached((await api.call(`/v1/jobs/${id}`)).json), 100),
  };
}

test('a meeting that is deleted while many wait for assemble holds up no other, and stays removed', async () => {
  const { out, api, run, submit, addWorker, addToAll, reaches, expectSound } = await withoutStage('assemble', 12);
  const { sessionId } = (await run()).items[3];
  addToAll('One more thing.');
  const id = await submit();
  await reaches(id, 'all to wait for assemble', ({ stages }) => stages.assemble === 12);
  expect((await api.call(`/v1/meetings/${sessionId}`, { method: 'DELETE' })).status).toBe(204);
  await addWorker('--stages', 'assemble');
  const allButOne = { status: 'completed', counts: { completed: 11, skipped: 1, pending: 0 } };
  expect(await api.ending(id)).toMatchObject(allButOne);

  addToAll('One more thing. And a last one.');
  expect(await api.ending(await submit())).toMatchObject(allButOne);
  expect(filesIn(out).filter((path) => path.includes(sessionId))).toEqual([]);
  await expectSound();
});

const COPY_ALL = "for _, key in ipairs(redis.call('keys', '*')) do redis.call('copy', key, key, 'db', 1) end";

test('Redis comes back from a stale snapshot, whose steps were done and their work deleted', async () => {
  const set = await withoutStage('assemble,summarize', 8, { GISTREE_FEED: '4' });
  const { api, archive, submit, addWorker, reaches } = set;
  const [id, summarizer] = await Promise.all([submit(), addWorker('--stages', 'summarize')]);
  await reaches(id, 'the first files to wait for assemble', ({ stages }) => stages.assemble === 4);
  await redis.call('eval', COPY_ALL, '0');
  await summarizer.kill('SIGTERM');
  await addWorker('--stages', 'assemble');
  await reaches(id, 'the next files to wait', ({ counts, stages }) => counts.completed === 4 && stages.summarize === 4);

  await redis.call('swapdb', '0', '1');
  await redis.stop().then(redis.start);
  await addWorker('--stages', 'summarize');
  expect(await api.ending(id)).toMatchObject({ status: 'completed', counts: { completed: 8, pending: 0 } });
  expect(await archive.verify()).toMatchObject({ checked: 8, faults: [] });
});

test('a worker that is stopped in a write for longer than its lease spoils nothing when it continues', async () => {
  const { out, api, run, submit, addWorker, expectSound } = await withoutStage('assemble', 8);
  const packets = join(out, 'packets');
  const isWriting = () =>
    existsSync(packets) && readdirSync(packets).some((name) => !existsSync(join(packets, name, '00-index.md')));
  const [id, { child, kill }] = [await submit(), await addWorker('--stages', 'assemble')];
  await until('a write', () => isWriting() && child.kill('SIGSTOP') && (isWriting() || !child.kill('SIGCONT')), 1);
  await addWorker('--stages', 'assemble');
  expect(await api.ending(id)).toMatchObject({ status: 'completed', counts: { pending: 0, total: 8 } });

  child.kill('SIGCONT');
  // Draining lets it end every write that it had begun.
  expect((await kill('SIGTERM')).status).toBe(0);
  await expectSound();
  expect((await run({ force: true })).counts.completed).toBe(8);
  expect(existsSync(join(out, 'edited'))).toBe(false);
});

import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn, gistree, scratch } from '../support/cli.ts';
import { startModel } from '../support/model.ts';
import { freePort, startRedis } from '../support/services.ts';

async function checkup(cwd: string, env = {}, ...flags: string[]) {
  const { status, json } = await gistree(['doctor', '--json', ...flags], { cwd, env });
  return {
    status,
    ...Object.fromEntries(json.checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`])),
  };
}

const like = (pattern: RegExp) => expect.stringMatching(pattern);

test('a laptop with nothing set up is well, and no archive is made', async () => {
  const cwd = scratch();
  expect(await checkup(cwd)).toEqual({
    status: 0,
    configuration: like(/^ok/),
    store: like(/^ok.*is empty/),
    queue: like(/^ok: embedded/),
    model: like(/^ok: not used/),
  });
  expect(filesIn(cwd)).toEqual([]);
});

test('each problem is named, with its remedy', async () => {
  const model = await startModel({ answers: { checkup: () => ({ ready: true }) } });
  const redis = await startRedis();
  onTestFinished(() => Promise.all([model.close(), redis.remove()]));
  await redis.call('config', 'set', 'maxmemory-policy', 'allkeys-lru');
  const cwd = scratch({ 'mine/notes.txt': 'mine' });
  const env = { ...model.env, REDIS_URL: redis.url, GISTREE_STORR: 'x' };
  expect(await checkup(cwd, env, '--engine', 'openai', '--out', join(cwd, 'mine'))).toEqual({
    status: 1,
    configuration: like(/^warning: GISTREE_STORR/),
    store: like(/^problem.*not a gistree archive/),
    queue: like(/^warning.*noeviction/),
    model: like(/^ok: it answered/),
  });
  // Only its name is looked at: the store is a folder.
  const r2 = { AWS_ENDPOINT_URL: 'http://127.0.0.1:1/account.r2.cloudflarestorage.com' };
  const broken = { ...r2, ...model.env, OPENAI_API_KEY: 'wrong', REDIS_URL: `redis://127.0.0.1:${await freePort()}` };
  expect(await checkup(cwd, broken, '--engine', 'openai')).toMatchObject({
    configuration: like(/^warning: R2 takes one write a second/),
    queue: like(/^problem.*Check REDIS_URL/),
    model: like(/^problem.*OPENAI_API_KEY/),
  });
  expect(await checkup(scratch({ 'gistree.config.json': '{ "stoer": 1 }' }))).toEqual({
    status: 1,
    configuration: like(/^problem.*stoer/),
  });
});

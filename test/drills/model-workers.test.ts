import { verify } from '@gistree/pipeline/verify';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { inventFile, inventMeeting } from '../../bench/meetings.ts';
import { until } from '../support/cli.ts';
import { type Fleet, type Role, startFleet } from '../support/fleet.ts';
import { useEnvironment } from '../support/library.ts';
import { type Call, FAULTS, type Mischief, type StandIn, startModel } from '../support/model.ts';
import { QUICK_RETRIES, windowsIn } from '../support/model-runs.ts';
import { formOf } from '../support/service.ts';
import { type RedisServer, startRedis } from '../support/services.ts';
import { minio } from '../support/shared.ts';
import { contentsOf, putAll } from '../support/stores.ts';

let [redis, model, fleet]: [RedisServer?, StandIn?, Fleet?] = [];

beforeAll(async () => {
  [redis, model] = await Promise.all([startRedis(), startModel()]);
  useEnvironment(minio.env);
  const limits = { GISTREE_MODEL_CONCURRENCY: '2', GISTREE_MODEL_TIMEOUT_MS: '10000', ...QUICK_RETRIES };
  const places = { ...minio.env, ...model.env, REDIS_URL: redis.url, GISTREE_SOURCE_ROOTS: 's3://test' };
  fleet = await startFleet(minio.newLocation(), { ...places, ...limits });
});
beforeEach(() => useEnvironment(minio.env));
afterAll(async () => {
  await fleet.end();
  await Promise.all([redis.remove(), model.close()]);
});

/** On a busy machine a living worker can miss a short term, and its calls are then rightly made again. */
const LASTING = { env: { GISTREE_LEASE_MS: '60000', GISTREE_LOCK_MS: '10000', GISTREE_MODEL: 'the-workers-own' } };

/** An API and two worker processes, on Redis and an empty bucket. */
async function setUp(role: Role = LASTING) {
  const { out, api } = fleet;
  const workers = await fleet.staff(role, role);
  await fleet.empty();
  Object.assign(model, { calls: [], mostAtOnce: 0, misbehave: undefined });
  const bodyOf = (files, options = {}) => formOf(files, { engine: 'openai', contextTokens: 4096, ...options });
  return {
    ...{ out, api, workers, bodyOf },
    finish: (files, options?) => api.finish('/v1/jobs', { body: bodyOf(files, options) }),
    async retry({ id }) {
      expect((await api.call(`/v1/jobs/${id}/retry`, { method: 'POST' })).status).toBeLessThan(300);
      return api.ending(id);
    },
  };
}

const meetings = (from, count, words) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => inventFile(from + index, words)));

function billFor(calls: Call[]) {
  const billed = calls.filter(({ status }) => status === 200);
  const total = (field) => billed.reduce((all, call) => all + call[field], 0);
  return { calls: billed.length, inputTokens: total('promptTokens'), outputTokens: total('completionTokens') };
}

test('when workers die, their slots come free, and only their calls are repeated', async () => {
  const { out, api, bodyOf } = await setUp({ env: { GISTREE_LEASE_MS: '6000', GISTREE_MODEL_TIMEOUT_MS: '180000' } });
  model.misbehave = ({ number }) => number > 3 && { connection: 'hang' };
  const id = await fleet.submit(bodyOf(meetings(20, 2, 3500), { maxCost: 1 }));
  await until('both slots to hang', () => model.calls.length >= 5);
  await until('the answers to be kept', async () => (await contentsOf(`${out}/.gistree/answers`)).size >= 3);
  // A meeting of several windows has a job for each.
  expect((await redis.call('keys', '*:summarize:*-*.1')).length).toBeGreaterThan(0);
  await fleet.staff();
  model.misbehave = undefined;
  await fleet.add(LASTING);
  expect(await api.ending(id)).toMatchObject({ status: 'completed', usage: billFor(model.calls) });
  expect(model.calls.length - new Set(model.calls.map(({ input }) => input)).size).toBe(2);
});

test('every kind of mischief ends as it does in run, and retry redoes only what failed', async () => {
  const { out, api, finish, retry } = await setUp();
  const seen = new Set();
  const once = (mischief) => (good, word) => !seen.has(word) && seen.add(word) && mischief(good);
  const invented = { part: 1, kind: 'action', quote: 'I will buy a yacht', text: 'Buy a yacht.' };
  const ramble = (part) => ({ ...part, summary: 'It goes on. '.repeat(10) });
  const cases: Record<string, [string, (good, word) => Mischief]> = {
    limited: ['completed', once(() => ({ ...FAULTS.rateLimit, headers: { 'retry-after': '1' } }))],
    hung: ['completed', once(() => ({ connection: 'hang' }))],
    dropped: ['completed', once(() => ({ connection: 'drop' }))],
    truncated: ['completed', once(() => ({ content: '{"parts": [' }))],
    fenced: ['completed', (good) => ({ content: `\`\`\`json\n${JSON.stringify(good)}\n\`\`\`` })],
    invented: ['completed', (good) => ({ answer: { ...good, items: [invented] } })],
    rambling: ['completed', (good) => ({ answer: { ...good, parts: [...good.parts, ...good.parts].map(ramble) } })],
    broken: ['partial', () => FAULTS.serverError],
    refused: ['partial', () => ({ refusal: 'No.' })],
    missing: ['partial', (good) => ({ answer: { ...good, parts: [] } })],
  };
  const words = Object.keys(cases);
  const wordIn = ({ input }) => /password is (\w+)/.exec(input)?.[1];
  model.misbehave = (call, good) => call.name === 'window_notes' && cases[wordIn(call)]?.[1](good, wordIn(call));
  const files = words.map((word, index) => {
    return [
      `2026-03-10 ${word}.txt`,
      `Ada Brook: The password is ${word}.\n\n${inventMeeting(index, word === 'refused' ? 2500 : 200)}`,
    ];
  });

  const job = await finish(Object.fromEntries(files), { language: 'French', speakers: { 'Ada Brook': 'Chair' } });
  expect(job).toMatchObject({ status: 'partial', counts: { completed: 7, partial: 3 }, usage: billFor(model.calls) });
  const { items } = (await api.call(`/v1/jobs/${job.id}/items`)).json;
  const itemOf = (word) => items.find(({ source }) => source.includes(word));
  for (const word of words) expect(itemOf(word).status, word).toBe(cases[word][0]);
  expect(itemOf('invented')).toMatchObject({
    warnings: [expect.stringMatching(/Dropped 1 item/)],
    usage: { calls: 1 },
  });
  expect(new Set(model.calls.map(({ body }) => body.model))).toEqual(new Set(['gpt-6-luna']));
  // The queue adds no tries to the model's own.
  expect(model.calls.filter((call) => wordIn(call) === 'broken')).toHaveLength(2);
  expect(windowsIn(model.calls).every(({ instructions }) => instructions.includes('Write in French'))).toBe(true);
  expect((await api.call(`/v1/meetings/${itemOf('fenced').sessionId}`)).text).toContain('"Chair"');
  expect(await verify(out)).toMatchObject({ checked: 10, faults: [] });

  const before = model.calls.length;
  model.misbehave = undefined;
  expect(await retry(job)).toMatchObject({ status: 'completed', usage: billFor(model.calls) });
  expect(windowsIn(model.calls.slice(before)).map(wordIn).sort()).toEqual(['broken', 'missing', 'refused']);
});

test('a rejection and the cap stop a job, and the limits hold across workers', async () => {
  const { out, finish, retry } = await setUp();
  for (const [from, fault] of [FAULTS.badKey, FAULTS.quota].entries()) {
    model.misbehave = () => fault;
    const job = await finish(meetings(from * 2, 2, 200));
    expect(job).toMatchObject({ status: 'failed', counts: { pending: 2 }, error: { code: 'model_rejected' } });
    model.misbehave = undefined;
    expect((await retry(job)).status).toBe('completed');
  }

  const before = model.calls.length;
  model.misbehave = () => ({ delay: 100 });
  const prices = { 'gpt-6-luna': { input: 1e6, output: 1e6 } };
  const capped = await finish(meetings(10, 5, 2500), { maxCost: 20_000, prices });
  const bill = billFor(model.calls.slice(before));
  expect(capped).toMatchObject({ error: { code: 'cost_cap' }, usage: bill });
  expect(bill.inputTokens + bill.outputTokens).toBeLessThanOrEqual(20_000);
  expect(bill.inputTokens + bill.outputTokens).toBeGreaterThan(15_000);
  expect(model.mostAtOnce).toBeLessThanOrEqual(2);
  expect((await verify(out)).faults).toEqual([]);
});

test('a schedule pays for each meeting once, and a key alone sends nothing', async () => {
  const { api } = await setUp();
  const source = await putAll(minio.newLocation(), [inventFile(30, 200)]);
  const unasked = await api.finish('/v1/jobs', { body: formOf(meetings(31, 1, 200)) });
  expect([unasked.status, model.calls]).toEqual(['completed', []]);

  const body = { cron: '* * * * * *', source, options: { engine: 'openai', maxCost: 1 } };
  await api.call('/v1/schedules/often', { method: 'PUT', body });
  const runs = async () => (await api.call('/v1/jobs')).json.items.filter((job) => job.schedule && job.finished);
  await until('two runs', async () => (await runs()).length > 1, 100);
  expect((await runs()).reverse().slice(0, 2)).toMatchObject([
    { status: 'completed', counts: { completed: 1 }, usage: billFor(model.calls) },
    { status: 'completed', counts: { unchanged: 1 }, usage: { calls: 0 } },
  ]);
  expect(windowsIn(model.calls)).toHaveLength(1);
});

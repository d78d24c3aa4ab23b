import { openArchive } from '@gistree/pipeline';
import { forgetSpending, modelFor, spentBy } from '@gistree/pipeline/models';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { filesIn, scratch } from '../support/cli.ts';
import { FAULTS, startModel } from '../support/model.ts';

const schema = z.object({ colour: z.string().max(20), shade: z.int().nullable() });
const GOOD = { colour: 'green', shade: null };
const prompt = (input = 'What colour is grass?') => {
  return { name: 'colour', instructions: 'Name the colour.', input, schema, maxOutputTokens: 100 };
};

async function setUp(misbehave?, options = {}, settings = {}) {
  const server = await startModel({ answers: { colour: () => GOOD }, misbehave });
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  onTestFinished(() => server.close());
  const folder = scratch();
  const model = { backoffMilliseconds: 5, attempts: 3, ...settings };
  const archive = await openArchive(folder, { leaseMilliseconds: 1500, model });
  const [{ store }, payer] = [archive, { id: 'batch', archive, options: { engine: 'openai', ...options } }];
  return { server, folder, store, payer, model: await modelFor(payer, 'answers/') };
}

const once = (mischief) => (call) => call.number === 1 && mischief;
const saying = (status: number, message: string) => ({ status, error: { message } });

describe('an answer', () => {
  test('is paid for once, however many ask, and is counted', async () => {
    const { server, model, payer, store, folder } = await setUp();
    const other = await modelFor(payer, 'answers/');
    expect(await Promise.all([model.ask(prompt()), other.ask(prompt())])).toEqual([GOOD, GOOD]);
    expect(await model.ask(prompt())).toEqual(GOOD);
    expect(server.calls).toHaveLength(1);
    const [{ promptTokens, completionTokens }] = server.calls;
    expect(await spentBy(store, 'batch')).toEqual({
      calls: 1,
      inputTokens: promptTokens,
      outputTokens: completionTokens,
      costUsd: expect.closeTo((promptTokens * 0.1 + completionTokens * 0.5) / 1e6, 9),
    });
    await forgetSpending(store, 'batch');
    expect(filesIn(folder)).toEqual(['.gistree/rate-limits.json', expect.stringMatching(/^answers\//)]);
  });

  test.each([
    '```json\n{"colour":"green","shade":null}\n```',
    '<think>Is it {"colour":"blue"}?</think>\n{"colour":"green","shade":null}',
    'Use {braces}, I think.</think>Here {it} is:\n```\n{"colour":"green","shade":null}\n```\nDone.',
  ])('is found in %j', async (content) => {
    const { server, model } = await setUp(() => ({ content }));
    expect(await model.ask(prompt())).toEqual(GOOD);
    expect(server.calls).toHaveLength(1);
  });

  test('that is invalid gets one repair, which names the mistake', async () => {
    const { server, model } = await setUp(once({ answer: { colour: 7, shade: null } }));
    expect(await model.ask(prompt())).toEqual(GOOD);
    expect(server.calls[1].body.messages.at(-1).content).toMatch(/colour: .*expected string/);

    server.misbehave = () => ({ content: '{"colour": "gre' });
    await expect(model.ask(prompt('And the sky?'))).rejects.toMatchObject({ code: 'model_failed' });
    expect(server.calls).toHaveLength(4);
    expect(model.usage.calls).toBe(4);
  });
});

describe('a failure', () => {
  test.each([
    ['500', FAULTS.serverError, /server failed: 500/],
    ['a page of nonsense', { body: { hello: 1 } }, /no chat completion/],
    ['an error under a 200', { body: { error: { code: 502, message: 'Down' } } }, /server failed: 502 Down/],
    ['an error in a choice', { body: { choices: [{ message: {}, error: { message: 'Down' } }] } }, /failed: 500 Down/],
    ['no choices', { body: { choices: [] } }, /no chat completion/],
    ['a hang', { connection: 'hang' }, /did not answer in time/],
    ['half a body', { connection: 'stall' }, /did not answer in time/],
    ['a dropped connection', { connection: 'drop' }, /connection failed/],
  ])('such as %s is tried again, in one layer', async (_, mischief, message) => {
    const { server, model } = await setUp(() => mischief, {}, { timeoutMilliseconds: 700 });
    await expect(model.ask(prompt())).rejects.toMatchObject({
      code: 'model_failed',
      message: expect.stringMatching(message),
    });
    expect(server.calls).toHaveLength(3);
    server.misbehave = (call) => call.number === 4 && mischief;
    expect(await model.ask(prompt())).toEqual(GOOD);
  });

  test.each([
    ['a bad key', FAULTS.badKey, 'model_rejected', /OPENAI_API_KEY.*\[key\]/],
    ['an unknown model', FAULTS.unknownModel, 'model_rejected', /does not know the model gpt-6-luna/],
    ['no quota', FAULTS.quota, 'model_rejected', /quota/],
    ['a day to wait', { ...FAULTS.rateLimit, headers: { 'retry-after': '86400' } }, 'model_rejected', /1440 minutes/],
    ['a refusal', { refusal: 'I cannot help' }, 'model_failed', /refused: I cannot help/],
    ['a filter', { finish: 'content_filter' }, 'model_failed', /content filter/],
    ['a cut answer', { finish: 'length' }, 'model_failed', /cut off/],
    ['an overflow', FAULTS.overflow, 'model_failed', /too long/],
    ['a bare error', { status: 400, body: { message: 'Over the maximum context length' } }, 'model_failed', /too long/],
    [
      'more than a minute allows',
      saying(429, 'Request too large for gpt-6-luna on tokens'),
      'model_failed',
      /too long/,
    ],
    [
      'a flagged prompt',
      saying(403, 'This model requires moderation. Your input was flagged'),
      'model_failed',
      /flagged/,
    ],
    ['a cut prompt', { promptTokens: 9 }, 'model_failed', /silently truncated the prompt/],
  ])('such as %s is not', async (_, mischief, code, message) => {
    const { server, model } = await setUp(() => mischief);
    const error = await model.ask(prompt()).catch((error) => error);
    expect(error.code).toBe(code);
    expect(error.message).toMatch(message);
    expect(server.calls).toHaveLength(1);
  });

  test('to reach the server stops everything', async () => {
    const { server, model } = await setUp();
    await server.close();
    await expect(model.ask(prompt())).rejects.toMatchObject({ code: 'model_rejected' });
  });
});

describe('a server', () => {
  test('without schemas gets JSON mode from then on, with the shape in the prompt', async () => {
    const { server, model } = await setUp(
      ({ body }) => body.response_format.type === 'json_schema' && FAULTS.noSchemas,
    );
    await model.ask(prompt());
    await model.ask(prompt('And the sky?'));
    const formats = server.calls.map(({ body }) => body.response_format.type);
    expect(formats).toEqual(['json_schema', 'json_object', 'json_object']);
    expect(server.calls[1].instructions).toContain('{"colour": string, "shade": integer|null}');
    expect(model.usage.calls).toBe(2);
  });

  test('that refuses parameters, as an Azure deployment may, is asked its own way', async () => {
    const refuse = (param) => ({ status: 400, error: { message: `Unsupported parameter: '${param}'`, param } });
    const { server, model } = await setUp(
      ({ body }) =>
        ('max_tokens' in body && refuse('max_tokens')) ||
        ('temperature' in body && refuse('temperature')) ||
        (JSON.stringify(body).includes('"maxLength":20') && refuse('maxLength')) ||
        (body.reasoning_effort === 'none' && refuse('reasoning_effort')),
      { model: 'minutes' },
    );
    expect(await model.ask(prompt())).toEqual(GOOD);
    expect(server.calls.at(-1).body).toMatchObject({ reasoning_effort: 'low', max_completion_tokens: 4100 });
    expect(server.calls).toHaveLength(5);
    expect(model.usage.costUsd).toBeNull();
  });

  test('is asked for the flex tier, at half the price', async () => {
    const { server, model } = await setUp(undefined, {
      flex: true,
      prices: { 'gpt-6-luna': { input: 2e6, output: 0 } },
    });
    await model.ask(prompt());
    expect(server.calls[0].body).toMatchObject({ service_tier: 'flex', prompt_cache_options: { mode: 'explicit' } });
    expect(model.usage.costUsd).toBe(server.calls[0].promptTokens);
  });
});

describe('limits', () => {
  const askMany = (model, count) =>
    Promise.allSettled(Array.from({ length: count }, (_, index) => model.ask(prompt(`Question ${index}`))));

  test('Retry-After holds back every caller', async () => {
    const limited = once({ ...FAULTS.rateLimit, headers: { 'retry-after': '1' } });
    const { server, model } = await setUp(limited, {}, { concurrency: 1 });
    await askMany(model, 3);
    expect(server.calls).toHaveLength(4);
    expect(server.calls[1].startedAt - server.calls[0].endedAt).toBeGreaterThanOrEqual(1000);
  });

  test.each([
    ['that speaks of tokens', saying(429, 'Too many tokens, please wait before trying again.')],
    ['under a 200', { body: { error: { code: 429, message: 'Slow down' } } }],
  ])('a rate limit %s is waited out, for longer than a failure', async (_, mischief) => {
    const { model } = await setUp(({ number }) => number <= 3 && mischief);
    expect(await model.ask(prompt())).toEqual(GOOD);
  });

  test('a slot is kept by a call that outlasts its lease', async () => {
    const { server, model } = await setUp(({ number }) => ({ delay: number < 3 ? 2500 : 0 }), {}, { concurrency: 2 });
    await askMany(model, 5);
    expect(server.mostAtOnce).toBe(2);
  });

  test.each([{ requestsPerMinute: 300 }, { tokensPerMinute: 30_000 }])('%j spaces the calls', async (limit) => {
    const { server, model } = await setUp(undefined, {}, limit);
    const started = Date.now();
    await askMany(model, 5);
    expect(server.calls[4].startedAt - started).toBeGreaterThanOrEqual(800);
  });

  const DOLLAR_A_TOKEN = { 'gpt-6-luna': { input: 0, output: 1e6 } };

  test('the cap is never passed, and is used up to the last call that fits', async () => {
    const { server, model } = await setUp(() => ({ delay: 20 }), { maxCost: 250, prices: DOLLAR_A_TOKEN });
    const results = await askMany(model, 30);
    expect(results.filter(({ reason }) => reason?.code === 'cost_cap')).toHaveLength(30 - server.calls.length);
    expect(model.usage.costUsd).toBeGreaterThan(150);
    expect(model.usage.costUsd).toBeLessThanOrEqual(250);
  });

  test('a call that may have been billed counts against the cap', async () => {
    const { server, model } = await setUp(() => ({ connection: 'drop' }), { maxCost: 250, prices: DOLLAR_A_TOKEN });
    await expect(model.ask(prompt())).rejects.toMatchObject({ code: 'cost_cap' });
    expect(server.calls).toHaveLength(2);
  });
});

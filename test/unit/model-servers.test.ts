import { expect, onTestFinished, test } from 'vitest';
import { setUp } from '../support/library.ts';
import { type Script, startModel } from '../support/model.ts';

const talk = (lines: number): string =>
  Array.from(
    { length: lines },
    (_, index) => `${index % 2 ? 'Ann' : 'Bob'}: Shelf ${index} holds jars of plum jam.`,
  ).join('\n');

async function withServer(misbehave: Script['misbehave'], lines = 4) {
  const server = await startModel({ misbehave });
  onTestFinished(() => server.close());
  const model = { baseUrl: server.env.OPENAI_BASE_URL, apiKey: server.env.OPENAI_API_KEY, attempts: 1 };
  const { run } = await setUp({ 'talk.txt': talk(lines) }, { model });
  return { calls: server.calls, run: (options = {}) => run({ engine: 'openai', model: 'local', ...options }) };
}

const completion = (message: object, finish_reason = 'stop') => ({ body: { choices: [{ message, finish_reason }] } });

test.each(['reasoning_content', 'reasoning'])('an answer in %s is used, if the content is empty', async (field) => {
  const { run, calls } = await withServer((_, good) => completion({ content: '', [field]: JSON.stringify(good) }));
  expect([(await run()).counts.completed, calls.length]).toEqual([1, 1]);
});

test('thoughts beside an answer are left alone', async () => {
  const { run, calls } = await withServer((_, good) => completion({ content: JSON.stringify(good), reasoning: '{}' }));
  expect([(await run()).counts.completed, calls.length]).toEqual([1, 1]);
});

test('gpt-oss is asked to think little, and has room to', async () => {
  const { run, calls } = await withServer(() => false);
  await run();
  await run({ model: 'gpt-oss:20b' });
  const [plain, thinking] = calls.map(({ body }) => body);
  expect([plain.reasoning_effort, thinking.reasoning_effort]).toEqual(['none', 'low']);
  expect(thinking.max_tokens).toBe(Number(plain.max_tokens) + 4000);
});

test('any other model that thinks until it is cut off is given room', async () => {
  const cutOff = completion({ content: '', reasoning: 'Let me see' }, 'length');
  const { run, calls } = await withServer(({ body }) => Number(body.max_tokens) < 4000 && cutOff);
  expect([(await run()).counts.completed, calls.length]).toEqual([1, 2]);
});

test('an answer that is cut off with a 400 halves the window', async () => {
  const message =
    'Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.';
  const { run, calls } = await withServer(({ number }) => number === 1 && { status: 400, error: { message } }, 50);
  expect((await run()).counts.completed).toBe(1);
  expect(calls[1].input.length).toBeLessThan(calls[0].input.length * 0.75);
});

test('a server that refuses the bounds of lists still gets the schema', async () => {
  const message =
    "Invalid schema for response_format 'window_notes': In context=('properties', 'parts'), 'minItems' is not permitted.";
  const { run, calls } = await withServer(
    ({ body }) => /m(in|ax)Items/.test(JSON.stringify(body)) && { status: 400, error: { message } },
  );
  expect((await run()).counts.completed).toBe(1);
  expect(calls.map(({ body }) => body.response_format?.type)).toEqual(['json_schema', 'json_schema']);
});

test.each(['hang', 'stall'] as const)('a stop aborts a call that does %s', async (connection) => {
  const stop = new AbortController();
  const { run } = await withServer(() => {
    stop.abort();
    return { connection };
  });
  expect((await run({ signal: stop.signal })).counts).toMatchObject({ pending: 1, partial: 0 });
});

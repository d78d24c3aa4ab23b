import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { command } from '../support/in-process.ts';
import { formOf, type Server, spawnServer } from '../support/service.ts';

const out = mkdtempSync(join(tmpdir(), 'gistree-'));
let server: Server;
beforeAll(async () => {
  server = await spawnServer(out);
});
afterAll(async () => {
  await server.kill();
  rmSync(out, { recursive: true });
});

const roundOf = (round: number, reply: string) => ({
  body: {
    round,
    entries: [
      { role: 'Architect', content: 'I propose that we store events in Postgres.' },
      { role: 'Critic', content: reply },
    ],
  },
});

test("a dialogue's rounds go in order: a repeat is harmless, and anything else is a conflict", async () => {
  const made = await server.call('/v1/dialogues', { body: { question: 'Where do events live?', max_rounds: 5 } });
  const path = made.headers.get('location');
  const statusOf = async (call, route = 'rounds') => (await server.call(`${path}/${route}`, call)).status;
  expect([made.status, path]).toEqual([201, expect.stringMatching(/^\/v1\/dialogues\/session_\d{8}_\d{6}$/)]);
  expect([await statusOf(roundOf(2, 'Too early.')), await statusOf({}, 'summary')]).toEqual([409, 404]);

  const first = await server.finish(`${path}/rounds`, roundOf(1, 'I cannot yet say **No Further Dissent**.'));
  expect((await server.call(first.results.summary)).text).toContain('**Status**: IN_PROGRESS');
  expect(
    (await server.finish(`${path}/rounds`, roundOf(1, 'I cannot yet say **No Further Dissent**.'))).counts.unchanged,
  ).toBe(1);
  expect([await statusOf(roundOf(1, 'Other words.')), await statusOf(roundOf(3, 'Skipped.'))]).toEqual([409, 409]);

  await server.finish(`${path}/rounds`, roundOf(2, 'Agreed. **No Further Dissent**'));
  expect((await server.call(`${path}/summary`)).text).toContain('**Status**: CONVERGED');
  expect((await server.call(`${path}/summary?round=1`)).text).toContain('**Round**: 1');
  expect((await server.call('/v1/dialogues')).json.items).toEqual([
    { id: made.json.id, question: 'Where do events live?', round: 2, status: 'CONVERGED' },
  ]);
});

test('a dialogue that is ended without agreement has failed, and takes no more rounds', async () => {
  const path = '/v1/dialogues/session_20250101_120000';
  expect((await server.call('/v1/dialogues', { body: { id: 'session_1', question: 'Q?' } })).status).toBe(400);
  await server.call('/v1/dialogues', { body: { id: 'session_20250101_120000', question: 'Q?' } });
  await server.call(`${path}/rounds`, roundOf(1, 'I disagree.'));
  await server.finish(`${path}/end`, {});
  expect((await server.call(`${path}/summary`)).text).toContain('**Status**: FAILED');
  expect((await server.call(`${path}/rounds`, roundOf(2, 'Late.'))).status).toBe(409);
});

test('a hierarchy asks its three questions, and has no output before the answers', async () => {
  const asked = await server.finish('/v1/hierarchies', {
    body: { content: 'Ann reports to Bo.\nCy reports to Bo.\nDi reports to Cy.' },
  });
  expect([asked.status, asked.questions.length, (await server.call('/v1/hierarchies')).json.items]).toEqual([
    'needs_input',
    3,
    [],
  ]);
  expect((await command(['status', asked.id, '--url', server.url])).status).toBe(3);
  const answers = { subject: 'The team', type: 'authority', levels: 3, top: 'peak' };
  const done = await server.finish(`/v1/jobs/${asked.id}/answers`, { body: answers });
  expect([done.status, done.questions]).toEqual(['completed', undefined]);
  expect((await server.call(done.results.hierarchy)).json.hierarchy_stats).toEqual({
    total_levels: 3,
    max_width: 2,
    total_entities: 4,
  });
  expect((await server.call(done.results.picture)).text).toContain('<svg');
  expect((await server.call(`/v1/jobs/${asked.id}/answers`, { body: answers })).status).toBe(409);
});

test('a cycle fails its job, and is named', async () => {
  const job = await server.finish('/v1/hierarchies', {
    body: { content: 'Ann reports to Bo.\nBo reports to Cy.\nCy reports to Ann.', yes: true },
  });
  expect(job).toMatchObject({ status: 'failed', error: { message: expect.stringMatching(/Ann.*Bo|Bo.*Ann/) } });
  expect((await command(['verify', out, '--json'])).json.faults).toEqual([]);
});

const JSON_TYPE = { 'content-type': 'application/json' };
const nested = (depth: number) => `{"question":"Q?","adr":${'['.repeat(depth)}${']'.repeat(depth)}}`;

test.each([
  ['a session id too long for a file', 404, `/v1/meetings/2024-01-01-00-00-${'字'.repeat(100)}`, {}],
  ['a name too long for a file', 404, `/v1/hierarchies/${'字'.repeat(100)}`, {}],
  ['JSON at its depth limit', 201, '/v1/dialogues', { body: nested(200), headers: JSON_TYPE }],
  ['JSON past it', 413, '/v1/dialogues', { body: nested(100_000), headers: JSON_TYPE }],
  ['a glob too long', 400, '/v1/jobs', { body: formOf({ 'a.txt': 'x' }, { include: ['a'.repeat(70_000)] }) }],
  ['a time in the year 10000', 400, '/v1/jobs?name=a.txt&modified=9999-12-31T23:00:00-05:00', { body: 'x' }],
])('%s gets %i', async (_, status, path, call) => {
  expect((await server.call(path, call)).status).toBe(status);
});

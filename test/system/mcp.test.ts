import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from '@gistree/core';
import { httpHandlerOf } from '@gistree/mcp';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../support/cli.ts';
import { APRIL, KITCHEN, LONG, MARCH, useForge } from '../support/forge.ts';
import { command } from '../support/in-process.ts';
import { useEnvironment } from '../support/library.ts';
import { type StandIn, startModel } from '../support/model.ts';
import { type Server, spawnServer } from '../support/service.ts';
import { minio, redis } from '../support/shared.ts';
import { copyTo } from '../support/stores.ts';

const [OLD, CURRENT] = ['2025-11-25', '2026-07-28'];
const [READER, WRITER] = ['read-key-0123456789', 'write-key-0123456789'];
const bearing = (key: string) => ({ authorization: `Bearer ${key}` });

const forge = useForge();
const bucket = minio.newLocation();
let server: Server;
let model: StandIn;

beforeAll(async () => {
  const statements = [{ text: 'Its hose has split.', quotes: [{ passage: 1, quote: 'its hose has split' }] }];
  model = await startModel({
    answers: { other_queries: () => ({ queries: [] }), cited_answer: () => ({ statements }) },
  });
  useEnvironment(minio.env);
  await copyTo(forge.out, bucket);
  const keys = { GISTREE_API_KEYS: WRITER, GISTREE_READ_KEYS: READER };
  server = await spawnServer(bucket, [], {
    env: { ...minio.env, ...model.env, ...keys, REDIS_URL: redis.url, GISTREE_CACHE: forge.cache },
  });
});
afterAll(() => Promise.all([server?.kill(), model?.close()]));

/** A second server would cost seconds, so the folder's requests go straight to the handler that `serve` mounts. */
function fetchFromFolder(url: string | URL, init?: RequestInit): Promise<Response> {
  const setup = { archive: forge.archive, version: '1', budget: 4000, onError: console.error };
  return httpHandlerOf(setup).fetch(new Request(url, init));
}

const TRANSPORTS: Record<string, (kind: string) => Transport> = {
  stdio: (kind) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [join(ROOT, 'bin/gistree.js'), 'mcp', '--out', kind === 'folder' ? forge.out : bucket],
      env: { ...minio.env, GISTREE_CACHE: forge.cache, AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
    }),
  http: (kind) =>
    new StreamableHTTPClientTransport(new URL('/mcp', server.url), {
      fetch: kind === 'folder' ? fetchFromFolder : undefined,
      requestInit: { headers: bearing(READER) },
    }),
};

/** Once it has the list of tools, the client checks each reply against its tool's output schema. */
async function connect(transport = 'http', kind = 'folder', version = CURRENT) {
  const mode = version === OLD ? 'legacy' : { pin: version };
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(TRANSPORTS[transport](kind));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const called = new Set<string>();
  // biome-ignore lint/suspicious/noExplicitAny: tests read into whatever was sent
  async function call(name: string, input: Record<string, unknown> = {}): Promise<any> {
    called.add(name);
    const result = await client.callTool({ name, arguments: input });
    const [{ text }] = result.content as { text: string }[];
    if (result.isError) return { error: text };
    expect(countTokens(JSON.stringify(result))).toBeLessThan(Number(input.maxTokens ?? 4000));
    expect(text).toMatch(/^{"notice":"Quoted from meetings/);
    expect(JSON.parse(text)).toEqual(result.structuredContent);
    return result.structuredContent;
  }
  return { client, tools, call, called, errors };
}

test.each([
  ['stdio', 'folder', CURRENT],
  ['stdio', 'bucket', OLD],
  ['http', 'folder', OLD],
  ['http', 'bucket', CURRENT],
])('over %s, on a %s, a client of %s can use every tool and read a packet', async (transport, kind, version) => {
  const { client, tools, call, called, errors } = await connect(transport, kind, version);
  expect(client.getNegotiatedProtocolVersion()).toBe(version);
  expect((await call('ask', { question: 'Why does the dishwasher leak?' })).passages).toMatchObject([
    { sessionId: KITCHEN, text: expect.stringContaining('[0] Bo Marsh: “The dishwasher leaks') },
  ]);
  expect(await call('search', { query: 'catrers', kind: 'speech' })).toMatchObject({
    suggestion: 'caterers',
    items: [{ sessionId: KITCHEN, first: 1 }],
  });
  expect((await call('list_meetings', { speaker: 'jose', series: 'rotoco' })).items).toMatchObject([
    { sessionId: MARCH },
  ]);
  expect((await call('list_items', { owner: 'jose' })).items).toMatchObject([{ due: '2024-03-08' }]);
  expect((await call('get_node', { sessionId: 'long' })).subnodes[0].node).toBe('1');
  expect((await call('get_utterances', { sessionId: 'kitchen', first: 2 })).text).toMatch(/^\[2\] .*wash up anyway.”$/);
  const { packet, speakers } = await call('get_meeting', { sessionId: KITCHEN });
  expect(speakers).toEqual(['Bo Marsh', 'Ines Ray']);

  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining([...called]));
  for (const tool of tools)
    expect(tool).toMatchObject({ outputSchema: {}, annotations: { readOnlyHint: true, openWorldHint: false } });
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toContain(packet);
  const path = '04-entities/ideas.md';
  expect((await client.readResource({ uri: new URL(path, packet).href })).contents).toMatchObject([
    { text: readFileSync(join(forge.out, `packets/${KITCHEN}-transcript-output`, path), 'utf8') },
  ]);
  await expect(client.readResource({ uri: `${packet}x` })).rejects.toMatchObject({ code: -32602 });
  expect(errors).toEqual([]);
});

describe('a reply', () => {
  test('stays in its budget, and following it gives all the rest', async () => {
    const { call } = await connect();
    const { utterances } = await forge.archive.meeting(LONG);
    const pages: string[] = [];
    for (let first = 0; !Number.isNaN(first); ) {
      const { text, more } = await call('get_utterances', { sessionId: LONG, first, last: 9999, maxTokens: 2000 });
      pages.push(text);
      first = Number(/first (\d+)/.exec(more)?.[1]);
    }
    expect(pages.length).toBeGreaterThan(3);
    const speech = Array.from(pages.join('\n').matchAll(/“(.*)”$/gm), ([, said]) => said);
    expect(speech.join(' ')).toBe(utterances.map(({ text }) => text).join(' '));

    const query = { query: 'hours', limit: 100, kind: 'speech' };
    const all = await call('search', { ...query, maxTokens: 25_000 });
    const head = await call('search', { ...query, maxTokens: 1000 });
    const rest = await call('search', {
      ...query,
      maxTokens: 25_000,
      offset: Number(/offset (\d+)/.exec(head.more)[1]),
    });
    expect([...head.items, ...rest.items]).toEqual(all.items);
  });

  test.each([
    ['get_meeting', { sessionId: 'protocol' }, `${APRIL}, ${MARCH}`],
    ['get_utterances', { sessionId: KITCHEN, first: 9 }, 'The last utterance is 2'],
    ['search', { query: 'gas', speeker: 'bo' }, 'speeker'],
  ])('to a wrong %s says how to mend it', async (name, input, hint) => {
    expect((await (await connect()).call(name, input)).error).toContain(hint);
  });
});

describe('over HTTP', () => {
  const q = 'Why does the dishwasher leak?';

  test('MCP needs a key, and takes no request from another site', async () => {
    const statusWith = async (headers: Record<string, string>) => {
      const body = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
      const accept = 'application/json, text/event-stream';
      return (await server.call('/mcp', { body, headers: { accept, ...headers } })).status;
    };
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ ...bearing(READER), origin: 'https://elsewhere.example' })).toBe(403);
    expect(await statusWith({ ...bearing(READER), origin: server.url })).toBe(200);
  });

  test('a read key gets passages, and only a full one can have the model answer', async () => {
    const { call } = server;
    const read = await call(`/v1/ask?${new URLSearchParams({ q, engine: 'openai' })}`, { headers: bearing(READER) });
    expect(read.json).toMatchObject({ answer: null, passages: [{ sessionId: KITCHEN }] });
    const body = { q, options: { engine: 'openai' } };
    expect([(await call('/v1/ask', { body, headers: bearing(READER) })).status, model.calls]).toEqual([403, []]);
    expect((await call('/v1/ask', { body, headers: bearing(WRITER) })).json.answer.text).toBe(
      'Its hose has split. [1]',
    );
  });

  test.each(['/v1/search?q=gas&', '/v1/ask?q=gas&', '/v1/meetings?', '/v1/actions?', '/v1/jobs?'])(
    '%s names a parameter that it does not know, and answers',
    async (path) => {
      const get = async (more: string) => (await server.call(path + more, { headers: bearing(WRITER) })).json;
      expect(await get('speeker=bo')).toEqual({ ...(await get('')), warnings: [expect.stringContaining('"speeker"')] });
    },
  );
});

test('the commands ask, list, and take part of an id', async () => {
  const run = (...words: string[]) =>
    command([...words, '--out', forge.out], { env: { ...model.env, GISTREE_CACHE: forge.cache } });
  const [asked, listed, unclear] = await Promise.all([
    run('ask', 'Is the hose split?', '--meeting', 'kitch', '--engine', 'openai'),
    run('list', '--speaker', 'ingrid', '--from', '2024-04-01'),
    run('remove', 'protocol'),
  ]);
  expect(asked.stdout).toMatch(/^Its hose has split\. \[1\][\s\S]*gistree show \S+kitchen --utterances 0-2/);
  expect(listed.stdout.match(/^\S+/gm)).toEqual([APRIL]);
  expect(unclear).toMatchObject({ status: 2, stderr: expect.stringContaining(`${APRIL}, ${MARCH}`) });
});

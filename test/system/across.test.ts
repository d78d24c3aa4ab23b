import { join } from 'node:path';
import { httpHandlerOf } from '@gistree/mcp';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { gistree, scratch } from '../support/cli.ts';
import { CASES, open } from '../support/library.ts';

async function ops() {
  const [out, cache] = [scratch(), scratch()];
  const archive = await open(out, { cacheFolder: cache });
  await archive.run(join(CASES, 'no-followup'));
  const [{ key }] = (await archive.items()).items;
  const run = (...words: string[]) => gistree([...words, '--out', out], { env: { GISTREE_CACHE: cache } });
  return { archive, key, run };
}

test('the commands mark an item, settle people, and print pages', async () => {
  const { archive, key, run } = await ops();
  const marked = await run('mark', key, '--owner', '', '--note', 'By post', '--by', 'Dana');
  const merged = await run('people', 'merge', 'Pavel Okoro', 'Ines Varga');
  expect(marked.stdout).toMatch(/^Send the rota.*note: By post/);
  expect(merged.stdout).toBe('Pavel Okoro: 2 meetings; also "Ines Varga"\n');
  const [actions, history, brief, digest] = await Promise.all([
    run('actions', '--status', 'open', '--sort', 'due', '--series', 'ops'),
    run('history', 'Norvan', '--links', 'ids'),
    run('brief', 'ops', '--as-of', '2026-05-17', '--max-tokens', '900'),
    run('digest', '--from', '2026-05-18', '--to', '2026-05-24', '--json'),
  ]);
  expect(actions.stdout).toMatch(new RegExp(`Seems done: “I sent the rota[^]*key ${key}`));
  expect(history.stdout).toMatch(/Seems reversed: .*after all.*2026-05-18-00-00-ops #1/);
  expect(brief.stdout).toMatch(/No owner named\n\n- \*\*Overdue/);
  expect(digest.json).toEqual(await archive.digest({ from: '2026-05-18', to: '2026-05-24' }));
});

test('MCP gives the pages and people to all, and marks only where the server and the caller both may', async () => {
  const { archive, key } = await ops();
  async function connect(allowsWrites: boolean, mayWrite: boolean) {
    const handler = httpHandlerOf({ archive, version: '1', budget: 1000, allowsWrites, onError: console.error });
    const client = new Client({ name: 'test', version: '1' });
    const fetch = (url, init) => handler.fetch(new Request(url, init), mayWrite);
    await client.connect(new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch }));
    onTestFinished(() => client.close());
    await client.listTools();
    return async (name: string, input = {}) => (await client.callTool({ name, arguments: input })).structuredContent;
  }
  for (const call of [await connect(false, true), await connect(true, false)])
    await expect(call('mark_item', { key, status: 'done' })).rejects.toThrow('mark_item');

  const call = await connect(true, true);
  const markdown = (words: string) => ({ markdown: expect.stringContaining(words) });
  expect(await call('get_history', { subject: 'vans' })).toMatchObject(markdown('Seems reversed'));
  expect(await call('get_brief', { series: 'ops', maxTokens: 2000 })).toMatchObject(markdown(key));
  expect((await call('get_brief', { series: 'ops', maxTokens: 1000 })).more).toContain('raise maxTokens');
  expect(await call('get_digest', { to: '2026-05-12' })).toMatchObject(markdown('Norvan'));
  expect(await call('list_items')).toMatchObject({
    items: [{ key, status: 'open', suggested: 'done', followUps: [{ relation: 'done', utterance: 0 }] }],
  });
  expect(await call('mark_item', { key, status: 'done' })).toMatchObject({ status: 'done' });
  expect((await archive.items()).items[0].changes).toMatchObject([{ by: 'mcp' }]);
  await call('settle_people', { action: 'merge', names: ['Ines Varga', 'Pavel Okoro'] });
  expect(await call('list_people')).toMatchObject({ items: [{ name: 'Ines Varga', meetings: 2, openItems: 0 }] });
});

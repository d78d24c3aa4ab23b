import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countTokens } from '@gistree/core';
import { type Archive, openArchive } from '@gistree/pipeline';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { filesIn, scratch, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { open, useEnvironment } from '../support/library.ts';
import { startServer } from '../support/service.ts';
import { minio, redis } from '../support/shared.ts';
import { contentsOf } from '../support/stores.ts';

const cues = (...lines: string[]) =>
  `WEBVTT\n\n${lines.map((line, index) => `00:0${index}:00.000 --> 00:0${index}:05.000\n${line}\n`).join('\n')}`;

const PRICING = '2024-03-04-00-00-pricing';
const LONG = '2024-06-01-00-00-long';
const SOURCES = {
  '2024-03-04 pricing.vtt': cues(
    'Ann Lee: We have to talk about the annual',
    'Ann Lee: subscription price before the launch.',
    'Bo Marsh: We decided to raise the subscription price by ten percent.',
    'Ann Lee: I will send the new price list to sales by Friday.',
    'Bo Marsh: Who tells the <script>alert(1)</script> resellers?',
  ),
  '2024-05-06 hiring.txt':
    '=Cy: I will write the advert for the subscription team by June 20.\nDi: The price of recruiters is high.\n=Cy: True.\n',
  '2024-04-01 展示会.txt': '田中：来月の展示会について話しましょう。\n佐藤：会場はもう予約しました。\n',
  '2024-04-02 покрив.txt': 'Невена: Покривът тече от есента.\nРадослав: Ще повикам майстор.\n',
  '2024-06-01 long.txt': inventMeeting(1, 5000),
};

const home = mkdtempSync(join(tmpdir(), 'gistree-'));
const env = { GISTREE_CACHE: join(home, 'cache') };
const inHome = (...words: string[]) => command(words, { cwd: home, env });
const search = async (query: string, filter = {}) => (await archive.search(query, filter)).items;
let archive: Archive;

beforeAll(async () => {
  writeFiles(join(home, 'in'), SOURCES);
  archive = await openArchive(join(home, 'gistree-archive'), { cacheFolder: join(home, 'own-cache') });
  await archive.run(join(home, 'in'));
});
afterAll(async () => {
  await archive.close();
  rmSync(home, { recursive: true });
});

describe('search', () => {
  test('a hit gives the meeting, speaker, time, snippet and link, and a phrase is found across cues', async () => {
    const [hit, ...rest] = (await inHome('search', '"annual subscriptions"', '--kind', 'speech', '--json')).json.items;
    expect(hit).toMatchObject({ sessionId: PRICING, speaker: 'Ann Lee', time: 0, link: `/#/meetings/${PRICING}?u=0` });
    expect([hit.highlights.map(({ from, to }) => hit.snippet.slice(from, to)), rest]).toEqual([
      ['annual subscription'],
      [],
    ]);
    expect(await search('launch', { kind: 'speech' })).toMatchObject([{ utterance: 1, time: 60 }]);
  });

  test.each([
    ['subscription price', { speaker: 'bo' }, ['Bo Marsh']],
    ['subscription', { from: '2024-05-06' }, ['=Cy']],
    ['recruit*', { to: '2024-05-05' }, []],
    ['price -subscription -list', {}, ['Di']],
    ['resellers OR recruiters', {}, ['Bo Marsh', 'Di']],
    ['予約', {}, ['佐藤']],
    ['ПОКРИВ*', { speaker: 'невена' }, ['Невена']],
    ['NEAR( "resellers: {x} ^', { exact: true }, []],
  ])('%s %j finds what it should', async (query, filter, speakers) => {
    expect((await search(query, { ...filter, kind: 'speech' })).map(({ speaker }) => speaker).sort()).toEqual(speakers);
  });

  test('a decision is found as one, with the file that holds it', async () => {
    const [{ file }] = await search('price', { kind: 'decision' });
    expect(file).toBe(`packets/${PRICING}-transcript-output/04-entities/decisions.md#dec-001`);
  });

  test('an index that is damaged, or whose writer died, is made again', async () => {
    const cacheFolder = scratch();
    async function searchAnew() {
      const again = await openArchive(join(home, 'gistree-archive'), { cacheFolder });
      return (await again.search('recruiters').finally(() => again.close())).items;
    }
    const before = await searchAnew();
    const file = join(cacheFolder, filesIn(cacheFolder)[0]);
    writeFileSync(file, 'rubbish'.repeat(1000));
    expect(await searchAnew()).toEqual(before);
    mkdirSync(`${file}.lock`);
    utimesSync(`${file}.lock`, 1, 1);
    expect(await searchAnew()).toEqual(before);
    expect((await inHome('search', 'recruiters', '--rebuild', '--json')).json.items).toEqual(before);
    expect(before).not.toEqual([]);
  });
});

test('actions are listed by owner, due date, period and kind, each with its quote', async () => {
  const actions = async (filter) => (await archive.items({ ...filter, to: '2024-05-31' })).items;
  expect(await actions({ owner: 'lee' })).toMatchObject([
    { due: '2024-03-08', quote: expect.stringContaining('price list') },
  ]);
  expect((await actions({ dueBy: '2024-06-19' })).map(({ owner }) => owner)).not.toContain('=Cy');
  expect(await actions({ dueFrom: '2024-06-01' })).toMatchObject([{ owner: '=Cy', due: '2024-06-20' }]);
  expect((await inHome('actions', '--kind', 'decisions', '--to', '2024-05-31', '--json')).json.items).toMatchObject([
    { sessionId: PRICING, id: 'DEC-001' },
  ]);
  expect(await actions({ kind: 'question', unsure: true })).toMatchObject([{ answer: null, owner: 'Bo Marsh' }]);
  await expect(actions({ dueBy: 'soon' })).rejects.toMatchObject({ code: 'usage' });
});

test('show goes from the top to the words in small steps', async () => {
  const top = await inHome('show', LONG);
  expect([top.stdout, countTokens(top.stdout) < 500]).toEqual([expect.stringContaining('--node 1'), true]);
  let shown = await archive.show(LONG, { node: '2' });
  while (shown.subnodes) shown = await archive.show(LONG, { node: shown.subnodes.at(-1).node });
  const { first, last } = shown.utterances;
  const { utterances } = await archive.show(LONG, { utterances: `${first}-${last}` });
  expect(utterances.map(({ speaker, text }) => `${speaker}: ${text}`).join('\n\n')).toBe(shown.body.trim());
  await expect(archive.show(LONG, { node: '9' })).rejects.toThrow('There is no node 9');
  await expect(archive.show(LONG, { utterances: '5-2' })).rejects.toMatchObject({ code: 'usage' });
});

describe('export', () => {
  test('CSV cannot hold a formula, and JSON Lines has the same items', async () => {
    const { stdout: csv } = await inHome('export', '--to', '2024-05-31');
    const { stdout: lines } = await inHome('export', '--to', '2024-05-31', '--format', 'jsonl');
    expect(csv).toMatch(/^\uFEFFkind,id,text,owner,/);
    expect([csv.includes(`"'=Cy"`), csv.includes(',"=')]).toEqual([true, false]);
    expect(
      lines
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).owner),
    ).toContain('=Cy');
    expect(csv.split('\r\n')).toHaveLength(lines.split('\n').length + 1);
  });

  test('tasks are a file each, numbered after those that are there', async () => {
    const folder = scratch({ 'TASK-007-mine.md': 'mine' });
    const { json } = await inHome(
      'export',
      PRICING,
      '--format',
      'tasks',
      '--output',
      folder,
      '--parent',
      'EPIC-3',
      '--json',
    );
    expect(json.files.at(-1)).toMatch(/TASK-0(08|09)-send-the-new-price-list[\w-]*\.md$/);
    const lines = readFileSync(json.files.at(-1), 'utf8').split('\n');
    const wanted = [
      '> **Type:** task',
      '> **Status:** pending',
      '> **Priority:** high',
      '> **Created:** 2024-03-04',
      '> **Parent:** EPIC-3',
      '> **Owner:** Ann Lee',
    ];
    expect(lines).toEqual(expect.arrayContaining([...wanted, '## Summary', '## Acceptance Criteria']));
  });

  test('a meeting is one page, with no script, no outside address and no dead link', async () => {
    const { stdout: page } = await inHome('export', PRICING, '--format', 'html');
    expect(page).toContain('&#60;script&#62;');
    expect(page).not.toMatch(/<script|(src|href)="(?!#|data:)/);
    for (const [, id] of page.matchAll(/href="#(\w+)"/g)) expect(page).toContain(`id="${id}"`);
  });
});

describe('remove', () => {
  test('an interrupted removal can be finished, and another meeting at the same path is taken in', async () => {
    const cwd = scratch({ 'in/latest.txt': inventMeeting(1, 300) });
    const own = await open(join(cwd, 'gistree-archive'));
    const run = (options = {}) => own.run(join(cwd, 'in'), options);
    const { sessionId } = (await run()).items[0];
    const index = join(cwd, 'gistree-archive/index.md');
    rmSync(index);
    mkdirSync(index);
    await expect(own.remove(sessionId)).rejects.toMatchObject({ code: 'store_failed' });
    rmSync(index, { recursive: true });
    expect((await own.remove(sessionId)).removed).toEqual([sessionId]);
    expect(readFileSync(index, 'utf8')).not.toContain(sessionId);
    writeFiles(cwd, { 'in/latest.txt': `${inventMeeting(1, 300)}\n${inventMeeting(2, 900)}` });
    expect((await run()).counts.skipped).toBe(1);
    writeFiles(cwd, { 'in/latest.txt': 'Zed: The ferry leaves from the north pier all winter.' });
    expect((await run()).counts.completed).toBe(1);
  });

  const bytesIn = (folder: string) =>
    filesIn(folder)
      .map((path) => `${path} ${readFileSync(join(folder, path), 'latin1')}`)
      .join();

  test('leaves no word of the meeting in the store or the index, and a later run passes it by until asked', async () => {
    const secret =
      '# Zanzibar merger\n\nAnn: I will call the quokka lawyers by Friday.\nBo: The quokka deal stays quiet.\n';
    const cwd = scratch({ 'in/2024-01-02 a.md': secret, 'in/2024-01-03 b.txt': 'Cy: The weather was mild.' });
    const cache = scratch();
    const own = await open(join(cwd, 'gistree-archive'), { cacheFolder: cache });
    const run = (options = {}) => own.run(join(cwd, 'in'), options);
    const { sessionId } = (await run()).items[0];
    writeFiles(cwd, {
      [`gistree-archive/packets/${sessionId}-transcript-output/mine.md`]: 'quokka',
      'in/2024-01-02 a.md': `${secret}Ann: Yes.\n`,
    });
    await run();
    expect((await own.search('quokka')).items).not.toEqual([]);
    expect((await command(['remove', '--before', '2024-01-03', '--dry-run', '--json'], { cwd })).json).toEqual({
      removed: [sessionId],
      dryRun: true,
    });
    expect(bytesIn(cache)).toMatch(/quokka/);

    await own.remove(sessionId);
    expect(bytesIn(join(cwd, 'gistree-archive')) + bytesIn(cache)).not.toMatch(/quokka|zanzibar|lawyer/i);
    expect(await own.verify()).toMatchObject({ ok: true, checked: 1 });
    writeFiles(cwd, { 'in/old/2024-01-02 a.md': secret });
    expect((await run({ force: true })).counts).toMatchObject({ skipped: 2, completed: 1 });
    expect((await own.run(join(cwd, 'in/2024-01-02 a.md'), { restore: true })).items).toMatchObject([
      { status: 'completed', sessionId },
    ]);
    await expect(own.remove('2024-01-02-00-00-none')).rejects.toMatchObject({ code: 'not_found' });
  });
});

test('over HTTP, on a bucket: search follows what is written and removed', async () => {
  useEnvironment(minio.env);
  const out = minio.newLocation();
  const bucket = await open(out);
  await bucket.run(join(home, 'in'));
  const server = await startServer(out, [], { env: { ...minio.env, REDIS_URL: redis.url, GISTREE_CACHE: scratch() } });
  const found = async (path: string) => {
    for (;;) {
      const { json } = await server.call(path);
      if (!json.indexing) return json;
    }
  };
  expect(await found('/v1/search?q=price&kind=speech&limit=1&cursor=1')).toMatchObject({
    items: [{ kind: 'speech' }],
    next: '2',
  });
  expect((await found('/v1/actions?owner=ann%20lee')).items).toMatchObject([
    { link: expect.stringContaining(`/#/meetings/${PRICING}?item=ACT-`) },
  ]);
  const [{ key }] = (await found('/v1/actions?owner=ann%20lee')).items;
  await server.call(`/v1/actions/${key}`, { method: 'PATCH', body: { status: 'done' } });
  expect((await found('/v1/actions?status=done')).items).toMatchObject([{ key, changes: [{ by: 'api' }] }]);
  for (const page of ['history?q=price', 'digest?from=2024-03-01&to=2024-03-31'])
    expect((await found(`/v1/${page}`)).markdown).toContain(`marked done \`${key}\``);
  const names = ['Ann Lee', 'Bo Marsh'];
  expect((await server.call('/v1/people/merge', { body: { names } })).json.items).toHaveLength(1);
  expect((await server.call('/v1/people/split', { body: { names } })).json.items).toHaveLength(2);
  expect((await server.call('/v1/search?q=%21')).status).toBe(400);
  expect((await server.call(`/v1/meetings/${LONG}/nodes/root`)).json.subnodes[0].node).toBe('1');
  expect((await server.call(`/v1/meetings/${PRICING}/utterances/3-99`)).json.utterances).toHaveLength(2);
  expect((await server.call(`/v1/meetings/${PRICING}/export.html`)).text).toContain('<!doctype html>');

  // The broken second line keeps the upload in the store.
  const chat = `${JSON.stringify({ messages: [{ role: 'user', content: 'Where do wombats sleep?' }] })}\n{"messages": [\n`;
  await server.finish('/v1/jobs?name=2024-07-07 chats.jsonl', { body: chat });
  const [{ sessionId }] = (await found('/v1/search?q=wombat')).items;
  expect((await server.call(`/v1/meetings/${sessionId}`, { method: 'DELETE' })).status).toBe(204);
  expect((await found('/v1/search?q=wombat')).items).toEqual([]);
  expect([...(await contentsOf(out))].join()).not.toMatch(/wombat/i);
  expect((await server.call(`/v1/meetings/${sessionId}`, { method: 'DELETE' })).status).toBe(404);
  expect((await bucket.verify()).faults).toEqual([]);
});

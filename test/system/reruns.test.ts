import { cpSync, existsSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEYS, type RunOptions } from '@gistree/pipeline';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { filesIn, gistree, ROOT, scratch, snapshot, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { open, setUp } from '../support/library.ts';

const NAME = '2024-03-05 planning.txt';
const ID = '2024-03-05-00-00-planning';
const PACKET = `packets/${ID}-transcript-output`;
const TEXT = `${inventMeeting(1, 700)}\nBram Cole: I will send the minutes by Friday.\n`;
const OTHER =
  'Zed: The ferry leaves from the north pier all winter.\nYu: Then the leaflet is wrong, and we must reprint it.\n';

async function archiveOf(files = { [NAME]: TEXT }, options?: RunOptions) {
  const set = await setUp(files);
  return {
    ...set,
    first: await set.run(options),
    record: (id = ID) => JSON.parse(set.read(`records/${id}.json`)),
    written: () =>
      filesIn(set.out)
        .filter((path) => !path.startsWith('.'))
        .map((path) => statSync(join(set.out, path)).mtimeMs),
  };
}

describe('the table of reruns', () => {
  test('nothing changed, or only touched: nothing is rewritten', async () => {
    const { sources, statuses, written } = await archiveOf();
    const before = written();
    expect(await statuses()).toEqual([`unchanged ${ID}`]);
    utimesSync(join(sources, NAME), 1, 1);
    expect(await statuses()).toEqual([`unchanged ${ID}`]);
    expect(written()).toEqual(before);
  });

  test('known text at a new place is unchanged, and an edit there keeps the id', async () => {
    const { sources, statuses, written } = await archiveOf();
    const before = written();
    renameSync(join(sources, NAME), join(sources, '2024-03-05 moved.txt'));
    expect(await statuses()).toEqual([`unchanged ${ID}`]);
    expect(written()).toEqual(before);
    writeFiles(sources, { '2024-03-05 moved.txt': `${TEXT}\nAda Brook: One more thing.\n` });
    expect(await statuses()).toEqual([`completed ${ID}`]);
  });

  test('known text with another date is another meeting', async () => {
    const { first } = await archiveOf({ [NAME]: TEXT, '2024-03-12 planning.txt': TEXT });
    expect(first.items.map(({ sessionId }) => sessionId)).toEqual([ID, '2024-03-12-00-00-planning']);
  });

  test('an edit keeps the id, can be undone, and is not undone by an untouched copy', async () => {
    const { sources, statuses, record, expectSound } = await archiveOf({ [NAME]: TEXT, [`copy/${NAME}`]: TEXT });
    writeFiles(sources, { [NAME]: `${TEXT}\nAda Brook: One more thing.\n`, [`copy/${NAME}`]: TEXT });
    expect(await statuses()).toEqual([`completed ${ID}`, `unchanged ${ID}`]);
    await statuses({ force: true });
    expect(record().utterances.at(-1).text).toBe('One more thing.');
    writeFiles(sources, { [NAME]: TEXT });
    expect(await statuses()).toEqual([`completed ${ID}`, `unchanged ${ID}`]);
    expect(record().utterances.at(-1).text).not.toBe('One more thing.');
    await expectSound();
  });

  test('other speech at a known place is a new meeting, and the old one stays', async () => {
    const { sources, statuses, record } = await archiveOf();
    writeFiles(sources, { [NAME]: OTHER });
    expect((await statuses())[0]).toMatch(new RegExp(`^completed ${ID}-[0-9a-f]{6}$`));
    expect(record().utterances[0].speaker).not.toBe('Zed');
  });

  test('a source that is gone or no longer reads keeps its packet, and its id when it comes back', async () => {
    const { sources, out, run, statuses } = await archiveOf();
    const before = snapshot(out);
    writeFiles(sources, { [NAME]: '' });
    expect((await run()).items).toEqual([{ source: join(sources, NAME), status: 'failed', error: expect.anything() }]);
    expect((await run()).items[0]).toMatchObject({ status: 'failed', known: true });
    rmSync(join(sources, NAME));
    expect(await statuses()).toEqual([]);
    expect(snapshot(out)).toEqual(before);
    writeFiles(sources, { [NAME]: `${TEXT}\nAda Brook: Back again.\n` });
    expect(await statuses()).toEqual([`completed ${ID}`]);
  });

  test('a packet without its index is written again', async () => {
    const { out, statuses } = await archiveOf();
    const before = snapshot(out);
    rmSync(join(out, PACKET, '00-index.md'));
    expect(await statuses()).toEqual([`completed ${ID}`]);
    expect(snapshot(out)).toEqual(before);
  });

  test('an option is redone only when it is given, and differs', async () => {
    const { statuses, read } = await archiveOf(undefined, { parent: 'EPIC-1' });
    expect(await statuses()).toEqual([`unchanged ${ID}`]);
    expect(await statuses({ parent: 'EPIC-1' })).toEqual([`unchanged ${ID}`]);
    expect(await statuses({ force: true })).toEqual([`completed ${ID}`]);
    expect(read(`${PACKET}/08-workitems/suggested-tasks.md`)).toContain('> **Parent:** EPIC-1');
    expect(await statuses({ parent: 'EPIC-2' })).toEqual([`completed ${ID}`]);
    expect(read(`${PACKET}/08-workitems/suggested-tasks.md`)).toContain('> **Parent:** EPIC-2');
  });

  test('an upgrade redoes nothing until --refresh, which needs no source', async () => {
    const { sources, out, archive, read, statuses } = await archiveOf();
    const before = snapshot(out);
    const statePath = `.gistree/meetings/${ID}.json`;
    writeFiles(out, { [statePath]: read(statePath).replace(/"tree":\d+/, '"tree":0') });
    expect(await statuses()).toEqual([`unchanged ${ID}`]);
    expect((await command(['run', sources, '--out', out])).stdout).toContain('An older gistree wrote 1 meeting');
    rmSync(join(sources, NAME));
    expect(await statuses({ refresh: true })).toEqual([`completed ${ID}`]);
    expect(await statuses({ refresh: true })).toEqual([]);
    expect((await archive.run([], { force: true })).counts.completed).toBe(1);
    expect(snapshot(out)).toEqual(before);
  });
});

test("a person's edits and additions are moved aside before a rewrite, and never overwritten there", async () => {
  const { out, run, read, expectSound } = await archiveOf();
  writeFiles(out, { [`${PACKET}/01-summary.md`]: 'mine', [`${PACKET}/notes/todo.txt`]: 'also mine' });
  expect((await run({ force: true })).items[0].warnings).toHaveLength(2);
  writeFiles(out, { [`${PACKET}/01-summary.md`]: 'mine again' });
  await run({ force: true });
  const rescued = filesIn(join(out, 'edited', ID)).map((path) => read(`edited/${ID}/${path}`));
  expect(rescued.sort()).toEqual(['also mine', 'mine', 'mine again']);
  rmSync(join(out, 'edited'), { recursive: true });
  writeFiles(out, { [`${PACKET}/01-summary.md`]: 'mine again' });
  await run({ force: true });
  expect(read(`edited/${ID}/01-summary.md`)).toBe('mine again');
  await expectSound();
});

test("what a power cut left empty among gistree's own files is made again", async () => {
  const { out, statuses, expectSound } = await archiveOf();
  const own = filesIn(out).filter((path) => /^\.gistree\/(meetings|texts|catalogue)/.test(path));
  writeFiles(out, Object.fromEntries([...own, KEYS.lease('the catalogue'), KEYS.lease(ID)].map((path) => [path, ''])));
  expect(await statuses()).toEqual([`completed ${ID}`]);
  writeFiles(
    out,
    Object.fromEntries(
      filesIn(out)
        .filter((path) => path.includes('/sources/'))
        .map((path) => [path, '']),
    ),
  );
  expect(await statuses()).toEqual([`unchanged ${ID}`]);
  await expectSound();
});

test('a rerun believes the catalogue only about a meeting whose state has not changed since', async () => {
  const { out, statuses, expectSound } = await archiveOf({ [NAME]: TEXT, '2024-03-06 ferry.txt': OTHER });
  writeFiles(out, { [KEYS.state(ID)]: '' });
  expect(await statuses()).toEqual([`completed ${ID}`, 'unchanged 2024-03-06-00-00-ferry']);
  writeFiles(out, { [KEYS.cataloguePart('2024-03')]: '' });
  expect(await statuses()).toEqual([`unchanged ${ID}`, 'unchanged 2024-03-06-00-00-ferry']);
  await expectSound();
});

test('a meeting that shrinks leaves no stray part behind', async () => {
  const long = inventMeeting(1, 30_000);
  const { sources, out, statuses, expectSound } = await archiveOf({ [NAME]: long });
  expect(existsSync(join(out, PACKET, '09-transcript/transcript-002.md'))).toBe(true);
  writeFiles(sources, { [NAME]: long.slice(0, 40_000) });
  expect(await statuses()).toEqual([`completed ${ID}`]);
  expect(existsSync(join(out, 'edited'))).toBe(false);
  await expectSound();
});

test('in a file of many, only new and changed conversations are processed', async () => {
  const line = (content: string) => `${JSON.stringify({ messages: [{ role: 'user', content }] })}\n`;
  const [name, start] = ['2024-03-05 chats.jsonl', line('How do I proof dough?') + line('Which glue holds leather?')];
  const { sources, run, record } = await archiveOf({ [name]: start });
  writeFiles(sources, { [name]: start + line('When do swallows return?') });
  const { items } = await run();
  expect(items.map(({ status }) => status)).toEqual(['unchanged', 'unchanged', 'completed']);
  expect(new Set(items.map(({ sessionId }) => record(sessionId).source.sha256)).size).toBe(1);
});

describe('session ids', () => {
  test('a hundred files with one name and date are a hundred meetings, and stay so', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 100 }, (_, index) => [`${index}/${NAME}`, inventMeeting(index, 60)]),
    );
    const { first, run, expectSound } = await archiveOf(files);
    expect(new Set(first.items.map(({ sessionId }) => sessionId)).size).toBe(100);
    expect((await run()).counts.unchanged).toBe(100);
    await expectSound();
  });

  test("without a date, the file's day is used and marked as a guess", async () => {
    const [sources, out] = [scratch({ 'ferry.txt': OTHER }), scratch()];
    utimesSync(join(sources, 'ferry.txt'), new Date(), new Date('2021-06-30T23:30:00Z'));
    const { json } = await gistree(['run', sources, '--out', out, '--json'], { env: { TZ: 'Asia/Tokyo' } });
    expect(json.items[0].sessionId).toBe('2021-06-30-00-00-ferry');
    expect(snapshot(out)['packets/2021-06-30-00-00-ferry-transcript-output/00-index.md']).toContain(
      '2021-06-30 (a guess',
    );
  });

  test('the archive remembers its time zone', async () => {
    const vtt = (text: string) => `WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nAnn: ${text}\n`;
    const { first, sources, statuses } = await archiveOf(
      { 'GMT20240312-230214_Recording.vtt': vtt('Hello.') },
      { timezone: 'Europe/Sofia' },
    );
    expect(first.items[0].sessionId).toMatch(/^2024-03-13-01-02-/);
    writeFiles(sources, { 'GMT20240712-100000_Recording.vtt': vtt('Goodbye.') });
    expect((await statuses())[1]).toMatch(/^completed 2024-07-12-13-00-/);
  });
});

describe('real folders', () => {
  const lines = TEXT.trim().split('\n\n');
  const clock = (seconds: number) => new Date(seconds * 1000).toISOString().slice(11, 23);
  const vtt = (strip: boolean) =>
    `WEBVTT\n\n${lines.map((line, index) => `${clock(index * 9)} --> ${clock(index * 9 + 8)}\n${strip ? line.replace(/^.*?: /, '') : line}\n`).join('\n')}`;
  const [CAPTIONS, TRANSCRIPT] = ['GMT20240312-150214_Recording.cc.vtt', 'GMT20240312-150214_Recording.transcript.vtt'];

  test('of two exports of one meeting, the one with speakers is kept', async () => {
    const { first, sources, statuses } = await archiveOf({ [CAPTIONS]: vtt(true), [TRANSCRIPT]: vtt(false) });
    expect(first.items).toMatchObject([
      { status: 'skipped', duplicateOf: join(sources, TRANSCRIPT) },
      { status: 'completed' },
    ]);
    expect(await statuses()).toEqual(['skipped undefined', `unchanged ${first.items[1].sessionId}`]);
    rmSync(join(sources, TRANSCRIPT));
    expect(await statuses()).toEqual(['skipped undefined']);
  });

  test('a better export that comes later takes over the meeting', async () => {
    const { first, sources, out, statuses, record } = await archiveOf({ [CAPTIONS]: vtt(true) });
    const { sessionId } = first.items[0];
    writeFiles(sources, { [TRANSCRIPT]: vtt(false) });
    expect(await statuses()).toEqual(['skipped undefined', `completed ${sessionId}`]);
    expect([record(sessionId).source.name, filesIn(join(out, 'records')).length]).toEqual([TRANSCRIPT, 1]);
  });

  test('zips are opened, and globs choose what is read', async () => {
    const zip = zipSync({ '../../2024-01-02 inner.txt': strToU8(OTHER), 'audio.mp3': new Uint8Array(9) });
    const { first } = await archiveOf(
      { 'old/all.ZIP': zip, [`drafts/${NAME}`]: TEXT, 'a.md': OTHER },
      { include: ['*.{zip,txt}'], exclude: ['drafts'] },
    );
    expect(first.items.map(({ status, sessionId }) => sessionId ?? status).sort()).toEqual([
      '2024-01-02-00-00-inner',
      'skipped',
    ]);
  });

  test('an unpacked Slack export has the names that its zip has', async () => {
    const zip = readFileSync(join(ROOT, 'packages/readers/samples/slack-export.zip'));
    const { first, record } = await archiveOf(unzipSync(zip));
    const { sessionId } = first.items.find(({ status }) => status === 'completed');
    expect(record(sessionId).utterances[0].speaker).toBe('Runa Castellanos');
  });

  test('an archive that was copied elsewhere is still known', async () => {
    const { sources, out } = await archiveOf();
    const copy = scratch();
    cpSync(out, copy, { recursive: true });
    writeFileSync(join(copy, 'index.md'), 'stale');
    expect((await (await open(copy)).run(sources)).counts.unchanged).toBe(1);
    expect(snapshot(copy)).toEqual(snapshot(out));
  });
});

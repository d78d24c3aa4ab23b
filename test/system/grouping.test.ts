import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KEYS } from '@gistree/pipeline';
import { describe, expect, test, vi } from 'vitest';
import { EXPORTS, remarks, zip } from '../../packages/readers/src/testing/exports.ts';
import { filesIn, scratch, snapshot, writeFiles } from '../support/cli.ts';
import { CASES, open, setUp } from '../support/library.ts';

const ID = '2026-02-02-00-00-ops-068';
const [RAW, CORRECTED, CHAT, DATA] = ['transcript.vtt', 'transcript_corrected.vtt', 'chat.txt', 'tldr.json'].map(
  (name) => `ops/2026-02-02_068/${name}`,
);
const FILES = {
  [CHAT]: '00:00:20\tDana Wu:\tThe slate quote is in the shared drive.\n',
  [DATA]: '{"highlights": []}',
  [RAW]: EXPORTS.vtt(remarks(300)).replaceAll('gutters', 'cutters'),
  [CORRECTED]: EXPORTS.vtt(remarks(300)),
};
const only = (...names) => Object.fromEntries(names.map((name) => [name, FILES[name]]));
const brief = ({ items }) =>
  items.map(({ status, sessionId, partOf }) =>
    [status, sessionId ?? (partOf && `in ${partOf}`)].filter(Boolean).join(' '),
  );
const idsIn = async (archive) => (await archive.list()).items.map(({ sessionId }) => sessionId);

test('a folder of one call is one meeting, and a rerun fetches nothing', async () => {
  const { run, archive, sources, out, expectSound } = await setUp(FILES);
  const planned = await run({ dryRun: true });
  expect(planned.items.at(-1)?.planned).toEqual({ title: 'ops 068', series: 'ops', date: '2026-02-02' });
  expect([brief(planned), filesIn(out)]).toEqual([
    [`skipped in ${ID}`, 'skipped', `skipped in ${ID}`, `pending ${ID}`],
    [],
  ]);

  const first = await run();
  expect(brief(first)).toEqual([`skipped in ${ID}`, 'skipped', `skipped in ${ID}`, `completed ${ID}`]);
  expect(first.items[2].duplicateOf).toBe(join(sources, CORRECTED));
  const { source, sources: files, series } = await archive.meeting(ID);
  expect([source.name, series, files?.map(({ role }) => role)]).toEqual([
    'transcript_corrected.vtt',
    'ops',
    ['transcript', 'chat', 'copy'],
  ]);
  await expectSound();

  const fetch = vi.spyOn(archive.places, 'fetch');
  expect([brief(await run()).at(-1), fetch.mock.calls]).toEqual([`unchanged ${ID}`, []]);
});

test('a zip, or any parent folder, gives the same meeting', async () => {
  const { run, read, sources } = await setUp(FILES);
  await run();
  for (const source of [join(sources, 'ops/2026-02-02_068'), join(scratch({ 'all.zip': zip(FILES) }), 'all.zip')]) {
    const archive = await open();
    expect(brief(await archive.run(source)).sort()).toEqual([
      `completed ${ID}`,
      'skipped',
      `skipped in ${ID}`,
      `skipped in ${ID}`,
    ]);
    expect(await archive.meeting(ID)).toEqual(JSON.parse(read(`records/${ID}.json`)));
  }
});

test.for([
  [RAW, CHAT, CORRECTED],
  [CORRECTED, RAW, CHAT],
  [CHAT, RAW, CORRECTED],
])('files that arrive one by one update one meeting: %s, %s, %s', async (names) => {
  const { run, archive, sources, expectSound } = await setUp({});
  const ids = new Set<string>();
  for (const name of names) {
    writeFiles(sources, only(name));
    expect((await run()).counts).toMatchObject({ completed: 1, unchanged: 0, failed: 0 });
    for (const id of await idsIn(archive)) ids.add(id);
  }
  const [id] = ids;
  expect([ids.size, await archive.meeting(id)]).toMatchObject([1, { title: 'ops 068', sources: { length: 3 } }]);
  appendFileSync(join(sources, CHAT), '00:01:00\tDana Wu:\tAnd the ladders.\n');
  expect(brief(await run()).at(-1)).toBe(`completed ${id}`);
  expect((await archive.search('"And the ladders"', { exact: true })).items).toMatchObject([{ sessionId: id }]);
  await expectSound();
});

test.for([[[CHAT]], [[CORRECTED]], [[RAW, CORRECTED]], [[CHAT, CORRECTED]]])(
  'a meeting stays whole when %s expires',
  async ([names]) => {
    const { run, archive, sources, speechOf } = await setUp(FILES);
    await run();
    const speech = await speechOf(ID);
    for (const name of names) rmSync(join(sources, name));
    for (const options of [{}, {}, { force: true }]) {
      expect((await run(options)).counts).toMatchObject({
        failed: 0,
        pending: 0,
        ...(!options.force && { completed: 0 }),
      });
      expect([await idsIn(archive), await speechOf(ID)]).toEqual([[ID], speech]);
    }
  },
);

test('a removed meeting does not come back through any of its files', async () => {
  const { run, archive, sources } = await setUp(only(RAW, CHAT));
  await run();
  await archive.remove(ID);
  expect(brief(await run())).toEqual(['skipped', 'skipped']);
  writeFiles(sources, only(CORRECTED));
  expect(brief(await run())).toEqual(['skipped', 'skipped', 'skipped']);
  expect(brief(await archive.run(join(sources, CHAT)))).toEqual(['skipped']);
  expect(brief(await run({ restore: true })).at(-1)).toBe(`completed ${ID}`);
  expect((await archive.meeting(ID)).sources).toHaveLength(3);
});

test('a chat that comes after its meeting was removed stays out when the transcript expires', async () => {
  const { run, archive, sources } = await setUp(only(CORRECTED));
  await run();
  await archive.remove(ID);
  writeFiles(sources, only(CHAT));
  await run();
  rmSync(join(sources, CORRECTED));
  expect(brief(await run())).toEqual(['skipped']);
});

test.for([
  [CHAT, CORRECTED, '\n00:09:00.000 --> 00:09:04.000\n<v Ana Ruiz>And the ladders.</v>\n'],
  [CORRECTED, CHAT, '00:01:00\tDana Wu:\tAnd the ladders.\n'],
])('when %s has expired and %s changes, the meeting has both until it is removed', async ([gone, changed, more]) => {
  const { run, archive, sources, out, read, speechOf, expectSound } = await setUp(only(CHAT, CORRECTED));
  await run();
  const before = (await speechOf(ID)).split('\n');
  rmSync(join(sources, gone));
  appendFileSync(join(sources, changed), more);
  expect(brief(await run())).toEqual([`completed ${ID}`]);
  expect((await speechOf(ID)).split('\n').sort()).toEqual([...before, 'And the ladders.'].sort());
  await expectSound();
  await archive.remove(ID);
  expect(filesIn(out).filter((path) => /slate|gutters/.test(read(path)))).toEqual([]);
});

test('copies of a transcript with different chats are one meeting with both, in one batch or in two', async () => {
  const files = {
    ...only(CHAT, CORRECTED),
    [`backup/${CORRECTED}`]: FILES[CORRECTED],
    [`backup/${CHAT}`]: '00:00:40\tEli Park:\tThe plumber comes on Monday.\n',
  };
  for (const batches of [['.'], ['ops', 'backup']]) {
    const { archive, sources, speechOf } = await setUp(files);
    for (const folder of batches) expect((await archive.run(join(sources, folder))).counts.completed).toBe(1);
    expect([await idsIn(archive), await speechOf(ID)]).toEqual([[ID], expect.stringMatching(/slate.*plumber/s)]);
  }
});

test('a chat that is left over does not join the next meeting under its name', async () => {
  const { run, sources, speechOf } = await setUp(only(CHAT, CORRECTED));
  await run();
  writeFiles(sources, { [CORRECTED]: EXPORTS.vtt(remarks(300, 2)) });
  const [chat, { sessionId }] = (await run()).items;
  expect([chat.partOf, await speechOf(sessionId)]).toEqual([ID, expect.not.stringContaining('slate')]);
  writeFiles(sources, { [CHAT]: '00:00:40\tEli Park:\tThe plumber comes on Monday.\n' });
  expect(brief(await run())).toEqual([`skipped in ${sessionId}`, `completed ${sessionId}`]);
});

test('a chat stays with its meeting when its transcript expires beside another', async () => {
  const { run, sources, speechOf } = await setUp({
    '2026-03-02/Roof.vtt': FILES[RAW],
    '2026-03-02/chat.txt': FILES[CHAT],
  });
  const [{ sessionId: roof }] = (await run()).items;
  rmSync(join(sources, '2026-03-02/Roof.vtt'));
  writeFiles(sources, { '2026-03-02/Budget.vtt': EXPORTS.vtt(remarks(300, 2)) });
  const [budget, chat] = (await run()).items;
  expect([chat.partOf, await speechOf(budget.sessionId)]).toEqual([roof, expect.not.stringContaining('slate quote')]);
});

test('two stretches of one chat give each message once, whatever the line endings of their transcripts', async () => {
  const messages = remarks(144, 3).map(({ text }, index) => `00:${10 + index}:00\tDana Wu:\t${text}\n`);
  const { run, archive } = await setUp({
    [CORRECTED]: FILES[CORRECTED],
    [CHAT]: messages.slice(0, 9).join(''),
    [`tom/${CORRECTED}`]: FILES[CORRECTED].replaceAll('\n', '\r\n'),
    [`tom/${CHAT}`]: messages.slice(3).join(''),
  });
  expect((await run()).counts.completed).toBe(1);
  const typed = (await archive.meeting(ID)).utterances.filter(({ channel }) => channel === 'chat');
  expect(typed.map(({ text }) => text)).toEqual(remarks(144, 3).map(({ text }) => text));
});

test('a dry run knows a lone copy of a chat for a part of the meeting that it would write', async () => {
  const { run } = await setUp({ ...only(CHAT, CORRECTED), 'saved/2026-02-02 chat.txt': FILES[CHAT] });
  expect(brief(await run({ dryRun: true }))).toEqual([`skipped in ${ID}`, `pending ${ID}`, `skipped in ${ID}`]);
  expect(brief(await run())).toEqual([`skipped in ${ID}`, `completed ${ID}`, `skipped in ${ID}`]);
});

test('verify names a damaged or missing copy of the texts of a meeting’s files', async () => {
  const { run, archive, out } = await setUp(FILES);
  await run();
  writeFiles(out, { [KEYS.pieces(ID)]: '[{' });
  expect((await archive.verify()).faults).toMatchObject([{ path: KEYS.pieces(ID) }]);
  rmSync(join(out, KEYS.pieces(ID)));
  expect((await archive.verify()).faults).toMatchObject([{ path: KEYS.pieces(ID) }]);
  await run({ force: true });
  expect((await archive.verify()).faults).toEqual([]);
});

describe('after a removal', () => {
  const MINUTES = 'ops/2026-02-02_068/minutes.md';
  const minutesOf = (news) =>
    `# Minutes\n\n## Decisions\n\n${remarks(240, 4)
      .map(({ text }) => `- ${text}\n`)
      .join('')}- ${news}\n`;
  async function removed(more = only(CHAT)) {
    const made = await setUp({ ...only(CORRECTED), ...more });
    await made.run();
    await made.archive.remove(ID);
    return made;
  }

  test('the next meeting under its names has its minutes, though they follow one pattern', async () => {
    const { run, sources, speechOf } = await removed({ [MINUTES]: minutesOf('Hire a crane.') });
    writeFiles(sources, { [CORRECTED]: EXPORTS.vtt(remarks(300, 2)), [MINUTES]: minutesOf('Sell the van.') });
    expect(await speechOf((await run()).items[1].sessionId)).toContain('Sell the van.');
  });

  test('an edit of its chat stays out in any folder', async () => {
    const { run, sources } = await removed();
    rmSync(join(sources, CORRECTED));
    const edited = `${FILES[CHAT]}00:01:00\tDana Wu:\tThanks.\n`;
    writeFiles(sources, { [CHAT]: edited });
    await run();
    writeFiles(sources, { [`backup/${CHAT}`]: edited });
    expect(brief(await run())).toEqual(['skipped', 'skipped']);
  });

  test('a transcript that is restored alone gets its chat back at the next run', async () => {
    const { run, archive, sources, speechOf } = await removed();
    await archive.run(join(sources, CORRECTED), { restore: true });
    expect([brief(await run()), await speechOf(ID)]).toEqual([
      [`skipped in ${ID}`, `completed ${ID}`],
      expect.stringContaining('slate'),
    ]);
  });

  test('files that are restored apart stay so', async () => {
    const { run } = await removed();
    await run({ restore: true, group: false });
    expect((await run()).counts).toMatchObject({ unchanged: 2, skipped: 0 });
  });
});

test('the next meeting under a name is its own, though it reads out the standing agenda', async () => {
  const points = remarks(36, 5);
  const agenda = `# Agenda\n\n${points.map(({ text }) => `- ${text}\n`).join('')}`;
  const { run, archive, sources } = await setUp({ ...only(CORRECTED), 'ops/2026-02-02_068/agenda.md': agenda });
  await run();
  writeFiles(sources, { [CORRECTED]: EXPORTS.vtt([...points, ...remarks(300, 2).slice(3)]) });
  await run();
  expect(await idsIn(archive)).toHaveLength(2);
});

test('two meetings may have the same chat and the same agenda', async () => {
  const folder = (number, seed) => ({
    [`ops/${number}/transcript.vtt`]: EXPORTS.vtt(remarks(300, seed)),
    [`ops/${number}/chat.txt`]: FILES[CHAT],
    [`ops/${number}/agenda.md`]: '# Agenda\n\n- Updates\n',
  });
  const { run, archive, sources } = await setUp(folder('01', 1));
  await run();
  writeFiles(sources, folder('02', 2));
  expect((await run()).counts).toMatchObject({ completed: 1, unchanged: 1 });
  expect(await idsIn(archive)).toHaveLength(2);
});

describe('an archive that has the files apart', () => {
  async function apart() {
    const made = await setUp(FILES);
    const [chat, , raw, corrected] = (await made.run({ group: false })).items.map(({ sessionId }) => sessionId);
    return { ...made, chat, raw, corrected };
  }

  test('is left so by a plain run, which counts what would be regrouped', async () => {
    const { run, out } = await apart();
    const before = snapshot(out);
    const { items, counts } = await run();
    expect([counts.unchanged, items.filter(({ regroupable }) => regroupable).length]).toEqual([3, 3]);
    expect(snapshot(out)).toEqual(before);
  });

  test('is regrouped by refresh: every id still opens, and edits survive', async () => {
    const { run, archive, out, read, chat, raw, corrected, expectSound } = await apart();
    for (const id of [chat, corrected])
      appendFileSync(join(out, `packets/${id}-transcript-output/01-summary.md`), `Mine, in ${id}`);
    const { items } = await run({ refresh: true });
    expect(items.at(-1)).toMatchObject({ status: 'completed', sessionId: corrected, absorbed: [raw, chat] });
    expect(await idsIn(archive)).toEqual([corrected]);
    for (const id of [chat, raw])
      expect(await archive.meeting(id)).toMatchObject({ sessionId: corrected, title: 'ops 068' });
    expect(read(`edited/${corrected}/${chat}/01-summary.md`)).toContain(`Mine, in ${chat}`);
    expect(read(`edited/${corrected}/01-summary.md`)).toContain(`Mine, in ${corrected}`);
    expect(read(`replaced/${corrected}/${raw}.json`)).toContain('cutters');
    await expect(archive.resolve(chat, { isFinal: true })).rejects.toThrow(`is now a part of ${corrected}`);
    expect((await run()).counts).toMatchObject({ completed: 0, unchanged: 1 });
    await expectSound();
  });

  test('does not get back a chat that was removed', async () => {
    const { run, archive, chat, corrected, speechOf } = await apart();
    await archive.remove(chat);
    await run({ refresh: true });
    expect([await idsIn(archive), await speechOf(corrected)]).toEqual([
      [corrected],
      expect.not.stringContaining('slate'),
    ]);
  });
});

test('a series is found when its name recurs, is kept, and can be set', async () => {
  const { run, archive, sources } = await setUp({ '2026-05-04 Ops.vtt': FILES[RAW] });
  const seriesOf = async () => (await archive.list()).items.map(({ series }) => series);
  await run();
  expect(await seriesOf()).toEqual([null]);
  writeFiles(sources, { '2026-05-11 Ops.vtt': EXPORTS.vtt(remarks(300, 2)) });
  await run();
  rmSync(join(sources, '2026-05-04 Ops.vtt'));
  await run({ force: true });
  expect(await seriesOf()).toEqual(['Ops', 'Ops']);
  await run({ series: 'Operations' });
  await run({ force: true });
  expect(await seriesOf()).toEqual(['Operations', 'Ops']);
});

test('a side file that is named directly is tried', async () => {
  const { run, archive, sources } = await setUp({
    'README.md': '# Ops\n\nWe meet on Mondays.\n',
    'data.json': '{"a": 1}',
  });
  expect(brief(await run())).toEqual(['skipped', 'skipped']);
  const { counts } = await archive.run(['README.md', 'data.json'].map((name) => join(sources, name)));
  expect(counts).toMatchObject({ completed: 1, failed: 1 });
});

test.for([
  ['side-files', 'labels', ['transcript']],
  ['same-meeting-copies', 'labels', ['transcript', 'copy']],
  ['agenda-and-transcript', 'HBC 07', ['transcript', 'notes']],
] as const)('%s is one meeting, on 4 May', async ([name, title, roles]) => {
  const { run, archive, sources, expectSound } = await setUp({});
  cpSync(join(CASES, name), sources, { recursive: true });
  expect((await run()).counts).toMatchObject({ completed: 1, failed: 0 });
  const record = await archive.meeting((await idsIn(archive))[0]);
  expect([record.title, record.date?.slice(0, 10), record.sources?.map(({ role }) => role)]).toEqual([
    title,
    '2026-05-04',
    roles,
  ]);
  await expectSound();
});

test('a meeting that its agenda dates at last gets an id of that day, to which the old one leads', async () => {
  const { run, archive, sources } = await setUp({});
  cpSync(join(CASES, 'agenda-and-transcript'), sources, { recursive: true });
  await run({ group: false });
  const before = await idsIn(archive);
  await run({ refresh: true });
  expect([before.length, await idsIn(archive)]).toEqual([2, ['2026-05-04-00-00-hbc-07']]);
  for (const id of before) expect((await archive.meeting(id)).sessionId).toBe('2026-05-04-00-00-hbc-07');
});

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KEYS } from '@gistree/pipeline';
import { expect, test } from 'vitest';
import { filesIn, scratch, snapshot, writeFiles } from '../support/cli.ts';
import { open, setUp } from '../support/library.ts';

const [FILE, ID] = ['2024-05-06 Depot.txt', '2024-05-06-00-00-depot'];
const ROTA = 'Ines Varga: I will send the rota to the drivers by Friday.';
const TYRES = 'Pavel Okoro: I will order the winter tyres next month.';
const PERMIT = 'Dana Wu: I will renew the parking permit by Tuesday.';
const TALK = [
  'Pavel Okoro: The depot was busy, and the new loading bay has made the mornings much easier for everyone.',
  'Dana Wu: The drivers like it too, although the ramp is steep when it rains and the lights come on late.',
  'Ines Varga: Deliveries were up by a tenth, mostly in the north of the town, where the new shops opened.',
];
const meeting = (...lines: string[]) => ({ [FILE]: [...TALK, ...lines].join('\n') });

async function depot(cacheFolder = scratch()) {
  const made = await setUp(meeting(ROTA, TYRES), { cacheFolder });
  await made.run();
  const [rota, tyres] = (await made.archive.items()).items;
  const states = async (filter = {}, archive = made.archive) =>
    (await archive.items(filter)).items.map(({ text, status }) => `${/rota|tyres|permit/.exec(text)} ${status}`);
  return { ...made, rota, tyres, states };
}

test('a mark stays on its task after an edit, a forced rerun and a lost index, and rewrites no meeting', async () => {
  const cache = scratch();
  const { archive, run, sources, out, rota, states, expectSound } = await depot(cache);
  const before = snapshot(out);
  await archive.mark(rota.key, { status: 'done', by: 'Dana' });
  expect(snapshot(out)).toEqual(before);

  writeFiles(sources, meeting(PERMIT, ROTA, TYRES));
  await run({ force: true });
  await archive.close();
  rmSync(cache, { recursive: true });
  const again = await open(out, { cacheFolder: cache });
  expect(await states({}, again)).toEqual(['permit open', 'rota done', 'tyres open']);
  expect([rota.id, ...(await again.items({ status: 'done' })).items]).toMatchObject([
    'ACT-001',
    { id: 'ACT-002', key: rota.key, changes: [{ by: 'Dana', status: 'done', at: expect.stringMatching(/^20.*Z$/) }] },
  ]);
  await expectSound();
});

test.each([
  ['a slip is mended and its day moved', ROTA.replace('drivers', 'driverss').replace('Friday', 'Thursday'), {}],
  ['its speaker is renamed', ROTA, { speakers: { 'Ines Varga': 'Inés V.' } }],
])('a mark follows its task when %s', async (_, line, options) => {
  const { archive, run, sources, rota, states } = await depot();
  await archive.mark(rota.key, { status: 'done' });
  writeFiles(sources, meeting(TYRES, line));
  await run(options);
  expect(await states()).toEqual(['tyres open', 'rota done']);
  expect((await archive.mark(rota.key, { note: 'By post' })).id).toBe('ACT-002');
});

test('a marked task that is gone stays listed, and its mark passes to no look-alike', async () => {
  const { archive, run, sources, rota } = await depot();
  await archive.mark(rota.key, { status: 'done' });
  writeFiles(sources, meeting(ROTA.replace('drivers', 'cleaners'), TYRES));
  await run();
  expect((await archive.items()).items).toMatchObject([
    { quote: expect.stringContaining('cleaners'), status: 'open' },
    { status: 'open' },
    { key: rota.key, quote: rota.quote, status: 'done', isFound: false },
  ]);
});

test('marks go with a meeting that regrouping takes into another, and their keys still work', async () => {
  const text = meeting(ROTA, TYRES)[FILE];
  const { archive, run } = await setUp({
    'ops/2024-05-06/transcript.txt': text.replace('ramp', 'rump'),
    'ops/2024-05-06/transcript_corrected.txt': text,
  });
  await run({ group: false });
  const [rota, , , tyres] = (await archive.items()).items;
  expect(rota.sessionId).not.toBe(tyres.sessionId);
  await archive.mark(rota.key, { status: 'done' });
  await archive.mark(tyres.key, { owner: 'Dana Wu' });
  await run({ refresh: true });
  for (const { key } of [rota, tyres]) await archive.mark(key, { note: 'Checked' });
  expect((await archive.list()).total).toBe(1);
  expect((await archive.items()).items).toMatchObject([
    { key: rota.key, status: 'done', note: 'Checked', isFound: true },
    { key: tyres.key, owner: 'Dana Wu', note: 'Checked', isFound: true },
  ]);
});

test('writers at the same time lose none of their changes', async () => {
  const { archive, out, rota, tyres } = await depot();
  const writers = await Promise.all([1, 2, 3].map(() => open(out)));
  await Promise.all(
    writers.flatMap((writer, index) => [rota, tyres].map(({ key }) => writer.mark(key, { note: 'x', by: `${index}` }))),
  );
  for (const { changes } of (await archive.items()).items)
    expect(
      changes
        .map(({ by }) => by)
        .sort()
        .join(),
    ).toBe('0,1,2');
});

test('filters and task files follow corrections, and say what they could not judge', async () => {
  const { archive, rota, tyres, states } = await depot();
  expect([rota.due, tyres.due]).toEqual(['2024-05-10', 'next month']);
  expect(await archive.items({ overdue: true })).toMatchObject({ items: [{ key: rota.key }], dueInWords: 1 });
  await archive.mark(tyres.key, { owner: 'Dana Wu', due: '2024-05-07' });
  expect(await states({ sort: 'due', overdue: true })).toEqual(['tyres open', 'rota open']);
  expect([await states({ owner: 'pavel' }), await states({ owner: 'dana' })]).toEqual([[], ['tyres open']]);
  const [task] = await archive.reader.exportTasks(ID, (await archive.items({ owner: 'dana' })).items, 1);
  expect(task.text).toMatch(/Owner:\*\* Dana Wu[\s\S]*due date: 2024-05-07/);

  await archive.mark(rota.key, { status: 'dismissed' });
  await archive.mark(tyres.key, { status: 'done' });
  expect([await states(), await states({ overdue: true })]).toEqual([['tyres done'], []]);
  expect(await states({ status: 'all' })).toEqual(['rota dismissed', 'tyres done']);
});

test('a wrong mark says what is wrong, and damaged marks are never started afresh', async () => {
  const { archive, out, rota } = await depot();
  await expect(archive.mark('ACT-001', { status: 'done' })).rejects.toThrow('is not a key');
  await expect(archive.mark(rota.key, {})).rejects.toThrow('Give a status');
  await expect(archive.mark(rota.key, { due: 'Friday' })).rejects.toThrow('YYYY-MM-DD');
  await expect(archive.mark(`${rota.key.slice(0, -6)}000000`, { note: '' })).rejects.toThrow('No item has the key');
  writeFiles(out, { [KEYS.marks(ID)]: '[{' });
  await expect(archive.mark(rota.key, { status: 'done' })).rejects.toThrow(KEYS.marks(ID));
  await expect(archive.items()).rejects.toThrow(KEYS.marks(ID));
});

test('removing a meeting deletes its marks', async () => {
  const { archive, out, rota } = await depot();
  await archive.mark(rota.key, { note: 'A secret' });
  await archive.remove(ID);
  expect(filesIn(out).filter((path) => /secret|rota/.test(readFileSync(join(out, path), 'utf8')))).toEqual([]);
  await expect(archive.mark(rota.key, { status: 'done' })).rejects.toMatchObject({ code: 'not_found' });
});

test('verify names damaged marks and aliases, which nothing can make again', async () => {
  const { archive, out } = await depot();
  writeFiles(out, { [KEYS.marks(ID)]: '[{', [KEYS.people]: '{}' });
  expect((await archive.verify()).faults.map(({ path }) => path)).toEqual([KEYS.marks(ID), KEYS.people]);
});

test('a question that had an answer is listed once it is marked', async () => {
  const { archive, run } = await setUp(
    meeting('Dana Wu: When does the permit run out?', 'Ines Varga: It runs out in June.'),
  );
  await run();
  const [{ key }] = (await archive.items({ kind: 'all' })).items.filter(({ answer }) => answer);
  await archive.mark(key, { status: 'done' });
  expect((await archive.items({ kind: 'question', status: 'done' })).items).toMatchObject([{ key }]);
});

test('the exported page has corrections, and leaves out what was dismissed', async () => {
  const { archive, rota, tyres } = await depot();
  await archive.mark(rota.key, { status: 'done', owner: 'Dana Wu', due: '2024-06-01' });
  await archive.mark(tyres.key, { status: 'dismissed' });
  const [, tasks] = /Who does what(.*?)<h2>/s.exec(await archive.reader.exportPage(ID));
  expect(tasks).toContain('<b>Dana Wu:</b> Send the rota to the drivers (done) (due 2024-06-01)');
  expect(tasks).not.toContain('tyres');
});

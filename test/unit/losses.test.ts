// The ways in which a meeting could be lost, or come back.
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { KEYS } from '@gistree/pipeline';
import { acceptJob, itemsOf, newStopFlag, retryJob } from '@gistree/pipeline/jobs';
import { findInputs } from '@gistree/pipeline/sources';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { appendInputs, inputAt } from '../../packages/pipeline/src/jobs/pages.ts';
import { EXPORTS, remarks } from '../../packages/readers/src/testing/exports.ts';
import { filesIn, scratch, writeFiles } from '../support/cli.ts';
import { carryOut } from '../support/jobs.ts';
import { CASES, open, setUp } from '../support/library.ts';
import { stallAt } from '../support/stall.ts';

const [MONDAY, TUESDAY] = ['mon', 'tue'].map((day) => readFileSync(join(CASES, `reused-name/${day}.txt`), 'utf8'));
const NAME = '2024-03-05 planning.txt';
const ID = '2024-03-05-00-00-planning';
const TEXT = inventMeeting(1, 700);
const EDITED = `${TEXT}\nAda Brook: I will bring the ferry timetable tomorrow.\n`;
const batch = () => ({ id: 'batch', attempt: 1, timezone: 'UTC', options: {}, stop: newStopFlag() });

describe.each([
  ['dated', (text: string) => text],
  ['undated', (text: string) => text.replace(/^Date:.*\n/m, '')],
])('a %s meeting whose file name is used again', (_, shape) => {
  const [monday, tuesday] = [MONDAY, TUESDAY].map(shape);

  test.each(['monday.txt', 'zz monday.txt'])('stays, when it has moved to %s', async (moved) => {
    const { sources, run, speechOf, expectSound } = await setUp({ 'standup.txt': monday });
    const [{ sessionId }] = (await run()).items;
    renameSync(join(sources, 'standup.txt'), join(sources, moved));
    writeFiles(sources, { 'standup.txt': tuesday });
    const { counts, items } = await run();
    expect(counts).toMatchObject({ completed: 1, unchanged: 1 });
    expect(await speechOf(sessionId)).toContain('invoice exporter');
    expect(await speechOf(items.find(({ status }) => status === 'completed').sessionId)).toContain('interviewing');
    await expectSound();
  });

  test('bars no other meeting when it is removed', async () => {
    const { sources, archive, run } = await setUp({ 'standup.txt': monday });
    await archive.remove((await run()).items[0].sessionId);
    writeFiles(sources, { 'standup.txt': tuesday });
    expect((await run()).counts.completed).toBe(1);
  });
});

test('a rerun brings back a meeting that another was taken to be an edit of', async () => {
  const { sources, archive, run, speechOf, expectSound } = await setUp({ 'standup.txt': MONDAY });
  const [{ sessionId }] = (await run()).items;
  writeFiles(sources, { 'monday.txt': MONDAY });
  await run();
  writeFiles(sources, { 'standup.txt': TUESDAY });
  const [input] = await findInputs(archive.places, [join(sources, 'standup.txt')], {});
  await archive.here.processInput(batch(), { ...input, replaces: sessionId });
  expect(await speechOf(sessionId)).toContain('interviewing');

  const [monday, tuesday] = (await run()).items;
  expect([monday.status, tuesday]).toMatchObject(['completed', { status: 'unchanged', sessionId }]);
  expect(await speechOf(monday.sessionId)).toContain('invoice exporter');
  await expectSound();
  await archive.remove(sessionId);
  writeFiles(sources, { 'another copy.txt': MONDAY });
  expect((await run()).counts).toMatchObject({ unchanged: 2, skipped: 1 });
});

test('a corrected transcript that is sent to replace a meeting keeps its chat', async () => {
  const chat = { '2024-03-05 planning chat.txt': '00:00:55\tDee Quill:\tThe plumber comes on Monday\n' };
  const { archive, run, speechOf } = await setUp({ [NAME]: TEXT, ...chat });
  await run();
  const [input] = await findInputs(archive.places, [join(scratch({ 'fixed.txt': EDITED }), 'fixed.txt')], {});
  await archive.here.processInput(batch(), { ...input, replaces: ID });
  expect((await run()).counts.completed).toBe(0);
  expect(await speechOf(ID)).toMatch(/ferry timetable.*plumber/s);
});

test('speech that an edit drops is kept, until the meeting is removed', async () => {
  const { sources, out, archive, run, read, expectSound } = await setUp({ [NAME]: TEXT });
  await run();
  writeFiles(sources, { [NAME]: EDITED });
  expect((await run()).items[0].warnings).toBeUndefined();
  writeFiles(sources, { [NAME]: TEXT.slice(0, 1500) });
  const [{ sessionId, warnings }] = (await run()).items;
  expect([sessionId, read(/replaced\/\S+/.exec(warnings[0])[0])]).toEqual([ID, EDITED]);
  await expectSound();
  await archive.remove(ID);
  expect(existsSync(join(out, 'replaced'))).toBe(false);
});

describe('a batch that is held up', () => {
  async function heldUp(method: string, pattern: RegExp, before?: string) {
    const set = await setUp({ [NAME]: before ?? TEXT });
    if (before) await set.run().then(() => writeFiles(set.sources, { [NAME]: TEXT }));
    const slow = await open(set.out, { leaseMilliseconds: 100 });
    const { reached, resume } = stallAt(slow, method, pattern);
    const ending = slow.run(set.sources);
    await reached;
    return { ...set, goOn: () => Promise.resolve(resume()).then(() => ending) };
  }
  const OLDER = TEXT.slice(0, 2500);
  const MOMENTS = [
    ['before it looks at the archive', 'get', /texts\//],
    ['before it claims its text', 'putIf', /texts\//],
    ['before its lease', 'putIf', /leases\//],
    ['before its record', 'putIf', /^records\//],
    ['among its files', 'putIf', /transcript\.md$/],
    ['before its index', 'putIf', /00-index\.md$/],
    ['before its ledger', 'putIf', /sources\//],
  ] as const;

  describe.each([
    ['a new meeting', undefined],
    ['an edit', OLDER],
  ])('with %s', (_, before) => {
    test.each(MOMENTS)('%s, never replaces a newer text', async (_, method, pattern) => {
      const { sources, out, archive, run, goOn, speechOf, expectSound } = await heldUp(method, pattern, before);
      writeFiles(sources, { [NAME]: EDITED });
      await run();
      await goOn();
      expect([(await archive.list()).total, await speechOf(ID)]).toEqual([
        1,
        expect.stringContaining('ferry timetable'),
      ]);
      await expectSound();
      expect((await run({ force: true })).items).toMatchObject([{ sessionId: ID, status: 'completed' }]);
      expect(existsSync(join(out, 'edited'))).toBe(false);
    });

    test.each(MOMENTS.slice(1))('%s, brings back nothing that was removed meanwhile', async (_, method, pattern) => {
      const { sources, out, archive, run, goOn } = await heldUp(method, pattern, before);
      await archive.remove(ID);
      await goOn();
      writeFiles(sources, { [NAME]: EDITED });
      expect((await run()).counts).toMatchObject({ skipped: 1, completed: 0 });
      expect(filesIn(out).filter((path) => path.includes(ID))).toEqual([]);
    });
  });

  test.each(MOMENTS)('%s, is one meeting with a copy that another batch took in', async (_, method, pattern) => {
    const { archive, run, goOn, expectSound } = await heldUp(method, pattern);
    await archive.run(scratch({ '2024-03-05 copy.txt': TEXT }));
    await goOn();
    expect((await archive.list()).total).toBe(1);
    await expectSound();
    expect((await run()).items).toMatchObject([{ status: 'unchanged' }]);
  });

  test('and never goes on, leaves no claim that makes a second meeting of a copy', async () => {
    const { out, archive, run, goOn } = await heldUp('putIf', /texts\//);
    onTestFinished(goOn);
    await archive.run(scratch({ '2024-03-05 copy.txt': TEXT }));
    expect((await run()).items).toMatchObject([{ status: 'unchanged', sessionId: '2024-03-05-00-00-copy' }]);
    expect(filesIn(out).filter((path) => path.includes(ID))).toEqual([]);
  });

  test.each([
    ['putIf', /00-index\.md$/],
    ['delete', /00-index\.md$/],
  ])('past its lease at a %s, leaves the same text whole', async (method, pattern) => {
    const { out, run, goOn, expectSound } = await heldUp(method, pattern, OLDER);
    await run({ parent: 'EPIC-1' });
    expect((await goOn()).counts.pending).toBe(0);
    await expectSound();
    await run({ force: true });
    expect(existsSync(join(out, 'edited'))).toBe(false);
  });
});

test('a file that becomes a link to outside the roots, after it was listed, is not read', async () => {
  const { sources, out, archive } = await setUp({ [NAME]: TEXT, [`inner/${NAME}`]: TEXT });
  await archive.prepare();
  const inputs = await findInputs(archive.places, [sources], {}, { roots: [sources] });
  const outside = scratch({ [NAME]: 'Eve: This is private.\n' });
  for (const [path, target] of [
    [NAME, join(outside, NAME)],
    ['inner', outside],
  ]) {
    rmSync(join(sources, path), { recursive: true });
    symlinkSync(target, join(sources, path));
  }
  for (const input of inputs) {
    const [{ error }] = await archive.here.processInput({ ...batch(), roots: [sources] }, input);
    expect(error.message).toContain('no longer a file under the source roots');
  }
  expect([inputs.length, existsSync(join(out, 'records'))]).toEqual([2, false]);
});

test('an edited copy that is being read when its meeting is removed does not bring it back', async () => {
  const { sources, out, archive, run } = await setUp({ [`a/${NAME}`]: TEXT, [`b/${NAME}`]: TEXT });
  await run();
  writeFiles(sources, { [`b/${NAME}`]: EDITED });
  const slow = await open(out);
  const [file] = await findInputs(slow.places, [join(sources, 'b')], {});
  const { reached, resume } = stallAt(slow, 'get', /meetings\//);
  const ending = slow.here.processInput(batch(), file);
  await reached;
  await archive.remove(ID);
  resume();
  expect(await ending).toMatchObject([{ status: 'skipped' }]);
});

test.each([
  ['before', -60_000, 'skipped'],
  ['after', 60_000, 'completed'],
])('only a later upload brings a removed meeting back: one received %s', async (_, offset, status) => {
  const { archive, run } = await setUp({ [NAME]: TEXT });
  await run();
  await archive.remove(ID);
  const [file] = await findInputs(archive.places, [scratch({ [NAME]: TEXT })], {});
  await archive.store.put('.gistree/uploads/one', TEXT);
  const upload = { ...file, kind: 'upload', place: '.gistree/uploads/one', received: Date.now() + offset };
  expect(await archive.here.processInput(batch(), upload)).toMatchObject([{ status }]);
});

test('a retried job counts as done what its first try did', async () => {
  const { archive, sources } = await setUp({ [NAME]: TEXT, 'broken.docx': 'PK\u0003\u0004 cut off' });
  await archive.prepare();
  const first = await carryOut(
    archive,
    await acceptJob(archive.store, { kind: 'meetings', source: sources, options: {} }),
  );
  const { counts, stages } = await carryOut(archive, await retryJob(archive.store, first.id));
  expect([counts.completed, counts.failed, stages.done]).toEqual([1, 1, 2]);
});

test('a tick that adds inputs late takes none away that others have added since', async () => {
  const archive = await open();
  const [a, b, c] = ['a', 'b', 'c'].map((place) => ({ kind: 'archived', place, shown: place }));
  const first = await appendInputs(archive, 'job', { plan: 'plan', inputs: 0 }, [a]);
  const last = await appendInputs(archive, 'job', await appendInputs(archive, 'job', first, [b]), [c]);
  await appendInputs(archive, 'job', first, [b]);
  expect(await inputAt(await open(archive.store.location), 'job', last, 2)).toEqual(c);
});

test('an edit of a removed meeting stays out under its name in any folder, and another meeting of that name does not', async () => {
  const { archive, run } = await setUp({ [NAME]: TEXT });
  await run();
  await archive.remove(ID);
  expect((await archive.run(scratch({ [NAME]: EDITED }))).items).toMatchObject([{ status: 'skipped' }]);
  const other = scratch({ [NAME]: inventMeeting(2, 700) });
  expect((await archive.run(other)).items).toMatchObject([{ status: 'completed' }]);
});

describe.each([
  ['the one with a chat', 'zoom', 'backup'],
  ['the one without', 'backup', 'zoom'],
])('two copies of a transcript are one meeting with its chat, when %s is held up', (_, held, other) => {
  test.each([/meetings\//, /texts\//, /leases\//, /00-index/])('at %s', async (pattern) => {
    const chat = '00:00:55\tDee Quill:\tThe plumber comes on Monday\n';
    const files = { [`backup/${NAME}`]: TEXT, [`zoom/${NAME}`]: TEXT, 'zoom/2024-03-05 planning chat.txt': chat };
    const { archive, sources, out, run, speechOf, expectSound } = await setUp(files);
    const slow = await open(out, { leaseMilliseconds: 100 });
    const { reached, resume } = stallAt(slow, 'putIf', pattern);
    const ending = slow.run(join(sources, held));
    await reached;
    await archive.run(join(sources, other));
    resume();
    await ending;
    for (const _ of ['at once', 'after a rerun']) {
      const { items } = await archive.list();
      expect([items.length, await speechOf(items[0].sessionId)]).toEqual([1, expect.stringContaining('plumber')]);
      await run();
    }
    await expectSound();
  });
});

describe('a meeting that was cut short', () => {
  const [cut, whole] = ['cut', 'whole'].map((name) => join(CASES, 'cut-short', name));

  test('says so wherever it is listed, until the whole one takes its place', async () => {
    const { archive, read, speechOf, expectSound } = await setUp({});
    const [{ sessionId, ...first }] = (await archive.run(cut)).items;
    const marks = async () => [
      (await archive.list()).items.map(({ status, cutShort }) => `${status} ${cutShort}`).join(),
      /cut short/i.test(read('index.md')),
      /cut short/i.test(read(KEYS.packetIndex(sessionId))),
    ];
    expect([first, await marks()]).toMatchObject([{ status: 'partial', cutShort: true }, ['partial true', true, true]]);
    await expectSound();

    const again = scratch({
      '2026-05-05 Pie orders (1).json': readFileSync(join(whole, '2026-05-05 Pie orders.json')),
    });
    expect((await archive.run(again)).items).toMatchObject([{ status: 'completed', sessionId }]);
    expect((await archive.run(cut)).items).toMatchObject([{ status: 'unchanged', sessionId }]);
    expect([await marks(), await speechOf(sessionId)]).toEqual([
      ['complete undefined', false, false],
      expect.stringContaining('accountant'),
    ]);
    await expectSound();
  });

  test.each([
    ['cut', 'whole'],
    ['whole', 'cut'],
  ])('is one meeting with it in one batch: %s, then %s', async (...names) => {
    const { archive, speechOf, expectSound } = await setUp({});
    const sources = names.map((name) => join(CASES, 'cut-short', name));
    for (const _ of ['at once', 'after a rerun']) {
      await archive.run(sources);
      const { items } = await archive.list();
      expect(items).toMatchObject([{ status: 'complete', sessionId: '2026-05-05-00-00-pie-orders' }]);
      expect(await speechOf(items[0].sessionId)).toContain('accountant');
    }
    await expectSound();
  });

  test.each([
    ['a cut, b whole', 'unchanged completed'],
    ['a whole, b cut', 'completed unchanged'],
    ['a cut (1), b whole', 'unchanged completed'],
    ['a cut, b shorter, c whole', 'unchanged unchanged completed'],
    ['a shorter, b cut', 'partial partial'],
    ['a cut, b shorter', 'partial partial'],
  ])('is reported alike by a dry run, a run and a job: %s', async (files, wanted) => {
    const [part, all] = [cut, whole].map((folder) => readFileSync(join(folder, '2026-05-05 Pie orders.json'), 'utf8'));
    const texts = { cut: part, shorter: part.slice(0, part.length * 0.8), whole: all };
    const paths = files.split(', ').map((file) => {
      const [folder, kind, ...more] = file.split(' ');
      return [`${folder}/${['2026-05-05 Pie orders', ...more].join(' ')}.json`, texts[kind]];
    });
    const [{ sources, run, archive }, served] = [await setUp(Object.fromEntries(paths)), await open()];
    await served.prepare();
    const job = await carryOut(
      served,
      await acceptJob(served.store, { kind: 'meetings', source: sources, options: {} }),
    );
    const ofJob = [];
    for await (const item of itemsOf(served, job, 0)) ofJob.push(item);
    ofJob.sort((a, b) => a.source.localeCompare(b.source));
    const [planned, { items }] = [(await run({ dryRun: true })).items, await run()];
    const brief = (all) => all.map(({ status, sessionId }) => `${status} ${sessionId}`);
    expect(brief(items)).toEqual(wanted.split(' ').map((status) => `${status} 2026-05-05-00-00-pie-orders`));
    expect([brief(ofJob), job.counts.total, job.stages.done]).toEqual([brief(items), paths.length, paths.length]);
    // A dry run calls all that it would write pending.
    const isLeft = ({ status, sessionId }) => [status === 'unchanged', sessionId];
    expect(planned.map(isLeft)).toEqual(items.map(isLeft));
    expect((await archive.list()).total).toBe(1);
  });

  describe.each([
    ['the fragment', cut, whole],
    ['the whole', whole, cut],
  ])('is one meeting with it, when %s is held up', (_, held, other) => {
    test.each([/meetings\//, /texts\//, /leases\//, /00-index/])('at %s', async (pattern) => {
      const { archive, out, expectSound } = await setUp({});
      const slow = await open(out, { leaseMilliseconds: 100 });
      const { reached, resume } = stallAt(slow, 'putIf', pattern);
      const ending = slow.run(held);
      await reached;
      await archive.run(other);
      resume();
      await ending;
      for (const source of [[], cut, whole]) {
        await archive.run(source, { refresh: true });
        expect((await archive.list()).items).toMatchObject([{ status: 'complete' }]);
      }
      await expectSound();
    });
  });

  test('does not bring back the whole one that was removed', async () => {
    const archive = await open();
    await archive.remove((await archive.run(whole)).items[0].sessionId);
    expect((await archive.run(cut)).items).toMatchObject([{ status: 'skipped' }]);
  });

  test.each(['Pie orders', 'Pies'])('as %s, stays out when its whole is removed in mid-batch', async (name) => {
    const [part, all] = [cut, whole].map((folder) => readFileSync(join(folder, '2026-05-05 Pie orders.json')));
    const { archive, out, sources } = await setUp({
      [`a/2026-05-05 ${name}.json`]: part,
      'b/2026-05-05 Pie orders.json': all,
    });
    const slow = await open(out);
    const [processInput, sessionId] = [slow.here.processInput, '2026-05-05-00-00-pie-orders'];
    slow.here.processInput = async (batch, input) => {
      if (input.mayWait === false) await archive.remove(sessionId);
      return processInput(batch, input);
    };
    expect((await slow.run(sources)).items).toMatchObject([{ status: 'skipped' }, { sessionId }]);
    expect((await archive.list()).total).toBe(0);
  });

  describe('beside a chat', () => {
    const all = EXPORTS.vtt(remarks(600));
    const [talk, chat] = ['2026-05-05 Roof.vtt', '2026-05-05 Roof chat.txt'];
    const files = {
      [`a/${talk}`]: all.slice(0, all.indexOf('-->', all.length / 2) + 6),
      [`a/${chat}`]: '00:00:55\tDee Quill:\tThe plumber comes on Monday\n',
      [`b/${talk}`]: all,
    };

    test('hands that to the whole one', async () => {
      const { archive, sources, run, speechOf, expectSound } = await setUp(files);
      const { sessionId, cutShort } = (await archive.run(join(sources, 'a'))).items[1];
      expect([cutShort, (await archive.run(join(sources, 'b'))).items]).toMatchObject([
        true,
        [{ status: 'completed', sessionId }],
      ]);
      for (const force of [false, true, false]) {
        expect((await run({ force })).counts).toMatchObject({ partial: 0, skipped: 1 });
        expect(await speechOf(sessionId)).toContain('plumber');
      }
      await expectSound();
    });

    test('says that it is left out of a whole one that came first, and how to add it', async () => {
      const { sources, run, speechOf } = await setUp(files);
      const leftOut = { status: 'skipped', reason: expect.stringContaining('put them beside the whole') };
      for (const dryRun of [true, false, false]) {
        const { items } = await run({ dryRun });
        expect([items.slice(0, 2), items[0].partOf]).toMatchObject([[leftOut, leftOut], undefined]);
      }
      renameSync(join(sources, 'a', chat), join(sources, 'b', chat));
      expect(await speechOf((await run()).items.at(-1).sessionId)).toContain('plumber');
    });
  });

  test.each(['Pie orders', 'Pie orders (1)'])('adds nothing to the whole one, as %s', async (name) => {
    const archive = await open();
    const [{ sessionId }] = (await archive.run(whole)).items;
    const late = scratch({ [`2026-05-05 ${name}.json`]: readFileSync(join(cut, '2026-05-05 Pie orders.json')) });
    expect((await archive.run(late)).items).toMatchObject([{ status: 'unchanged', sessionId }]);
  });
});

import { expect, test } from 'vitest';
import { inventFile } from '../../bench/meetings.ts';
import { writeFiles } from '../support/cli.ts';
import { setUp } from '../support/library.ts';

const FILES = Object.fromEntries(Array.from({ length: 8 }, (_, index) => inventFile(index, 60)));

test('progress counts every file, from none to all', async () => {
  const { run } = await setUp(FILES);
  const steps = [];
  await run({ onProgress: (done, total) => steps.push([done, total]) });
  expect(steps).toEqual(Array.from({ length: 9 }, (_, done) => [done, 8]));
});

test('an abort leaves a sound archive and the rest pending, which the next run does', async () => {
  const { archive, run } = await setUp(FILES);
  expect((await run({ signal: AbortSignal.abort() })).counts).toMatchObject({ completed: 0, pending: 8 });
  const controller = new AbortController();
  const { counts } = await run({ signal: controller.signal, onProgress: (done) => done && controller.abort() });
  expect([counts.completed > 0, counts.pending > 0, counts.completed + counts.pending]).toEqual([true, true, 8]);
  expect(await archive.verify()).toMatchObject({ checked: counts.completed, faults: [] });
  expect((await run()).counts).toMatchObject({ completed: counts.pending, unchanged: counts.completed });
});

test("wrong usage rejects with the command's code", async () => {
  const { archive, run } = await setUp(FILES);
  await expect(run({ maxWords: 'many' })).rejects.toMatchObject({ code: 'usage' });
  await expect(archive.run('absent')).rejects.toThrow('absent: it does not exist');
});

test('a misplaced or misspelt dry run removes nothing', async () => {
  const { archive, run } = await setUp(FILES);
  await run();
  await expect(archive.remove({ before: '2099-01-01', dryRun: true })).rejects.toThrow('dryRun');
  await expect(archive.remove({ before: '2099-01-01' }, { dryrun: true })).rejects.toThrow('dryrun');
  expect((await archive.list()).items).toHaveLength(8);
});

test('a period that runs backwards is refused', async () => {
  const { archive, run } = await setUp(FILES);
  await run();
  const [from, to] = ['2024-02-01', '2024-01-01'];
  await expect(archive.history('budget', { from, to })).rejects.toThrow('before it starts');
  await expect(archive.items({ dueFrom: from, dueBy: to })).rejects.toThrow('before it starts');
});

test('a progress callback that throws stops the run, and what was written is listed', async () => {
  const { archive, run } = await setUp({ '2024-05-06 Yard.txt': 'Ann: The gate sticks.\nBo: I will oil it.' });
  const onProgress = (done: number) => {
    if (done) throw new Error('The bar broke');
  };
  await expect(run({ onProgress })).rejects.toThrow('The bar broke');
  expect((await archive.list()).total).toBe(1);
});

test("a new archive is made while another run's probe lies in it", async () => {
  const { archive, out, run } = await setUp({ '2024-05-06 Yard.txt': 'Ann: The gate sticks.\nBo: I will oil it.' });
  const list = archive.store.list.bind(archive.store);
  archive.store.list = (prefix) => {
    if (!prefix) writeFiles(out, { '.gistree/probes/other': 'first' });
    return list(prefix);
  };
  expect((await run()).counts.completed).toBe(1);
});

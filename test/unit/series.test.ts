// What the archive holds about series: their pages, a schedule's digests, and what these cost.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KEYS } from '@gistree/pipeline';
import { fireSchedules, listJobs, readJobDigest, saveSchedule } from '@gistree/pipeline/jobs';
import { expect, test, vi } from 'vitest';
import { filesIn, scratch, writeFiles } from '../support/cli.ts';
import { carryOut } from '../support/jobs.ts';
import { open, setUp } from '../support/library.ts';

const PROMISE = 'Ines Varga: I will send the rota to the drivers by Friday.';
const REPORT = 'Ines Varga: I sent the rota to the drivers.\nPavel Okoro: We decided to buy the vans from Norvan.';
const [FIRST, SECOND] = ['2024-04-29-00-00-ops', '2024-05-06-00-00-ops'];
const OPS = { '2024-04-29 Ops.txt': PROMISE, '2024-05-06 Ops.txt': REPORT };
const holding = (out: string, words: RegExp) =>
  filesIn(out).filter((path) => words.test(readFileSync(join(out, path), 'utf8')));

test("a series' page is written before the index, which links to it, and follows its meetings", async () => {
  const { archive, run, read, out, expectSound } = await setUp(OPS);
  const [series, puts] = ['Ops [*north*]', vi.spyOn(archive.store, 'putIf')];
  const page = KEYS.seriesPage(series);
  await run({ series });
  expect(puts.mock.calls.flatMap(([key]) => (key === page || key === 'index.md' ? key : []))).toEqual([
    page,
    'index.md',
  ]);
  expect(read('index.md')).toContain(String.raw`[Ops \[\*north\*\]](${page})`);
  expect(read(page)).toMatch(new RegExp(`Last time[^#]*Norvan[^]*${SECOND}[^]*${FIRST}`));

  rmSync(join(out, page));
  expect((await archive.verify()).faults).toMatchObject([{ message: `the page ${page} is missing` }]);
  await run({ series });
  writeFiles(out, { [page]: read(page).replace('1 action', '7 actions') });
  await archive.remove(SECOND);
  expect([holding(out, /Norvan|7 actions/), read(page)]).toEqual([[], expect.stringContaining(FIRST)]);
  await run({ series: 'south' });
  expect(filesIn(join(out, KEYS.seriesPages))).toEqual(['south.md']);
  await expectSound();
});

test('an update that broke off is made good', async () => {
  const { archive, run, read, out } = await setUp(OPS);
  await run({ series: 'ops' });
  const putIf = archive.store.putIf.bind(archive.store);
  const broken = vi.spyOn(archive.store, 'putIf').mockImplementation((key, ...rest) => {
    return key.startsWith(KEYS.seriesPages) ? Promise.reject(new Error('cut off')) : putIf(key, ...rest);
  });
  await expect(archive.remove(SECOND)).rejects.toThrow('cut off');
  broken.mockRestore();
  await archive.remove(SECOND);
  expect([holding(out, /Norvan/), read('series/ops.md')]).toEqual([[], expect.stringContaining('1 meeting,')]);
});

test("a schedule's digest has what its run took in, and loses a meeting that is removed", async () => {
  const { archive, sources, out, read } = await setUp({
    '2024-04-22 Ops.txt': 'Bo: The yard was quiet.',
    '2024-04-29 Ops.txt': PROMISE,
  });
  const { store } = archive;
  await archive.prepare();
  const order = { cron: '0 2 * * *', timezone: 'UTC', source: sources, options: { series: 'ops' }, digest: true };
  await saveSchedule(store, 'nightly', order, [sources]);
  let now = Date.now();
  async function night() {
    now += 86_400_000;
    await fireSchedules(store, new Date(now));
    return carryOut(archive, (await listJobs(store, 1)).jobs[0]);
  }
  await night();
  const quiet = await night();
  expect(quiet.results.digest).toBeUndefined();
  await expect(readJobDigest(store, quiet.id)).rejects.toThrow('has no digest');

  writeFiles(sources, OPS);
  const { id, results } = await night();
  const { file, markdown } = await readJobDigest(store, id);
  expect([results.digest, filesIn(join(out, KEYS.digests)).length]).toEqual([`/v1/jobs/${id}/digest`, 2]);
  expect(markdown).toMatch(
    /1 meeting\.[\s\S]*Decisions[^#]*Norvan[\s\S]*Earlier items[^#]*I will send[\s\S]*Seems done/,
  );
  for (const [, path] of markdown.matchAll(/\]\(([^)#]+)/g)) expect(read(join(KEYS.digests, path))).not.toBe('');

  await archive.remove(SECOND);
  expect([holding(out, /Norvan|I sent/), read(file)]).toEqual([[], expect.stringContaining('I will send')]);
});

test('adding a meeting and marking an item read the same in an archive of many more series', async () => {
  async function costsAmong(others: number) {
    const [out, cacheFolder] = [scratch(), scratch()];
    const archive = await open(out, { cacheFolder });
    await archive.run(scratch({ '2024-04-29 Ops.txt': PROMISE }), { series: 'ops' });
    // Enough for the catalogue to be split by period, which is its form in any large archive.
    const files = Array.from({ length: others }, (_, index) => {
      const [team, day] = [
        `team ${String(index >> 1).replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)))}x`,
        `2024-0${1 + (index % 3)}-1${index % 2}`,
      ];
      return [`${team}/${day}.txt`, `Bo: I will paint door ${index} by Friday.`];
    });
    await archive.run(scratch(Object.fromEntries(files)));
    const [{ key }] = (await archive.items({ series: 'ops' })).items;
    async function reads(work) {
      const fresh = await open(out, { cacheFolder });
      const spies = (['get', 'has', 'list'] as const).map((method) => vi.spyOn(fresh.store, method));
      await work(fresh);
      return spies.map(({ mock }) => mock.calls.length);
    }
    const costs = [
      await reads((one) => one.run(scratch({ '2024-05-06 Ops.txt': REPORT }), { series: 'ops' })),
      await reads((one) => one.mark(key, { status: 'done' })),
      await reads((one) => one.items({ series: 'ops' })),
    ];
    return { costs, pages: filesIn(join(out, KEYS.seriesPages)), faults: (await archive.verify()).faults };
  }
  const [small, large] = [await costsAmong(40), await costsAmong(62)];
  expect(large.costs).toEqual(small.costs);
  expect([small.pages.length, large.pages.length, large.pages.includes('_all.md'), large.faults]).toEqual([
    21,
    33,
    true,
    [],
  ]);
});

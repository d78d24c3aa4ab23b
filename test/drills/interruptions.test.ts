import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { verify } from '@gistree/pipeline/verify';
import { expect, test } from 'vitest';
import { inventFile } from '../../bench/meetings.ts';
import { filesIn, gistree, scratch, snapshot, tripwire } from '../support/cli.ts';
import { open } from '../support/library.ts';

async function setUp(meetings: number, options = {}, padding = '') {
  const files = Array.from({ length: meetings }, (_, index) => inventFile(index, 100));
  const sources = scratch(Object.fromEntries(files.map(([name, text]) => [name, text + padding])));
  const [undisturbed, out] = [scratch(), scratch()];
  const runInto = async (archive: string) => (await (await open(archive)).run(sources, options)).counts;
  await runInto(undisturbed);
  const words = ['run', sources, '--out', out, '--json'];
  return { out, words, rerun: () => runInto(out), expected: snapshot(undisturbed) };
}

const packetsIn = (out: string) => (existsSync(join(out, 'packets')) ? readdirSync(join(out, 'packets')) : []);

test('a run that is killed at any moment leaves only whole packets with an index, and the rerun ends the same', async () => {
  const { out, words, rerun, expected } = await setUp(4, { parent: 'LAST' });
  const moments: [file: RegExp, after: number][] = [
    [/packets/, 3],
    [/00-index/, 2],
    [/\.gistree.meetings/, 1],
    [/records/, 2],
    [/\.gistree.catalogue/, 1],
  ];
  let unfinished = 0;
  for (const [round, moment] of moments.entries()) {
    // Another option each time, so that later rounds are killed in the middle of rewrites.
    const env = { GISTREE_LEASE_MS: '600', ...tripwire('SIGKILL', ...moment) };
    expect(await gistree([...words, '--parent', `ROUND-${round}`], { env })).toMatchObject({ status: null });
    for (const packet of packetsIn(out).map((name) => join(out, 'packets', name))) {
      if (existsSync(join(packet, '00-index.md'))) expect((await verify(packet)).faults).toEqual([]);
      else unfinished++;
    }
  }
  expect(unfinished).toBeGreaterThan(0);
  expect(await rerun()).toMatchObject({ completed: 4, pending: 0 });
  expect(snapshot(out)).toEqual(expected);
});

test('Ctrl-C ends what is being written, and reports the rest as pending', async () => {
  // Large enough together for threads.
  const { out, words, rerun, expected } = await setUp(8, {}, ' '.repeat(50_000));
  const env = { GISTREE_THREADS: '1', ...tripwire('SIGINT', /00-index/) };
  const { status, json } = await gistree(words, { env });
  expect([status, json.counts.completed + json.counts.pending]).toEqual([1, 8]);
  expect(await verify(out)).toMatchObject({ checked: json.counts.completed, faults: [] });
  expect(await rerun()).toMatchObject({
    completed: json.counts.pending,
    unchanged: json.counts.completed,
  });
  expect(snapshot(out)).toEqual(expected);
});

test('runs at once on one archive write each meeting once', async () => {
  const { out, words, expected } = await setUp(8);
  const env = { GISTREE_LEASE_MS: '20000' };
  const results = await Promise.all([1, 2, 3].map(() => gistree(words, { env })));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(results.reduce((all, { json }) => all + json.counts.completed, 0)).toBe(8);
  expect(snapshot(out)).toEqual(expected);
  expect(filesIn(out).filter((path) => /^\.gistree\/(leases|tmp|probes)/.test(path))).toEqual([]);
});

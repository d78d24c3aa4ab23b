import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { verify } from '@gistree/pipeline/verify';
import { expect, test } from 'vitest';
import { inventFolder, randomOf } from '../../bench/meetings.ts';
import { filesIn, gistree, scratch, snapshot, start, until } from '../support/cli.ts';
import { open } from '../support/library.ts';

const MEETINGS = 24;

/** From about 3,000 words each, a run uses threads. */
async function setUp(words: number, options = {}) {
  const [sources, undisturbed, out] = [inventFolder(scratch(), MEETINGS, words), scratch(), scratch()];
  await (await open(undisturbed)).run(sources, options);
  return { out, words: ['run', sources, '--out', out, '--json'], expected: snapshot(undisturbed) };
}

const packetsIn = (out: string) => (existsSync(join(out, 'packets')) ? readdirSync(join(out, 'packets')) : []);

test('a run that is killed at any moment leaves only whole packets with an index, and the rerun ends the same', async () => {
  const { out, words, expected } = await setUp(700, { parent: 'LAST' });
  const random = randomOf(11);
  const unindexed = () => packetsIn(out).filter((name) => !existsSync(join(out, 'packets', name, '00-index.md')));
  let unfinished = 0;
  for (let round = 0; round < 6; round++) {
    // Another option each time, so that later rounds are killed in the middle of rewrites.
    const { child, ended } = start([...words, '--parent', `ROUND-${round}`], { env: { GISTREE_LEASE_MS: '300' } });
    const before = unindexed();
    const isWriting = () => unindexed().some((name) => !before.includes(name));
    // Frozen for a second look, so that even rounds surely die inside a write, however quick the disk is.
    const isCaught = () => isWriting() && child.kill('SIGSTOP') && (isWriting() || !child.kill('SIGCONT'));
    await until('a write', () => isCaught() || child.exitCode !== null, 1);
    if (round % 2) {
      child.kill('SIGCONT');
      await setTimeout(random() * 400);
    }
    child.kill('SIGKILL');
    await ended;
    for (const packet of packetsIn(out).map((name) => join(out, 'packets', name))) {
      if (existsSync(join(packet, '00-index.md'))) expect((await verify(packet)).faults).toEqual([]);
      else unfinished++;
    }
  }
  expect(unfinished).toBeGreaterThan(0);
  expect((await gistree([...words, '--parent', 'LAST'])).status).toBe(0);
  expect(snapshot(out)).toEqual(expected);
});

test('Ctrl-C ends what is being written, and reports the rest as pending', async () => {
  const { out, words, expected } = await setUp(3000);
  const { child, ended } = start(words);
  await until('a packet', () => packetsIn(out).length, 1);
  child.kill('SIGINT');
  const { status, json } = await ended;
  expect([status, json.counts.completed + json.counts.pending]).toEqual([1, MEETINGS]);
  expect(await verify(out)).toMatchObject({ checked: json.counts.completed, faults: [] });
  expect((await gistree(words)).json.counts).toMatchObject({
    completed: json.counts.pending,
    unchanged: json.counts.completed,
  });
  expect(snapshot(out)).toEqual(expected);
});

test('runs at once on one archive write each meeting once', async () => {
  const { out, words, expected } = await setUp(700);
  const env = { GISTREE_LEASE_MS: '20000' };
  const results = await Promise.all([1, 2, 3].map(() => gistree(words, { env })));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(results.reduce((all, { json }) => all + json.counts.completed, 0)).toBe(MEETINGS);
  expect(snapshot(out)).toEqual(expected);
  expect(filesIn(out).filter((path) => /^\.gistree\/(leases|tmp|probes)/.test(path))).toEqual([]);
});

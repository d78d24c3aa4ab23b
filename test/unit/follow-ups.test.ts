import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEYS } from '@gistree/pipeline';
import { acceptJob } from '@gistree/pipeline/jobs';
import { describe, expect, test } from 'vitest';
import { scoreFollowUps } from '../../bench/follow-ups/score.ts';
import { inventMeeting } from '../../bench/meetings.ts';
import { filesIn, scratch, writeFiles } from '../support/cli.ts';
import { carryOut } from '../support/jobs.ts';
import { CASES, open, setUp } from '../support/library.ts';
import { FAULTS } from '../support/model.ts';
import { withModel } from '../support/model-runs.ts';

const [FIRST, SECOND] = ['2026-05-11-Ops.txt', '2026-05-18-Ops.txt'];
const SECOND_ID = '2026-05-18-00-00-ops';
const file = (name: string) => ({ [name]: readFileSync(join(CASES, 'no-followup', name), 'utf8') });

const linksIn = async (archive) =>
  (await archive.items({ kind: 'all' })).items.flatMap(({ followUps }) =>
    followUps.map(({ relation, judgedBy, quote }) => `${relation} by ${judgedBy}: ${quote}`),
  );

describe('by the rules', () => {
  test.each([
    [FIRST, SECOND],
    [SECOND, FIRST],
  ])('one task is done and one decision reversed when %s comes before %s', async (one, other) => {
    const { archive, run, sources } = await setUp(file(one));
    await run();
    expect(await linksIn(archive)).toEqual([]);
    writeFiles(sources, file(other));
    await run();
    expect(await linksIn(archive)).toEqual([
      'done by rules: I sent the rota to the drivers, so that is done.',
      'reversed by rules: We decided not to buy the vans from Norvan after all.',
    ]);
    expect((await archive.items()).items).toMatchObject([{ status: 'open', suggested: 'done' }]);
    await archive.remove(SECOND_ID);
    expect(await linksIn(archive)).toEqual([]);
  });

  test('marking a task open answers what has been said of it, and nothing that arrives later', async () => {
    const { archive, run, sources } = await setUp(file(FIRST));
    await run();
    const task = async () => (await archive.items()).items[0];
    await archive.mark((await task()).key, { status: 'open', due: '2026-05-20' });
    writeFiles(sources, file(SECOND));
    await run();
    expect((await task()).suggested).toBe('done');
    await archive.mark((await task()).key, { status: 'open' });
    await run({ force: true });
    expect(await task()).toMatchObject({ suggested: null, changes: [{}, { overrules: SECOND_ID }] });
  });

  test.each([
    ['Cy Dunn', 0],
    ['Ana', 1],
  ])('a meeting of the same name with %s and a stranger has %i links', async (speaker, links) => {
    const { archive, run } = await setUp({
      'Sales/2026-05-04 Weekly sync.txt': 'Ana Ruiz: I will send the quarterly report by Friday.\nBo Lund: Good.',
      'Legal/2026-05-12 Weekly sync.txt': `${speaker}: I sent the quarterly report, so that is done.\nDee Park: Good.`,
    });
    await run();
    expect(await linksIn(archive)).toHaveLength(links);
  });

  test('giving up a thing does not call off a task that is only for it', async () => {
    const tyres = 'Ines: I will order new tyres for the vans by Friday.';
    const { archive, run } = await setUp({ [FIRST]: tyres, ...file(SECOND) });
    await run();
    expect((await archive.items()).items).toMatchObject([{ text: expect.stringContaining('tyres'), suggested: null }]);
  });

  test('the labelled series keep their score', async () => {
    const { right, wrong, missed } = await scoreFollowUps('tuned', scratch());
    expect(wrong.length, wrong.join()).toBeLessThanOrEqual(1);
    expect(right.length).toBeGreaterThan(3 * missed.length);
  });

  test('in a long meeting, a report needs the name of the thing, and a word that every meeting has is none', async () => {
    const { archive, run } = await setUp({
      [FIRST]: 'Ines Varga: I will share the link by Friday.\nDana Wu: I will repaint the signpost by Friday.',
      [SECOND]: `${inventMeeting(1, 2000)}\nInes Varga: I shared the link.\nDana Wu: I repainted the signpost.`,
    });
    await run({ series: 'ops' });
    expect(await linksIn(archive)).toEqual(['done by rules: I repainted the signpost.']);
  });

  test('another series says nothing of an item', async () => {
    const { archive, sources } = await setUp({ ...file(FIRST), ...file(SECOND) });
    await archive.run(join(sources, FIRST), { series: 'north' });
    await archive.run(join(sources, SECOND), { series: 'south' });
    expect(await linksIn(archive)).toEqual([]);
  });
});

describe('by a model', () => {
  const LATER = { [SECOND]: 'Ines Varga: Every driver has their shifts now.\nPavel Okoro: I bought the vans.' };
  const DONE = 'done by model: Every driver has their shifts now.';
  /** It finds the rota done, and makes up the words that would reverse the decision. */
  const follow_ups = ({ input }) => ({
    links: [...input.matchAll(/^(\d+)\. (Task|Decision)/gm)].map(([, item, kind]) => ({
      item: Number(item),
      ...(kind === 'Task'
        ? { relation: 'done', quote: 'every driver has their shifts now' }
        : { relation: 'reversed', quote: 'We are not buying any vans' }),
    })),
  });
  const judgings = ({ calls }) => calls.filter(({ name }) => name === 'follow_ups');

  test('its word counts only with a true quote, in either order, and is paid for once', async () => {
    const { archive, run, sources, out, verify } = await withModel(LATER, { answers: { follow_ups } });
    expect(judgings(await run())).toEqual([]);
    expect(await linksIn(archive)).toEqual([]);
    writeFiles(sources, file(FIRST));
    const [plan, report] = [await run({ dryRun: true }), await run()];
    expect([judgings(report).length, report.usage.calls, plan.usage.calls]).toEqual([1, 2, 2]);
    expect([await linksIn(archive), await linksIn(await open(out))]).toEqual([[DONE], [DONE]]);
    expect([(await run()).calls, (await run({ force: true })).calls]).toEqual([[], []]);
    expect(await linksIn(archive)).toEqual([DONE]);
    await verify();

    await archive.remove('2026-05-11-00-00-ops');
    expect(filesIn(out).filter((path) => /rota|Norvan/.test(readFileSync(join(out, path), 'utf8')))).toEqual([]);
  });

  test('it overrules the rules, which stand in while it fails or the cap is reached', async () => {
    const { archive, run, server, out } = await withModel({ ...file(FIRST), ...file(SECOND) });
    server.misbehave = ({ name }) => name === 'follow_ups' && FAULTS.serverError;
    const failed = await run();
    expect([failed.counts.completed, failed.error?.message]).toEqual([2, expect.stringContaining('rules stand in')]);
    server.misbehave = undefined;
    const capped = await run({ maxCost: 0.000001 });
    expect([capped.error?.code, capped.calls]).toEqual(['cost_cap', []]);
    expect(await linksIn(archive)).toHaveLength(2);
    expect(await run()).toMatchObject({ isDone: true, calls: [{ name: 'follow_ups' }] });
    expect([await linksIn(archive), filesIn(out).filter((path) => path.startsWith(KEYS.allUnjudged))]).toEqual([
      [],
      [],
    ]);
  });

  test('a meeting that was written offline is not shown to it', async () => {
    const { archive, run, sources } = await withModel(file(FIRST));
    await archive.run(sources);
    writeFiles(sources, file(SECOND));
    await archive.run(join(sources, SECOND), { engine: 'openai' });
    expect(await linksIn(archive)).toEqual([
      expect.stringMatching(/^done by rules/),
      expect.stringMatching(/^reversed by rules/),
    ]);
    expect(judgings(await run())).toHaveLength(1);
  });

  test('of a long meeting it reads excerpts, which fit a small context', async () => {
    const long = {
      [SECOND]: `${inventMeeting(1, 4000)}\nInes Varga: The rota is with the drivers. Every driver has their shifts now.`,
    };
    const { archive, run } = await withModel({ ...file(FIRST), ...long }, { answers: { follow_ups } });
    const calls = judgings(await run({ contextTokens: 4096, series: 'ops' }));
    expect(calls.map(({ promptTokens }) => promptTokens < 2000)).toEqual([true]);
    expect(await linksIn(archive)).toEqual([DONE]);
  });

  test('a job judges more meetings than one step takes, before it ends', async () => {
    const days = Array.from({ length: 17 }, (_, index) => [
      `2026-04-${10 + index}-Ops.txt`,
      `Ines Varga: Day ${index} was calm.`,
    ]);
    const files = { ...Object.fromEntries(days), ...file(FIRST), ...LATER };
    const { archive, sources } = await withModel(files, { answers: { follow_ups } });
    await archive.prepare();
    const order = { kind: 'meetings', options: { engine: 'openai' }, source: sources } as const;
    const job = await carryOut(archive, await acceptJob(archive.store, order));
    expect([job.status, job.usage.calls, await linksIn(archive)]).toEqual(['completed', 20, [DONE]]);
  });
});

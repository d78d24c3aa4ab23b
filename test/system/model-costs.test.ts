import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inventFile, inventMeeting } from '../../bench/meetings.ts';
import { filesIn, scratch, until, writeFiles } from '../support/cli.ts';
import { FAULTS } from '../support/model.ts';
import { SMALL, windowsIn, withModel } from '../support/model-runs.ts';

const SMALL_FLAGS = ['--context-tokens', '4096'];
const meetings = (count, words) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => inventFile(index, words)));
const contentsOf = (folder) => filesIn(folder).map((path) => [path, readFileSync(join(folder, path), 'utf8')]);
const fileOf = (text) => join(scratch({ file: text }), 'file');

describe('never twice', () => {
  test('a rerun, a rename, a lost index and a switch to offline and back cost nothing', async () => {
    const { run, sources, out, record, server } = await withModel({ '2026-03-10 a.txt': inventMeeting(1, 3000) });
    await run(SMALL);
    const { summary, sessionId } = record();
    expect(await run()).toMatchObject({ calls: [], counts: { unchanged: 1 } });
    renameSync(join(sources, '2026-03-10 a.txt'), join(sources, '2026-03-10 b.txt'));
    expect((await run()).calls).toEqual([]);
    rmSync(join(out, `packets/${sessionId}-transcript-output/00-index.md`));
    expect(await run()).toMatchObject({ isDone: true, calls: [] });
    await run({ engine: 'offline' });
    expect(record().summary).not.toBe(summary);
    expect(await run()).toMatchObject({ calls: [], counts: { completed: 1 } });
    expect(record().summary).toBe(summary);

    const own = contentsOf(out).filter(([path]) => path.startsWith('.gistree/'));
    expect(own.filter(([, text]) => text.includes(server.env.OPENAI_API_KEY) || text.includes('127.0.0.1'))).toEqual(
      [],
    );
    expect(own.filter(([path]) => path.includes('/spending/'))).toEqual([]);
    expect(own.find(([path]) => path.includes('/meetings/'))[1]).toContain('"model":"gpt-6-luna"');
  });

  test('an edit re-reads only the window that changed', async () => {
    const text = inventMeeting(2, 9000);
    const { run, sources } = await withModel({ '2026-03-10 a.txt': text });
    expect(windowsIn((await run(SMALL)).calls).length).toBeGreaterThan(8);
    writeFiles(sources, { '2026-03-10 a.txt': text.replace(/\d+ euros/, '1 euro') });
    expect(windowsIn((await run()).calls)).toMatchObject([{ input: expect.stringContaining(' 1 euro,') }]);
  });

  test('after a SIGKILL, only the calls that were under way are repeated', async () => {
    const misbehave = ({ number }) => number > 6 && { connection: 'hang' };
    const { run, start, server, verify } = await withModel(meetings(3, 4000), { misbehave }, { concurrency: 2 });
    const doomed = start(SMALL_FLAGS, { GISTREE_MODEL_CONCURRENCY: '2' });
    await until('both slots to hang', () => server.calls.length === 8);
    doomed.child.kill('SIGKILL');
    await doomed.ended;
    server.misbehave = undefined;
    expect((await run(SMALL)).counts.completed).toBe(3);
    expect(server.calls.length - new Set(server.calls.map(({ input }) => input)).size).toBe(2);
    await verify();
  });
});

describe('a dry run', () => {
  test('writes and sends nothing, needs no key, and is within 10%', async () => {
    const { run, command, out, server } = await withModel({
      ...meetings(3, 5000),
      '2024-01-01 copy.txt': inventMeeting(0, 5000),
    });
    const dry = await command(['--dry-run', '--json'], { OPENAI_API_KEY: undefined });
    expect(dry.status).toBe(0);
    expect((await command(['--dry-run'])).stdout).toMatch(
      /would do .*2 model calls.*Estimate for http:\/\/127.* \$0\.\d+/s,
    );
    expect(existsSync(out)).toBe(false);
    expect(server.calls).toEqual([]);
    const { usage } = await run();
    expect(dry.json.usage.calls).toBe(usage.calls);
    expect(Math.abs(dry.json.usage.inputTokens / usage.inputTokens - 1)).toBeLessThan(0.1);
  });

  test('leaves out the answers that are kept', async () => {
    const misbehave = ({ number }) => number === 2 && { refusal: 'No.' };
    const { run, out } = await withModel(meetings(1, 5000), { misbehave });
    const first = await run(SMALL);
    const before = contentsOf(out);
    const { usage } = await run({ dryRun: true });
    expect(contentsOf(out)).toEqual(before);
    expect(usage.calls).toBeGreaterThan(0);
    expect(usage.inputTokens).toBeLessThan(first.usage.inputTokens / 2);
    await run();
    expect(await run({ dryRun: true, force: true })).toMatchObject({ counts: { pending: 1 }, usage: { calls: 0 } });
  });

  test('works with the offline engine, and says when a price is unknown', async () => {
    const { run, out } = await withModel(meetings(2, 300));
    expect(await run({ dryRun: true, engine: 'offline' })).toMatchObject({
      counts: { pending: 2 },
      usage: { calls: 0, costUsd: 0 },
    });
    expect((await run({ dryRun: true, model: 'local' })).usage).toMatchObject({ calls: 3, costUsd: null });
    expect(existsSync(out)).toBe(false);
  });
});

describe('limits', () => {
  test('the cap and the concurrency hold across threads, and the next run goes on from there', async () => {
    const variables = { GISTREE_THREADS: '2', GISTREE_MODEL_CONCURRENCY: '3' };
    const { run, start, server, verify } = await withModel(
      meetings(16, 5000),
      { misbehave: () => ({ delay: 60 }) },
      { concurrency: 3 },
    );
    const { status, json: capped } = await start(['--max-cost', '0.02', '--json'], variables).ended;
    expect([status, capped]).toMatchObject([1, { error: { code: 'cost_cap' }, counts: { failed: 0, partial: 0 } }]);
    const billed =
      server.calls.reduce((all, call) => all + call.promptTokens * 0.1 + call.completionTokens * 0.5, 0) / 1e6;
    expect(capped.usage.costUsd).toBeCloseTo(billed, 8);
    expect(billed).toBeLessThanOrEqual(0.02);
    expect(capped.counts.completed).toBeGreaterThan(0);
    expect(capped.counts.pending).toBeGreaterThan(0);
    await verify();
    expect((await run()).isDone).toBe(true);
    expect(server.calls.filter(({ name }) => name !== 'follow_ups')).toHaveLength(32);
    expect(new Set(server.calls.map(({ input }) => input)).size).toBe(server.calls.length);
    expect(server.mostAtOnce).toBeLessThanOrEqual(3);
  });

  test('two processes share one archive’s limits and answers', async () => {
    const { start, server } = await withModel(meetings(3, 3000), { misbehave: () => ({ delay: 60 }) });
    const run = () => start(SMALL_FLAGS, { GISTREE_MODEL_CONCURRENCY: '2' }).ended;
    expect(await Promise.all([run(), run()])).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(server.mostAtOnce).toBeLessThanOrEqual(2);
    expect(new Set(server.calls.map(({ input }) => input)).size).toBe(server.calls.length);
  });

  test.each([
    ['a bad key', FAULTS.badKey, /OPENAI_API_KEY/],
    ['an unknown model', FAULTS.unknownModel, /--model/],
    ['an exhausted quota', FAULTS.quota, /quota/],
  ])('%s stops the batch with one message', async (_, mischief, message) => {
    const { command, server, out } = await withModel(meetings(20, 2500), { misbehave: () => mischief });
    const { status, json, stderr } = await command([...SMALL_FLAGS, '--json'], { GISTREE_MODEL_CONCURRENCY: '1' });
    expect([status, json]).toMatchObject([1, { counts: { pending: 20 }, error: { code: 'model_rejected' } }]);
    expect(stderr.match(/^gistree: .*/gm)).toEqual([expect.stringMatching(message)]);
    expect(server.calls).toHaveLength(1);
    expect(existsSync(join(out, 'packets'))).toBe(false);
  });

  test('what cannot work is refused before any work', async () => {
    const { run, command, out, server } = await withModel(meetings(1, 300));
    const refused = (message) => ({ code: 'usage', message: expect.stringMatching(message) });
    await expect(run({ model: 'local', maxCost: 1 })).rejects.toMatchObject(refused(/price of local is unknown/));
    await expect(run({ ...SMALL, instructions: inventMeeting(1, 900) })).rejects.toMatchObject(refused(/Shorten/));
    expect(await command(['--json'], { GISTREE_MODEL_TOKENS_PER_MINUTE: '5000' })).toMatchObject({
      status: 2,
      json: { error: refused(/Lower --context-tokens/) },
    });
    expect(existsSync(out)).toBe(false);
    expect(server.calls).toEqual([]);

    const prices = fileOf('{"local": {"input": 0, "output": 0}}');
    const free = await command([...SMALL_FLAGS, '--model', 'local', '--max-cost', '0', '--prices', prices, '--json']);
    expect(free).toMatchObject({ status: 0, json: { usage: { calls: 1, costUsd: 0 } } });
  });
});

import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCurrentSummary, runDialogues } from '@gistree/pipeline/dialogues';
import { verify } from '@gistree/pipeline/verify';
import { openStore } from '@gistree/storage';
import { expect, onTestFinished, test } from 'vitest';
import { dialogueOf, SESSION, sectionsOf } from '../../packages/dialogue/src/testing/debates.ts';
import { filesIn, ROOT, scratch, snapshot, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { open } from '../support/library.ts';
import { type Call, FAULTS, startModel } from '../support/model.ts';
import { openWith, SMALL } from '../support/model-runs.ts';

const roundsUpTo = (count: number) =>
  Array.from({ length: count }, (_, index) => [
    `I propose a **queue${index + 1}** for the orders of shop${index + 1}.`,
    `I accept queue${index + 1}.`,
  ]);

function session(rounds: string[][], metadata = {}) {
  const folder = join(scratch(), SESSION);
  const save = (all: string[][], changes = {}) =>
    writeFiles(folder, { 'dialogue.json': JSON.stringify(dialogueOf(all, changes)) });
  save(rounds, metadata);
  return { folder, save, read: (path = 'summary.md') => readFileSync(join(folder, path), 'utf8') };
}

const summarize = async (path: string, options = {}) => runDialogues(await open(), path, options);
const faultsIn = async (path: string) =>
  (await verify(path)).faults.map(({ path, message }) => `${path}: ${message}`).join('\n');
const written = ({ items }) => items[0].rounds.flatMap(({ round, written }) => (written ? round : []));
const move = (act: string, turn: number, quote: string, more = {}) => ({
  id: 'n0',
  turn,
  act,
  target: null,
  replaces: null,
  quote,
  text: quote,
  ...more,
});

/** Takes the first turn as a proposal, and the second as its acceptance. */
function minutes({ input }: Call) {
  const { round, turns } = JSON.parse(input);
  const moves = turns.map(({ turn, text }) => {
    const quote = text.replaceAll('*', '').trim().split(' ').slice(0, 5).join(' ');
    return turn === 1
      ? move('propose', 1, quote, { id: 'n1', text: `Minute ${round}.` })
      : move('accept', 2, quote, { target: 'n1' });
  });
  return { moves, narrative: `The design after round ${round}.`, next: 'Settle the rest.' };
}

async function withModel() {
  const model = await startModel({ answers: { dialogue_round: minutes } });
  onTestFinished(() => model.close());
  const run = async (path: string, options = {}) =>
    runDialogues(await openWith(model), path, { engine: 'openai', ...options });
  return { model, run };
}

test('the examples get the right status in every round, and summaries to carry on from', async () => {
  const folder = scratch();
  cpSync(join(ROOT, 'examples/dialogues'), folder, {
    recursive: true,
    filter: (path) => !/\.gistree|\.md$|rounds$/.test(path),
  });
  const before = snapshot(folder);
  const { status, json } = await command(['dialogue', folder, '--json']);
  expect(status).toBe(0);
  const going = 'IN_PROGRESS';
  expect(json.items.map(({ rounds }) => rounds.map(({ status }) => status))).toEqual([
    [going, going, 'CONVERGED'],
    [going, going, 'FAILED'],
    [going, going, going, going],
    [going, going],
  ]);
  expect(snapshot(folder)).toMatchObject(before);
  const read = (index: number, path = 'summary.md') => readFileSync(join(json.items[index].source, path), 'utf8');
  const [converged, failed, reversed, bulgarian] = [0, 1, 2, 3].map((index) => sectionsOf(read(index)));
  expect(read(0)).toBe(read(0, 'rounds/summary-003.md'));
  expect(converged.agreed).toMatch(/PostgreSQL.*90 days.*outbox.*idempotency.*four pollers/s);
  expect(converged.open).toContain('None');
  expect(failed.open).toMatch(/Round 1, Architect-2: .*three services.*modular monolith.*on call/s);
  expect(read(1, 'rounds/summary-002.md')).toContain('the turn of Architect-2 is empty');
  expect(reversed.agreed).toMatch(/^- Round 1: .*Argon2id.*Round 4: Server-side sessions/s);
  expect(reversed.next).toMatch(/Round 5 must settle.*Redis restarts.*30 idle days/s);
  expect([bulgarian.agreed, bulgarian.open]).toEqual([
    expect.stringMatching(/PostgreSQL.*всяка нощ/s),
    expect.stringContaining('родителите'),
  ]);
  expect(await verify(folder)).toMatchObject({ faults: [], kind: 'dialogue', checked: 4 });
  // The manual shows a line of a real summary.
  const [shown] = /(?<=^> )Round .*/m.exec(readFileSync(join(ROOT, 'docs/dialogues.md'), 'utf8'));
  expect(read(2, 'rounds/summary-002.md')).toContain(shown);
});

test('only what changed is written, and an old summary never passes for the current one', async () => {
  const { folder, save, read } = session(roundsUpTo(2));
  const [store, run] = [await openStore(folder), () => summarize(folder)];
  expect(written(await run())).toEqual([1, 2]);
  expect((await run()).counts.unchanged).toBe(1);
  expect(await loadCurrentSummary(store, '')).toEqual({
    markdown: read(),
    round: 2,
    status: 'IN_PROGRESS',
    isPartial: false,
  });

  save(roundsUpTo(3), { max_rounds: 3 });
  expect(await loadCurrentSummary(store, '')).toBeNull();
  expect(await faultsIn(join(folder, 'summary.md'))).toContain('it is of round 2, not of round 3');
  expect(written(await run())).toEqual([3]);
  expect(read()).toContain('**Status**: FAILED');

  save(roundsUpTo(4), { max_rounds: 9 });
  rmSync(join(folder, 'rounds/summary-001.md'));
  expect(written(await run())).toEqual([1, 3, 4]);
  expect(read('rounds/summary-003.md')).toContain('**Status**: IN_PROGRESS');

  save(roundsUpTo(4).with(1, ['I propose a queue2 for shop2.', 'I reject queue2.']));
  expect(await faultsIn(folder)).toContain('has changed since it was written');
  expect(written(await run())).toEqual([2, 3, 4]);

  save(roundsUpTo(1));
  writeFileSync(join(folder, '.gistree/rounds.json'), '{');
  expect((await run()).counts.completed).toBe(1);
  expect(filesIn(folder)).toEqual(['.gistree/rounds.json', 'dialogue.json', 'rounds/summary-001.md', 'summary.md']);
});

test('a broken dialogue is a clear error, its last good summary stays, and the others go on', async () => {
  const { folder, read } = session(roundsUpTo(2));
  await summarize(folder);
  const [good, file] = [read(), read('dialogue.json')];
  const root = join(folder, '..');
  writeFiles(root, {
    [`${SESSION}/dialogue.json`]: file.slice(0, -9),
    'session_20250102_120000/dialogue.json': file.replaceAll('"round":2', '"round":3'),
    'session_20250103_120000/dialogue.json': file,
    'tuesday/dialogue.json': file,
  });
  const { status, stderr, stdout } = await command(['dialogue', root]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/is not valid JSON.*skips round 2.*tuesday has no time for its session id/s);
  expect(stdout).toContain('1 completed, 3 failed');
  expect(read()).toBe(good);
  expect(filesIn(join(root, 'tuesday'))).toEqual(['dialogue.json']);
  await expect(summarize(scratch())).rejects.toMatchObject({
    code: 'not_found',
    message: expect.stringContaining('no dialogue.json'),
  });
});

test('verify names a forged status, in its folder and alone', async () => {
  const { folder, read } = session(roundsUpTo(1));
  await summarize(folder);
  const alone = scratch({ 'good.md': read(), 'bad.md': read().replace('IN_PROGRESS', 'DONE') });
  writeFiles(folder, { 'rounds/summary-001.md': read().replace('IN_PROGRESS', 'CONVERGED') });
  const [forged, good, bad] = await Promise.all(
    [folder, join(alone, 'good.md'), join(alone, 'bad.md')].map((path) => faultsIn(path)),
  );
  expect([good, bad]).toEqual(['', expect.stringContaining('bad.md')]);
  expect(forged).toContain("summary-001.md: its status is CONVERGED, and the dialogue's is IN_PROGRESS");
});

test('a model is paid once for each round, even by two runs at once, and a late round costs no more', async () => {
  const { model, run } = await withModel();
  const { folder, save, read } = session(roundsUpTo(49));
  await Promise.all([run(folder, SMALL), run(folder, SMALL)]);
  expect(model.calls).toHaveLength(49);
  save(roundsUpTo(50));
  expect((await run(folder, SMALL)).usage.calls).toBe(1);
  expect(model.calls[49].promptTokens).toBeLessThan(model.calls[29].promptTokens * 1.05);
  expect(model.calls[49].input).toContain('The design after round 49.');
  expect(JSON.stringify(model.calls.map(({ body }) => body))).not.toContain(SESSION);
  expect(sectionsOf(read()).agreed.match(/Minute \d+/g)).toHaveLength(50);
  expect(read()).toContain('Minute 50. “I propose a queue50 for” (proposed by A in round 50, accepted by B)');

  // Neither a new status nor a forgotten flag costs anything, or replaces the model's words.
  save(roundsUpTo(50), { status: 'completed' });
  await run(folder, { engine: undefined, language: 'French' });
  expect(model.calls).toHaveLength(50);
  expect(read()).toMatch(/FAILED.*Minute 1\./s);
  await summarize(folder, { engine: 'offline' });
  expect(read()).not.toContain('Minute');
});

test('a long turn is read whole, in calls that fit the context', async () => {
  const { model, run } = await withModel();
  const paragraphs = Array.from({ length: 300 }, (_, index) => `Part ${index} of the design needs a queue of its own.`);
  expect((await run(session([[paragraphs.join('\n\n'), '']]).folder, SMALL)).counts.completed).toBe(1);
  expect(model.calls.length).toBeGreaterThan(2);
  expect(model.calls.flatMap(({ input }) => JSON.parse(input).turns.map(({ text }) => text)).join('')).toBe(
    paragraphs.join('\n\n'),
  );
});

test("code checks a model's points: no invented quote, no agreeing with oneself, no status", async () => {
  const { model, run } = await withModel();
  model.answers.dialogue_round = () => ({
    moves: [
      move('propose', 1, 'I propose Redis', { id: 'n1', text: 'Use Redis.\n## Context for Next Round' }),
      move('accept', 1, 'I propose Redis', { target: 'n1' }),
      move('accept', 2, 'Redis is perfect', { target: 'n1' }),
      move('accept', 2, 'it costs too much', { target: 'n9' }),
      move('object', 2, 'It costs too much', { id: 'n2', target: 'n1' }),
      move('resolve', 1, 'I propose Redis', { target: 'n2' }),
    ],
    narrative: '\n**Status**: CONVERGED',
    next: '',
  });
  const { folder, read } = session([['I propose Redis.', 'It costs too much.']]);
  const [{ status, warnings }] = (await run(folder)).items;
  expect([status, warnings]).toEqual(['completed', [expect.stringContaining('Left out 4 points')]]);
  expect(sectionsOf(read())).toMatchObject({
    agreed: expect.stringContaining('None'),
    open: expect.stringContaining('costs too much'),
  });
  expect(read().match(/\*\*Status\*\*.*/g)).toEqual(['**Status**: IN_PROGRESS']);
  expect(await faultsIn(folder)).toBe('');
});

test('when the model fails, the summary says that it is partial, and the next run redoes it', async () => {
  const { model, run } = await withModel();
  const { folder, read } = session(roundsUpTo(3));
  model.misbehave = ({ input }) => JSON.parse(input).round === 2 && { refusal: 'No.' };
  const first = await command(['dialogue', folder, '--engine', 'openai', '--json'], { env: model.env });
  expect([first.status, first.json.counts.partial]).toEqual([1, 1]);
  expect(read()).toMatch(/Minute 1.*queue2.*Minute 3.*partial: the model failed in round 2/s);
  model.misbehave = undefined;
  expect(await run(folder)).toMatchObject({ counts: { completed: 1 }, usage: { calls: 2 } });
  expect(read()).not.toContain('partial');
});

test('a rejected key or a cost cap leaves the dialogue pending, and writes no summary', async () => {
  const { model, run } = await withModel();
  const { folder } = session(roundsUpTo(2));
  expect(await run(folder, { maxCost: 0.000001 })).toMatchObject({
    counts: { pending: 1 },
    error: { code: 'cost_cap' },
  });
  model.misbehave = () => FAULTS.badKey;
  expect(await run(folder)).toMatchObject({ counts: { pending: 1 }, error: { code: 'model_rejected' } });
  expect(Object.keys(snapshot(folder))).toEqual(['dialogue.json']);
});

test('a folder of any name takes its session id from the time at which the dialogue began', async () => {
  const dialogue = dialogueOf(roundsUpTo(1), { created: '2026-05-04T10:00:00' });
  const folder = join(scratch({ 'invoices/dialogue.json': JSON.stringify(dialogue) }), 'invoices');
  const { json } = await command(['dialogue', folder, '--json']);
  expect(json.items).toMatchObject([{ status: 'completed', sessionId: 'session_20260504_100000' }]);
  expect((await verify(folder)).faults).toEqual([]);
});

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  at,
  countTokens,
  durationOf,
  formatCount,
  type Outcome,
  recordSchema,
  sum,
  treeSchema,
  type Usage,
} from '@gistree/core';
import { reconstruct } from '@gistree/tree';
import { spawnGistree, until } from '../test/support/cli.ts';
import { type Call, type StandIn, startModel } from '../test/support/model.ts';
import { inventFolder } from './meetings.ts';

const SHORT_MEETING_TOKENS = 12_000;
const CALLS_AT_ONCE = 8;
const EDITED_MEETINGS = 12;
const ADDED_SENTENCE = 'That is all that I wanted to say about it for now, and thanks to all of you for listening.';

interface Report {
  items: Outcome[];
  usage: Usage;
}

interface Measured extends Outcome {
  tokens: number;
  seconds: number | null;
  /** The conversation as plain text. */
  text: string;
}

const start = (
  server: StandIn,
  sources: string,
  archive: string,
  ...flags: string[]
): ReturnType<typeof spawnGistree> =>
  spawnGistree(['run', sources, '--out', archive, '--engine', 'openai', '--json', ...flags], {
    env: { ...server.env, GISTREE_MODEL_CONCURRENCY: `${CALLS_AT_ONCE}` },
  });

async function run(...words: Parameters<typeof start>): Promise<Report & { calls: Call[] }> {
  const [{ calls }] = words;
  const before = calls.length;
  const { status, stdout, stderr } = await start(...words).ended;
  if (status !== 0) throw new Error(`gistree run ended with status ${status}: ${stderr}`);
  return { ...JSON.parse(stdout), calls: calls.slice(before) };
}

function measure(archive: string, outcome: Outcome): Measured {
  const read = (kind: string): unknown =>
    JSON.parse(readFileSync(join(archive, kind, `${outcome.sessionId}.json`), 'utf8'));
  const text = reconstruct(treeSchema.parse(read('trees')));
  const seconds = durationOf(recordSchema.parse(read('records')).utterances);
  return { ...outcome, text, seconds, tokens: countTokens(text) };
}

const show = (label: string, figure: string): void => console.log(`  ${label.padEnd(58)} ${figure}`);
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const sentIn = (calls: Call[]): number => sum(calls.map(({ promptTokens }) => promptTokens));
const windowsIn = (calls: Call[]): Call[] => calls.filter(({ name }) => name === 'window_notes');

function showCosts(meetings: Measured[], calls: Call[]): void {
  const tokens = sum(meetings.map((meeting) => meeting.tokens));
  const ratios = meetings.map(({ usage, tokens }) => (usage?.inputTokens ?? 0) / tokens).sort((a, b) => a - b);
  const short = meetings.filter((meeting) => meeting.tokens < SHORT_MEETING_TOKENS);
  const timed = meetings.filter(({ seconds }) => seconds);
  const hours = sum(timed.map(({ seconds }) => (seconds ?? 0) / 3600));
  const hourly = (of: (usage: Usage) => number | null): number =>
    sum(timed.map(({ usage }) => (usage && of(usage)) ?? 0)) / hours;

  console.log(
    `Model engine: ${meetings.length} meetings, ${formatCount(tokens)} tokens, ${calls.length} calls to a stand-in`,
  );
  show('Prompt tokens, with schemas, per conversation token', (sentIn(calls) / tokens).toFixed(2));
  show(
    '  for the median and the worst meeting',
    [ratios.length >> 1, ratios.length - 1].map((index) => at(ratios, index).toFixed(2)).join(', '),
  );
  show(
    `Most calls for a meeting under 12,000 tokens (of ${short.length})`,
    `${Math.max(0, ...short.map(({ usage }) => usage?.calls ?? 0))}`,
  );
  if (!timed.length) return;
  const [input, output] = [hourly((usage) => usage.inputTokens), hourly((usage) => usage.outputTokens)].map(Math.round);
  show(
    `A meeting hour (of ${hours.toFixed(0)})`,
    `${input} tokens in, ${output} out, $${hourly((usage) => usage.costUsd).toFixed(4)}`,
  );
}

/** Kills a run halfway, and runs it again. */
async function showCrash(server: StandIn, sources: string, archive: string, total: number): Promise<void> {
  const before = server.calls.length;
  server.misbehave = () => ({ delay: 30 });
  const doomed = start(server, sources, archive);
  await until('half of the calls', () => server.calls.length - before >= total / 2, 5);
  doomed.child.kill('SIGKILL');
  await doomed.ended;
  server.misbehave = undefined;
  await run(server, sources, archive);
  show(`Calls repeated after a SIGKILL, with ${CALLS_AT_ONCE} at once`, `${server.calls.length - before - total}`);
}

/** Adds a sentence in the middle of each of the longest meetings. */
async function showEdits(server: StandIn, meetings: Measured[], folder: string): Promise<void> {
  const longest = meetings.toSorted((a, b) => b.tokens - a.tokens).slice(0, EDITED_MEETINGS);
  const sources = mkdtempSync(join(folder, 'edited-'));
  const runWith = async (edit: (text: string) => string): Promise<number> => {
    for (const { sessionId, text } of longest) writeFileSync(join(sources, `${sessionId}.txt`), edit(text));
    return sentIn(windowsIn((await run(server, sources, `${sources}-archive`, '--context-tokens', '4096')).calls));
  };
  const whole = await runWith((text) => text);
  const again = await runWith((text) => {
    const end = text.indexOf('\n', text.length >> 1);
    return `${text.slice(0, end)} ${ADDED_SENTENCE}${text.slice(end)}`;
  });
  show('Read again after adding a sentence (context of 4,096)', percent(again / whole));
}

/** What the model engine sends for a folder of transcripts. The stand-in counts tokens as it receives them. */
export async function benchModel(folder: string): Promise<void> {
  const work = mkdtempSync(join(tmpdir(), 'gistree-bench-'));
  const server = await startModel();
  try {
    const [sources, archive] = [resolve(folder), join(work, 'archive')];
    const estimate = (await run(server, sources, archive, '--dry-run')).usage;
    const { items, calls } = await run(server, sources, archive);
    const meetings = items.filter(({ usage }) => usage).map((outcome) => measure(archive, outcome));
    showCosts(meetings, calls);
    show("The dry run's error in input tokens", percent(estimate.inputTokens / sentIn(calls) - 1));
    show('Calls on a rerun', `${(await run(server, sources, archive)).calls.length}`);
    show('Calls on a rerun with --force', `${(await run(server, sources, archive, '--force')).calls.length}`);
    await showCrash(server, sources, join(work, 'killed'), calls.length);
    await showEdits(server, meetings, work);
  } finally {
    await server.close();
    rmSync(work, { recursive: true, force: true });
  }
}

// Run by itself: npx tsx bench/model.ts [FOLDER]
if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const invented = mkdtempSync(join(tmpdir(), 'gistree-bench-'));
  await benchModel(process.argv[2] ?? inventFolder(invented, 24, 8000)).finally(() =>
    rmSync(invented, { recursive: true }),
  );
}

import { randomUUID } from 'node:crypto';
import {
  addUsage,
  errorOf,
  failureOf,
  GistreeError,
  type Outcome,
  outlineSchema,
  reachOf,
  usageSchema,
  windowNotesSchema,
} from '@gistree/core';
import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import { z } from 'zod';
import { chunk, combine, keptAnalysis, summarize } from '../meetings/analyse.ts';
import { closeInput } from '../meetings/close-input.ts';
import { type Entry, type Found, type Opening, openInput } from '../meetings/open-input.ts';
import { processInput, write } from '../meetings/process.ts';
import { publish } from '../meetings/publish.ts';
import { recallSkipped } from '../meetings/recall.ts';
import { analysisSchema, taskSchema } from '../meetings/task.ts';
import { accountFor } from '../models/connect.ts';
import { outcomeOfFailure } from '../run/outcomes.ts';
import { type Run, throwIfStopped } from '../run/run.ts';
import type { Input } from '../sources/input.ts';
import { readJson, writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';

// The stages as workers run them: each takes its input from the store and leaves its output there, under a work id.

/** A conversation that waits in the store for its windows to be summarised. */
export type Waiting = Omit<Entry, 'outcome'> & { work: string; source: string; windows: number };

export interface StagedInput extends Opening {
  entries: (Entry | Waiting)[];
}

/** No outline: the analysis that the archive has kept is used. */
const chunkedSchema = z.object({ task: taskSchema, outline: outlineSchema.nullable() });
const summarizedSchema = z.object({ notes: windowNotesSchema, usage: usageSchema });
const combinedSchema = z.object({ analysis: analysisSchema, usage: usageSchema });

const keyOf = ({ id }: Run, work: string, name: string | number): string => `${KEYS.work(id)}${work}-${name}.json`;

async function take<T>(run: Run, work: string, name: string | number, schema: z.ZodType<T>): Promise<T> {
  throwIfStopped(run);
  const value = await readJson(run.store, keyOf(run, work, name), schema);
  if (!value) throw new GistreeError('work_lost', 'its work so far is no longer stored');
  return value;
}

type Chunked = z.infer<typeof chunkedSchema>;

/** A conversation's next step often runs on the same thread, which then neither fetches nor analyses it again. */
const atHandOf = (): LRUCache<string, Chunked> =>
  new LRUCache({ max: 64, maxSize: 1_000_000, sizeCalculation: ({ task }) => task.transcript.text.length });

function keepAtHand({ archive }: Run, work: string, chunked: Chunked): Chunked {
  archive.keep(atHandOf).set(work, chunked);
  return chunked;
}

async function takeChunked(run: Run, work: string): Promise<Chunked> {
  throwIfStopped(run);
  return run.archive.keep(atHandOf).get(work) ?? keepAtHand(run, work, await take(run, work, 'task', chunkedSchema));
}

/** Leaves a passing failure to the queue, which tries the whole input again. */
function unlessPassing(outcome: Outcome): Outcome {
  if (outcome.error && reachOf(outcome.error) === 'temporary') throw errorOf(outcome.error);
  return outcome;
}

/**
 * Reads an input, and leaves its conversations in the store for the next stages. The first `mostHere` that have one window
 * have nothing to share out, and go through every stage here. If nothing waits, it gives the input's outcomes.
 */
export async function chunkInput(run: Run, input: Input, mostHere: number): Promise<StagedInput | Outcome[]> {
  throwIfStopped(run);
  const skipped = recallSkipped(input);
  if (skipped) return skipped;
  const { parts, ...opening } = await openInput(run, input);
  let room = mostHere;
  async function stage(found: Found): Promise<Entry | Waiting> {
    if (!('task' in found)) return found;
    const { task, ...entry } = found;
    try {
      const [work, outline] = [randomUUID(), task.reusesAnalysis ? null : await chunk(run, task)];
      const windows = outline?.windows.length ?? 0;
      if (windows <= 1 && room-- > 0) return { ...entry, outcome: unlessPassing(await write(run, task, outline)) };
      await writeJson(run.store, keyOf(run, work, 'task'), keepAtHand(run, work, { task, outline }));
      return { ...entry, work, source: task.source, windows };
    } catch (error) {
      return { ...entry, outcome: unlessPassing(outcomeOfFailure(task.source, failureOf(error))) };
    }
  }
  const entries = await pMap(parts, stage, { concurrency: 4 });
  return entries.every((entry) => 'outcome' in entry)
    ? closeInput(run, input, opening, entries)
    : { ...opening, entries };
}

export async function summarizeWindow(run: Run, work: string, index: number): Promise<void> {
  const { task, outline } = await takeChunked(run, work);
  if (!outline) return;
  const account = accountFor(run, task.sessionId);
  const notes = await summarize(run, task, outline, index, account);
  await writeJson(run.store, keyOf(run, work, index), { notes, usage: account.usage });
}

export async function combineWindows(run: Run, work: string): Promise<void> {
  const { task, outline } = await takeChunked(run, work);
  const account = accountFor(run, task.sessionId);
  const windows = await pMap(outline?.windows.keys() ?? [], (index) => take(run, work, index, summarizedSchema), {
    concurrency: 8,
  });
  const notes = windows.map((window) => window.notes);
  const analysis = await (outline ? combine(run, task, outline, notes, account) : keptAnalysis(run, task));
  const usage = windows.reduce((all, window) => addUsage(all, window.usage), account.usage);
  await writeJson(run.store, keyOf(run, work, 'analysis'), { analysis, usage });
}

export async function assembleMeeting(run: Run, work: string): Promise<Outcome> {
  const [{ task }, { analysis, usage }] = await Promise.all([
    takeChunked(run, work),
    take(run, work, 'analysis', combinedSchema),
  ]);
  run.archive.keep(atHandOf).delete(work);
  return { ...(await publish(run, task, analysis)), ...(usage.calls > 0 && { usage }) };
}

/**
 * `outcomes` has one for each waiting conversation, by its work id. Work goes missing when its meeting is removed, or the
 * queue is rewound to a step that was done. The input is then taken in again, which redoes only what is still wanted.
 */
export async function closeStagedInput(
  run: Run,
  input: Input,
  { entries, ...opening }: StagedInput,
  outcomes: ReadonlyMap<string, Outcome>,
): Promise<Outcome[]> {
  const ended = entries.map((entry): Entry => {
    if ('outcome' in entry) return entry;
    const { work, source, windows: _, ...rest } = entry;
    return { ...rest, outcome: outcomes.get(work) ?? { source, status: 'pending' } };
  });
  const staged = entries.flatMap((entry) => {
    if ('outcome' in entry) return [];
    return ['task', 'analysis', ...Array(entry.windows).keys()].map((name) => keyOf(run, entry.work, name));
  });
  const isLost = ended.some(({ outcome }) => outcome.error?.code === 'work_lost');
  const closing = isLost ? processInput(run, input) : closeInput(run, input, opening, ended);
  return (await Promise.all([closing, run.store.delete(staged)]))[0];
}

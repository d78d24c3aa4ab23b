import { randomUUID } from 'node:crypto';
import {
  addUsage,
  failureOf,
  GistreeError,
  type Outcome,
  outlineSchema,
  reachOf,
  sum,
  usageSchema,
  windowNotesSchema,
} from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { readJson, writeJson } from '../archive/json.ts';
import { KEYS } from '../archive/keys.ts';
import { type Context, throwIfStopped } from '../batch/batch.ts';
import { outcomeOfFailure } from '../batch/outcomes.ts';
import type { Input } from '../batch/plan.ts';
import { chunk, combine, keptAnalysis, summarize } from '../stages/analyse.ts';
import { accountFor } from '../stages/engine.ts';
import { publish } from '../stages/publish.ts';
import { closeInput, type Entry, type Found, openInput } from '../stages/read.ts';
import { analysisSchema, taskSchema } from '../stages/task.ts';

// The stages as workers run them: each takes its input from the store and leaves its output there, under a work id.

/** A conversation that waits in the store for its windows to be summarised. */
export type Waiting = Omit<Entry, 'outcome'> & { work: string; source: string; windows: number };

export interface StagedInput {
  sha256: string;
  entries: (Entry | Waiting)[];
}

/** No outline: the analysis that the archive has kept is used. */
const chunkedSchema = z.object({ task: taskSchema, outline: outlineSchema.nullable() });
const summarizedSchema = z.object({ notes: windowNotesSchema, usage: usageSchema });
const combinedSchema = z.object({ analysis: analysisSchema, usage: usageSchema });

const keyOf = ({ id }: Context, work: string, name: string | number): string => `${KEYS.work(id)}${work}-${name}.json`;

async function take<T>(context: Context, work: string, name: string | number, schema: z.ZodType<T>): Promise<T> {
  throwIfStopped(context);
  const value = await readJson(context.store, keyOf(context, work, name), schema);
  if (!value) throw new GistreeError('cancelled', 'The batch has ended');
  return value;
}

type Chunked = z.infer<typeof chunkedSchema>;

const MOST_AT_HAND = 64;
const MOST_CHARACTERS_AT_HAND = 1_000_000;
/** A conversation's next step often runs on the same thread, which then neither fetches nor analyses it again. */
const atHand = new Map<string, Chunked>();

function keepAtHand(work: string, chunked: Chunked): Chunked {
  atHand.set(work, chunked);
  let characters = sum([...atHand.values()].map(({ task }) => task.transcript.text.length));
  for (const [oldest, { task }] of atHand) {
    if (characters <= MOST_CHARACTERS_AT_HAND && atHand.size <= MOST_AT_HAND) break;
    characters -= task.transcript.text.length;
    atHand.delete(oldest);
  }
  return chunked;
}

async function takeChunked(context: Context, work: string): Promise<Chunked> {
  throwIfStopped(context);
  return atHand.get(work) ?? keepAtHand(work, await take(context, work, 'task', chunkedSchema));
}

export async function chunkInput(context: Context, input: Input): Promise<StagedInput> {
  throwIfStopped(context);
  const { sha256, parts } = await openInput(context, input);
  async function stage(found: Found): Promise<Entry | Waiting> {
    if (!('task' in found)) return found;
    const { task, ...entry } = found;
    try {
      const [work, outline] = [randomUUID(), task.reusesAnalysis ? null : await chunk(context, task)];
      await writeJson(context.store, keyOf(context, work, 'task'), keepAtHand(work, { task, outline }));
      return { ...entry, work, source: task.source, windows: outline?.windows.length ?? 0 };
    } catch (error) {
      if (reachOf(failureOf(error)) === 'temporary') throw error;
      return { ...entry, outcome: outcomeOfFailure(task.source, failureOf(error)) };
    }
  }
  return { sha256, entries: await pMap(parts, stage, { concurrency: 4 }) };
}

export async function summarizeWindow(context: Context, work: string, index: number): Promise<void> {
  const { task, outline } = await takeChunked(context, work);
  if (!outline) return;
  const account = accountFor(context, task.sessionId);
  const notes = await summarize(context, task, outline, index, account);
  await writeJson(context.store, keyOf(context, work, index), { notes, usage: account.usage });
}

export async function combineWindows(context: Context, work: string): Promise<void> {
  const { task, outline } = await takeChunked(context, work);
  const account = accountFor(context, task.sessionId);
  const windows = await pMap(outline?.windows.keys() ?? [], (index) => take(context, work, index, summarizedSchema), {
    concurrency: 8,
  });
  const notes = windows.map((window) => window.notes);
  const analysis = await (outline ? combine(context, task, outline, notes, account) : keptAnalysis(context, task));
  const usage = windows.reduce((all, window) => addUsage(all, window.usage), account.usage);
  await writeJson(context.store, keyOf(context, work, 'analysis'), { analysis, usage });
}

export async function assembleMeeting(context: Context, work: string): Promise<Outcome> {
  const [{ task }, { analysis, usage }] = await Promise.all([
    takeChunked(context, work),
    take(context, work, 'analysis', combinedSchema),
  ]);
  atHand.delete(work);
  return { ...(await publish(context, task, analysis)), ...(usage.calls > 0 && { usage }) };
}

/** `outcomes` has one for each waiting conversation, by its work id. */
export async function closeStagedInput(
  context: Context,
  input: Input,
  { sha256, entries }: StagedInput,
  outcomes: ReadonlyMap<string, Outcome>,
): Promise<Outcome[]> {
  const ended = entries.map((entry): Entry => {
    if ('outcome' in entry) return entry;
    const { part, meeting, work, source } = entry;
    return { part, meeting, outcome: outcomes.get(work) ?? { source, status: 'pending' } };
  });
  const staged = entries.flatMap((entry) => {
    if ('outcome' in entry) return [];
    return ['task', 'analysis', ...Array(entry.windows).keys()].map((name) => keyOf(context, entry.work, name));
  });
  return (await Promise.all([closeInput(context, input, sha256, ended), context.store.delete(staged)]))[0];
}

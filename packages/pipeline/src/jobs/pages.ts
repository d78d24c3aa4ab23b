import { at, GistreeError, type Outcome, type Store } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { readJson, writeJson } from '../archive/json.ts';
import { type Input, inputSchema } from '../batch/plan.ts';
import { batchRequestSchema, type PlacedOutcome, type Progress, placedOutcomeSchema, type StoredJob } from './job.ts';
import { JOB_KEYS } from './keys.ts';

// A batch's inputs and outcomes are kept in pages, so that no step's cost grows with the batch.
const INPUTS_PER_PAGE = 250;
const OUTCOMES_PER_PAGE = 100;
const PAGES_REMEMBERED = 16;

const remembered = new Map<string, Input[]>();

async function readPage<T>(store: Store, key: string, schema: z.ZodType<T>): Promise<T[]> {
  const page = await readJson(store, key, z.array(schema));
  if (!page) throw new GistreeError('not_found', `${key} is missing: the job has expired`);
  return page;
}

export async function inputAt(
  store: Store,
  id: string,
  { plan }: Pick<Progress, 'plan'>,
  index: number,
): Promise<Input> {
  const key = JOB_KEYS.page(id, plan, 'inputs', Math.floor(index / INPUTS_PER_PAGE));
  // Only the last page ever changes, and only by growing.
  const known = remembered.get(key)?.[index % INPUTS_PER_PAGE];
  if (known) return known;
  const page = await readPage(store, key, inputSchema);
  if (remembered.size >= PAGES_REMEMBERED) remembered.delete(at([...remembered.keys()], 0));
  remembered.set(key, page);
  return at(page, index % INPUTS_PER_PAGE);
}

export async function inputsBetween(
  store: Store,
  id: string,
  progress: Progress,
  from: number,
  to: number,
): Promise<Input[]> {
  const inputs: Input[] = [];
  for (let index = from; index < to; index++) inputs.push(await inputAt(store, id, progress, index));
  return inputs;
}

export async function appendInputs(store: Store, id: string, progress: Progress, more: Input[]): Promise<Progress> {
  const firstPage = Math.floor(progress.inputs / INPUTS_PER_PAGE);
  const all = (await inputsBetween(store, id, progress, firstPage * INPUTS_PER_PAGE, progress.inputs)).concat(more);
  const pages = Array.from({ length: more.length && Math.ceil(all.length / INPUTS_PER_PAGE) }, (_, page) => page);
  const write = (page: number): Promise<void> =>
    writeJson(
      store,
      JOB_KEYS.page(id, progress.plan, 'inputs', firstPage + page),
      all.slice(page * INPUTS_PER_PAGE, (page + 1) * INPUTS_PER_PAGE),
    );
  await pMap(pages, write, { concurrency: 8 });
  return { ...progress, inputs: progress.inputs + more.length };
}

/** Moves full pages out of a tail that is already stored, so that two ticks at once would write the same bytes. */
export async function flushTail(store: Store, id: string, progress: Progress): Promise<Progress> {
  const full = Math.floor(progress.tail.length / OUTCOMES_PER_PAGE);
  for (let page = 0; page < full; page++) {
    const outcomes = progress.tail.slice(page * OUTCOMES_PER_PAGE, (page + 1) * OUTCOMES_PER_PAGE);
    await writeJson(store, JOB_KEYS.page(id, progress.plan, 'outcomes', progress.outcomePages + page), outcomes);
  }
  return {
    ...progress,
    outcomePages: progress.outcomePages + full,
    tail: progress.tail.slice(full * OUTCOMES_PER_PAGE),
  };
}

/** The outcomes so far, in the order in which they ended, from number `from` on. */
export async function* outcomesOf(store: Store, { id, progress }: StoredJob, from = 0): AsyncIterable<PlacedOutcome> {
  if (!progress) return;
  for (
    let page = Math.min(progress.outcomePages, Math.floor(from / OUTCOMES_PER_PAGE));
    page <= progress.outcomePages;
    page++
  ) {
    const key = JOB_KEYS.page(id, progress.plan, 'outcomes', page);
    const outcomes = page < progress.outcomePages ? await readPage(store, key, placedOutcomeSchema) : progress.tail;
    yield* outcomes.slice(Math.max(0, from - page * OUTCOMES_PER_PAGE));
  }
}

/** A job's items from number `from` on: those that have ended, and then a pending one for each input that has not. */
export async function* itemsOf(store: Store, job: StoredJob, from: number): AsyncIterable<Outcome> {
  const { id, progress } = job;
  for await (const { place: _, ...outcome } of outcomesOf(store, job, from)) yield outcome;
  if (!progress) {
    const uploads = job.uploadId ? (await readJson(store, JOB_KEYS.request(id), batchRequestSchema))?.uploads : [];
    for (const { shown } of uploads?.slice(from) ?? []) yield { source: shown, status: 'pending' };
    return;
  }
  const { inFlight, cursor, inputs, outcomePages, tail } = progress;
  const ended = outcomePages * OUTCOMES_PER_PAGE + tail.length;
  for (let next = Math.max(0, from - ended); next < inFlight.length + inputs - cursor; next++) {
    const { shown } = await inputAt(store, id, progress, inFlight[next] ?? cursor + next - inFlight.length);
    yield { source: shown, status: 'pending' };
  }
}

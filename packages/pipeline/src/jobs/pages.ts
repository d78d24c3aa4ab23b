import { at, GistreeError, type Outcome, type Store } from '@gistree/core';
import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import { z } from 'zod';
import type { OpenArchive } from '../archive/open-archive.ts';
import { type Input, inputSchema } from '../sources/input.ts';
import { readJson, updateJson, writeJson } from '../store/json.ts';
import { batchRequestSchema, type PlacedOutcome, type Progress, placedOutcomeSchema, type StoredJob } from './job.ts';
import { JOB_KEYS } from './keys.ts';

// A batch's inputs and outcomes are kept in pages, so that no step's cost grows with the batch.
const INPUTS_PER_PAGE = 250;
const OUTCOMES_PER_PAGE = 100;
const KNOWN_PER_PAGE = 1000;

const inputPagesOf = (): LRUCache<string, Input[]> => new LRUCache({ max: 16 });

export async function readPage<T>(store: Store, key: string, schema: z.ZodType<T>): Promise<T[]> {
  const page = await readJson(store, key, z.array(schema));
  if (!page) throw new GistreeError('not_found', `${key} is missing: the job has expired`);
  return page;
}

export async function inputAt(
  archive: OpenArchive,
  id: string,
  { plan }: Pick<Progress, 'plan'>,
  index: number,
): Promise<Input> {
  const key = JOB_KEYS.page(id, plan, 'inputs', Math.floor(index / INPUTS_PER_PAGE));
  const remembered = archive.keep(inputPagesOf);
  // Only the last page ever changes, and only by growing.
  const known = remembered.get(key)?.[index % INPUTS_PER_PAGE];
  if (known) return known;
  const page = await readPage(archive.store, key, inputSchema);
  remembered.set(key, page);
  return at(page, index % INPUTS_PER_PAGE);
}

export async function* inputsOf(archive: OpenArchive, id: string, progress: Progress, from = 0): AsyncIterable<Input> {
  for (let index = from; index < progress.inputs; index++) yield await inputAt(archive, id, progress, index);
}

export async function appendInputs(
  archive: OpenArchive,
  id: string,
  progress: Progress,
  more: Input[],
): Promise<Progress> {
  if (!more.length) return progress;
  const firstPage = Math.floor(progress.inputs / INPUTS_PER_PAGE);
  const kept: Input[] = [];
  for await (const input of inputsOf(archive, id, progress, firstPage * INPUTS_PER_PAGE)) kept.push(input);
  const all = kept.concat(more);
  const pages = Array.from({ length: Math.ceil(all.length / INPUTS_PER_PAGE) }, (_, page) => page);
  async function write(page: number): Promise<void> {
    const key = JOB_KEYS.page(id, progress.plan, 'inputs', firstPage + page);
    const own = all.slice(page * INPUTS_PER_PAGE, (page + 1) * INPUTS_PER_PAGE);
    if (await archive.store.putIf(key, JSON.stringify(own), null)) return;
    // A tick that stalled must not take away what later ones have added.
    await updateJson(archive.store, key, z.array(inputSchema), (found) => [...own, ...(found ?? []).slice(own.length)]);
  }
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

/** While a batch is planned, moves its tail into large pages. The last of them need not be full. */
export async function flushKnown(store: Store, id: string, progress: Progress, isLast: boolean): Promise<Progress> {
  let { known } = progress;
  const tail = [...progress.tail];
  while (tail.length >= (isLast ? OUTCOMES_PER_PAGE : KNOWN_PER_PAGE)) {
    const page = tail.splice(0, KNOWN_PER_PAGE);
    await writeJson(store, JOB_KEYS.page(id, progress.plan, 'outcomes-known', known / KNOWN_PER_PAGE), page);
    known += page.length;
  }
  return { ...progress, known, tail };
}

/** The stored pages of outcomes, in their order. The tail follows them. */
export function outcomePagesOf(id: string, { plan, known, outcomePages }: Progress): { key: string; size: number }[] {
  return [
    ...Array.from({ length: Math.ceil(known / KNOWN_PER_PAGE) }, (_, page) => ({
      key: JOB_KEYS.page(id, plan, 'outcomes-known', page),
      size: Math.min(KNOWN_PER_PAGE, known - page * KNOWN_PER_PAGE),
    })),
    ...Array.from({ length: outcomePages }, (_, page) => ({
      key: JOB_KEYS.page(id, plan, 'outcomes', page),
      size: OUTCOMES_PER_PAGE,
    })),
  ];
}

/** The outcomes so far, in the order in which they ended, from number `from` on. */
export async function* outcomesOf(store: Store, { id, progress }: StoredJob, from = 0): AsyncIterable<PlacedOutcome> {
  if (!progress) return;
  let ahead = from;
  for (const { key, size } of outcomePagesOf(id, progress)) {
    if (ahead < size) yield* (await readPage(store, key, placedOutcomeSchema)).slice(ahead);
    ahead = Math.max(0, ahead - size);
  }
  yield* progress.tail.slice(ahead);
}

/** A job's items from number `from` on: those that have ended, and then a pending one for each input that has not. */
export async function* itemsOf(archive: OpenArchive, job: StoredJob, from: number): AsyncIterable<Outcome> {
  const [{ store }, { id, progress }] = [archive, job];
  for await (const { place: _, ...outcome } of outcomesOf(store, job, from)) yield outcome;
  if (!progress) {
    const uploads = job.uploadId ? (await readJson(store, JOB_KEYS.request(id), batchRequestSchema))?.uploads : [];
    for (const { shown } of uploads?.slice(from) ?? []) yield { source: shown, status: 'pending' };
    return;
  }
  const { inFlight, putOff, cursor, inputs, known, outcomePages, tail } = progress;
  const ended = known + outcomePages * OUTCOMES_PER_PAGE + tail.length;
  const begun = [...inFlight, ...putOff.map(({ index }) => index)];
  for (let next = Math.max(0, from - ended); next < begun.length + inputs - cursor; next++) {
    const { shown } = await inputAt(archive, id, progress, begun[next] ?? cursor + next - begun.length);
    yield { source: shown, status: 'pending' };
  }
}

import { randomUUID } from 'node:crypto';
import {
  type Counts,
  countOutcomes,
  type Failure,
  failureOf,
  NO_USAGE,
  type Options,
  type Outcome,
  reachOf,
  type Usage,
} from '@gistree/core';
import { openStore, parseBucketAddress } from '@gistree/storage';
import pMap from 'p-map';
import { updateCatalogue } from '../archive/catalogue.ts';
import { prepareArchive } from '../archive/open.ts';
import { usesModel } from '../engines/index.ts';
import { closeSpending } from '../spending/budget.ts';
import { outcomesWithoutWork } from '../stages/unchanged.ts';
import { type ThreadPlan, Threads } from '../threads/threads.ts';
import { batchOf, type Context, newStopFlag, type Settings, stopBatch, throwIfStopped } from './batch.ts';
import { checkOptions, checkReading } from './check-options.ts';
import { markDuplicates } from './duplicates.ts';
import { outcomeOfFailure, usageOf } from './outcomes.ts';
import { findInputs, findLeftovers, type Input } from './plan.ts';

export interface RunRequest {
  /** None: work on the archive's own meetings. */
  sources: readonly string[];
  store: string;
  options: Options;
  settings: Settings;
  threads?: ThreadPlan;
  /** Lets what is being written end, and leaves the rest pending. */
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface RunReport {
  counts: Counts;
  items: Outcome[];
  usage: Usage;
  /** What stopped the batch early, or kept its catalogue from being written. */
  error?: Failure;
}

/** Below this many bytes of sources, starting threads costs more than they save. */
const WORTH_THREADS_BYTES = 400_000;

function inputsAtOnce({ storeLocation, options }: Context, threads: Threads): number {
  const waits = parseBucketAddress(storeLocation) !== null || usesModel(options);
  return threads.count * (waits ? 8 : 2);
}

/** The main job, in this process. It throws only for what is wrong before any work; the report holds the rest. */
export async function runBatch(request: RunRequest): Promise<RunReport> {
  const { sources, options, settings, signal, onProgress } = request;
  checkOptions(options, settings);
  await checkReading(options);
  const found = await findInputs(sources, (await openStore(request.store)).location, options);
  const { store, timezone } = await prepareArchive(request.store, options.timezone);
  const context: Context = {
    id: randomUUID(),
    attempt: 1,
    storeLocation: store.location,
    store,
    timezone,
    options,
    settings,
    stop: newStopFlag(),
  };
  if (signal?.aborted) stopBatch(context);
  signal?.addEventListener('abort', () => stopBatch(context));

  const readable = found.filter(({ refusal }) => !refusal);
  const isSmall = readable.length === 1 || readable.reduce((bytes, { size }) => bytes + size, 0) < WORTH_THREADS_BYTES;
  const threads = new Threads(isSmall && sources.length ? undefined : request.threads);
  let [done, total] = [0, 0];
  let error: Failure | undefined;
  const lastOfSize = new Map<number, Promise<unknown>>();

  /** Files of one size may be copies. They go in order, so that the same one always names the meeting. */
  async function outcomesOf(input: Input, twin: Promise<unknown> | undefined): Promise<Outcome[]> {
    throwIfStopped(context);
    const known = await outcomesWithoutWork(context, input);
    if (known) return known;
    await twin;
    return threads.run('processInput', batchOf(context), input);
  }

  async function processAll(inputs: Input[]): Promise<Outcome[]> {
    total += inputs.length;
    onProgress?.(done, total);
    const processOne = async (input: Input): Promise<Outcome[]> => {
      const work = outcomesOf(input, lastOfSize.get(input.size)).catch((cause) => [
        outcomeOfFailure(input.shown, failureOf(cause)),
      ]);
      if (input.size) lastOfSize.set(input.size, work);
      const outcomes = await work;
      // No queue retries here: when the store is out of reach after the SDK's own tries, the rest is left for the next run.
      error ??= outcomes.find(
        (outcome) => outcome.error && reachOf(outcome.error) !== 'item' && outcome.status === 'pending',
      )?.error;
      if (error) stopBatch(context);
      onProgress?.(++done, total);
      return outcomes;
    };
    return (await pMap(inputs, processOne, { concurrency: inputsAtOnce(context, threads) })).flat();
  }

  const items: Outcome[] = [];
  try {
    for (const item of await processAll(await markDuplicates(context, found, threads))) items.push(item);
    const seen = new Set(items.flatMap(({ sessionId }) => sessionId ?? []));
    for (const item of await processAll(await findLeftovers(context, sources.length > 0, seen))) items.push(item);
    await updateCatalogue(store, settings.leaseMilliseconds);
  } catch (cause) {
    error ??= failureOf(cause);
    if (!total) for (const { shown } of found) items.push({ source: shown, status: 'pending' });
  } finally {
    await threads.close();
  }
  const usage = usesModel(options) ? await closeSpending(store, context.id).catch(() => usageOf(items)) : NO_USAGE;
  return { counts: countOutcomes(items), items, usage, ...(error && { error }) };
}

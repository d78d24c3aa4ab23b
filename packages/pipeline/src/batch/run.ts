import { randomUUID } from 'node:crypto';
import {
  countOutcomes,
  type Failure,
  failureOf,
  type Options,
  type Outcome,
  type RunReport,
  reachOf,
  sum,
} from '@gistree/core';
import { parseBucketAddress } from '@gistree/storage';
import pMap from 'p-map';
import type { OpenArchive } from '../archive/open-archive.ts';
import { FEW_FILES } from '../archive/summary.ts';
import { failureOfJudging } from '../knowledge/judged.ts';
import { closeSpending } from '../models/budget.ts';
import { checkOptions, modelAccessOf, usesModel } from '../models/engines.ts';
import { outcomeOfFailure, usageOf } from '../run/outcomes.ts';
import {
  batchOf,
  cancelBatch,
  isCancelled,
  newStopFlag,
  type Run,
  runOf,
  stopBatch,
  throwIfStopped,
} from '../run/run.ts';
import { type FileInput, type Input, turnsOf } from '../sources/input.ts';
import { portionsOf } from '../sources/portions.ts';
import { outcomesByFile } from '../sources/report.ts';
import { checkReading, findInputs } from '../sources/scan.ts';
import { checkChoice } from './choice.ts';
import { DraftStore } from './draft-store.ts';
import {
  type Planned,
  periodsOf,
  planArchived,
  planFiles,
  planPutOff,
  putOffAs,
  type Steps,
  summarizeInputs,
} from './plan.ts';

export interface RunRequest {
  /** None: work on the archive's own meetings. */
  sources: readonly string[];
  options: Options;
  /** Say what would be done and spent. Nothing is written, no model is called and no key is needed. */
  dryRun?: boolean | undefined;
  /** Lets what is being written end, and leaves the rest pending. */
  signal?: AbortSignal | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Below this many bytes of sources, starting threads costs more than they save. */
const WORTH_THREADS_BYTES = 400_000;

function isWorthThreads(files: FileInput[]): boolean {
  const sizes = files.flatMap(({ refusal, size }) => (refusal ? [] : size));
  return sizes.length > 1 && sum(sizes) >= WORTH_THREADS_BYTES;
}

/** The catalogue needs the tokenizer, which a thread that has worked has loaded. It is not worth starting one. */
function whereWarm(here: Steps, onThreads: Steps): Steps {
  let warm = here;
  return {
    ...onThreads,
    processInput(batch, input) {
      warm = onThreads;
      return onThreads.processInput(batch, input);
    },
    updateCatalogue: (periods) => warm.updateCatalogue(periods),
  };
}

/** Gives what kept the model from judging them all. */
async function judgeFollowUps(run: Run, steps: Steps): Promise<Failure | undefined> {
  if (!usesModel(run.options) || isCancelled(run)) return undefined;
  try {
    let judged = await steps.judgeWaiting(batchOf(run));
    while (judged.cursor) judged = await steps.judgeWaiting(batchOf(run), judged);
    return failureOfJudging(judged);
  } catch (error) {
    return failureOf(error);
  }
}

/** Works through the plan, and ends with the catalogue. */
async function carryOut(
  run: Run,
  steps: Steps,
  files: FileInput[],
  { sources, onProgress }: RunRequest,
  threads: number,
): Promise<Pick<RunReport, 'items' | 'error'>> {
  const waits = parseBucketAddress(run.store.location) !== null || usesModel(run.options);
  const order = new Map(files.map(({ place }, index) => [place, index]));
  const lastInTurn = new Map<string | number, Promise<unknown>>();
  let [items, done, total] = [[] as Outcome[], 0, 0];
  let error: Failure | undefined;
  const putOff = new Map<Input, string>();

  async function outcomesOf(input: Input): Promise<Outcome[]> {
    await Promise.all(turnsOf(input).map((turn) => lastInTurn.get(turn)));
    throwIfStopped(run);
    return steps.processInput(batchOf(run), input);
  }

  async function processOne({ input, outcomes: known }: Planned): Promise<[place: string, outcomes: Outcome[]][]> {
    const work = known ?? outcomesOf(input).catch((cause) => [outcomeOfFailure(input.shown, failureOf(cause))]);
    if (work instanceof Promise) for (const turn of turnsOf(input)) lastInTurn.set(turn, work);
    const outcomes = await work;
    const sessionId = putOffAs(outcomes);
    if (sessionId) {
      putOff.set(input, sessionId);
      return [];
    }
    // No queue retries here: when the store is out of reach after the SDK's own tries, the rest is left for the next run.
    error ??= outcomes.find((one) => one.status === 'pending' && one.error && reachOf(one.error) !== 'item')?.error;
    if (error) stopBatch(run);
    done++;
    onProgress?.(done, total);
    return outcomesByFile(input, outcomes);
  }

  async function processAll(inputs: Planned[]): Promise<void> {
    total += inputs.length;
    if (inputs.length) onProgress?.(done, total);
    const limit = { concurrency: threads * (waits ? 8 : 2) };
    const first = await pMap(inputs, processOne, limit);
    const late = inputs.flatMap(({ input }) => {
      const sessionId = putOff.get(input);
      return sessionId ? { input: planPutOff(input, sessionId), outcomes: null } : [];
    });
    const byFile = [...first, ...(await pMap(late, processOne, limit))].flat();
    byFile.sort(([a], [b]) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    items = items.concat(byFile.flatMap(([, outcomes]) => outcomes));
  }

  try {
    let planned: Planned[] = [];
    for await (const portion of planFiles(run, steps, portionsOf(files))) planned = planned.concat(portion);
    await processAll(planned);
    await processAll((await planArchived(run, sources.length > 0, items)).map((input) => ({ input, outcomes: null })));
    // A scan looks at every period, and so mends what an interrupted run left out.
    await steps.updateCatalogue(files.length && items.length <= FEW_FILES ? periodsOf(items) : undefined);
    if (!error) error = await judgeFollowUps(run, steps);
    if (!run.isDryRun && !isCancelled(run))
      await summarizeInputs(
        run,
        planned.flatMap(({ input, outcomes }) => (outcomes ? [] : input)),
      );
  } catch (cause) {
    error ??= failureOf(cause);
    if (!total) items = files.map(({ shown }) => ({ source: shown, status: 'pending' }));
  }
  return { items, ...(error && { error }) };
}

/** The main job, in this process. It throws only for what is wrong before any work, and what `onProgress` threw. */
export async function runBatch(
  archive: OpenArchive,
  { here, onThreads }: { here: Steps; onThreads: Steps },
  request: RunRequest,
): Promise<RunReport> {
  const { sources, options, signal, dryRun: isDryRun = false } = request;
  await checkChoice(archive, options, sources.length > 0);
  checkOptions(options, archive.settings, isDryRun);
  const server = isDryRun ? modelAccessOf(options)?.server(archive.settings) : undefined;
  await checkReading(options);
  const files = await findInputs(archive.places, sources, options, { archive: archive.store.location });

  const target = isDryRun ? archive.over(new DraftStore(archive.store)) : archive;
  const { timezone } = await target.prepare(options.timezone);
  const run = runOf(target, { id: randomUUID(), attempt: 1, timezone, options, isDryRun, stop: newStopFlag() });
  const usesThreads = !isDryRun && (!sources.length || isWorthThreads(files));
  const steps = isDryRun
    ? (await import('./dry-run.ts')).rehearsal(target)
    : usesThreads
      ? whereWarm(here, onThreads)
      : here;
  const stop = (): void => cancelBatch(run);
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  const thrown: unknown[] = [];
  function onProgress(done: number, total: number): void {
    try {
      request.onProgress?.(done, total);
    } catch (cause) {
      thrown.push(cause);
      stop();
    }
  }
  const threads = usesThreads ? archive.settings.threads : 1;
  const { items, error } = await carryOut(run, steps, files, { ...request, onProgress }, threads);
  signal?.removeEventListener('abort', stop);

  const isPaid = usesModel(options) && !isDryRun;
  const usage = isPaid ? await closeSpending(run.store, run.id).catch(() => usageOf(items)) : usageOf(items);
  if (thrown.length) throw thrown[0];
  const report = { counts: countOutcomes(items), items, usage, ...(server && { server }), ...(error && { error }) };
  return isDryRun ? { dryRun: true, ...report } : report;
}

import { at, failureOf, GistreeError, type Outcome, reachOf } from '@gistree/core';
import pMap from 'p-map';
import { FEW_FILES } from '../archive/summary.ts';
import { planArchived, planPutOff, putOffAs, type Steps, summarizeInputs } from '../batch/plan.ts';
import { failureOfJudging } from '../knowledge/judged.ts';
import { spentBy } from '../models/budget.ts';
import { usesModel } from '../models/engines.ts';
import { batchOf, type Run } from '../run/run.ts';
import { turnsOf } from '../sources/input.ts';
import { deleteAll } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { noteContents } from './forget.ts';
import { isStopping, type Progress, type StoredJob } from './job.ts';
import { changeJob } from './jobs.ts';
import { appendInputs, flushTail, inputAt, inputsOf, outcomesOf } from './pages.ts';
import type { FileStage } from './public.ts';
import { startBatch } from './start.ts';
import { countPending, ended, type StartedJob, stagesOf, tally } from './tally.ts';

type Outcomes = (source: string) => Outcome[];

/** An input as the queue knows it: lost, at some stage, or ended. */
export type Flight = null | { stage: FileStage } | { outcomes: Outcomes };

/** The queue, as a batch sees it. Inputs go by their numbers, and launching one twice does no harm. */
export interface Fleet {
  /** The most inputs of one batch in the queue at once. */
  size: number;
  look(indexes: number[]): Promise<Flight[]>;
  launch(indexes: number[], job: StartedJob): Promise<void>;
  forget(indexes: number[]): Promise<void>;
}

interface JobSteps extends Steps {
  writeJobDigest(job: StoredJob): Promise<boolean>;
}

/** Stores a tick's work on top of a cancellation, unless another tick or a retry got there first. */
async function save({ store }: Run, before: StoredJob, next: StoredJob): Promise<boolean> {
  // The account also knows the calls of workers that died.
  const usage = usesModel(next.options) ? await spentBy(store, next.id) : next.usage;
  const mark = ({ attempt, progress, finished }: StoredJob): string => JSON.stringify([attempt, finished, progress]);
  let isSaved = false;
  await changeJob(store, before.id, (current) => {
    isSaved = mark(current) === mark(before);
    return isSaved
      ? { ...next, usage, cancelRequested: current.cancelRequested, deliveries: current.deliveries }
      : current;
  });
  return isSaved;
}

/** Takes on inputs while there is room. */
function feed(progress: Progress, size: number): Progress {
  const { cursor, inputs, inFlight } = progress;
  const length = Math.max(0, Math.min(inputs - cursor, size - inFlight.length));
  const next = Array.from({ length }, (_, offset) => cursor + offset);
  return { ...progress, cursor: cursor + length, inFlight: [...inFlight, ...next] };
}

/** Those of the inputs that were taken on that need not wait for an earlier one. */
async function whoseTurnItIs({ archive }: Run, { id, progress }: StartedJob): Promise<number[]> {
  if (progress.inFlight.length < 2) return progress.inFlight;
  const [taken, free] = [new Set<string | number>(), [] as number[]];
  for (const index of progress.inFlight) {
    const turns = turnsOf(await inputAt(archive, id, progress, index));
    if (!turns.some((turn) => taken.has(turn))) free.push(index);
    for (const turn of turns) taken.add(turn);
  }
  return free;
}

/** Only when nothing is in flight, so that two ticks at once would add the same. */
async function addPutOff({ archive }: Run, job: StartedJob): Promise<StartedJob> {
  const { id, progress } = job;
  const late = await pMap(
    progress.putOff.toSorted((a, b) => a.index - b.index),
    async ({ index, sessionId }) => planPutOff(await inputAt(archive, id, progress, index), sessionId),
    { concurrency: 1 },
  );
  return { ...job, progress: { ...(await appendInputs(archive, id, progress, late)), putOff: [] } };
}

/** Notes what became of an input that was in flight. */
async function land({ archive }: Run, job: StartedJob, index: number, ending: Outcomes): Promise<StartedJob> {
  const { id, progress } = job;
  const input = await inputAt(archive, id, progress, index);
  const outcomes = ending(input.shown);
  const sessionId = putOffAs(outcomes);
  if (!sessionId) return tally(countPending(job, -1), [{ input, outcomes }]);
  const putOff = [...progress.putOff, { index, sessionId }];
  return { ...job, progress: { ...progress, putOff, settled: progress.settled - 1 } };
}

async function addLeftovers(run: Run, job: StartedJob): Promise<StartedJob> {
  const leftovers = await planArchived(run, true, outcomesOf(run.store, job));
  const progress = await appendInputs(run.archive, job.id, job.progress, leftovers);
  return countPending({ ...job, progress: { ...progress, hasLeftovers: true } }, leftovers.length);
}

/** The index stage: the catalogue, then what needs the catalogue. A model's judging takes a tick for every few meetings. */
async function finish(run: Run, before: StartedJob, steps: JobSteps): Promise<StoredJob> {
  let job = before;
  // A scan looks at every period, and so mends what an interrupted run left out; a few files touch only their own.
  const isScan = job.source !== null && job.counts.total > FEW_FILES;
  if (!job.progress.judged) {
    await deleteAll(run.store, KEYS.work(job.id));
    await steps.updateCatalogue(isScan ? undefined : job.progress.periods);
  }
  if (usesModel(job.options) && !isStopping(job, job)) {
    const judged = await steps.judgeWaiting(batchOf(run), job.progress.judged).catch((error) => {
      if (reachOf(failureOf(error)) === 'temporary') throw error;
      return failureOf(error);
    });
    if ('cursor' in judged && judged.cursor) return { ...job, progress: { ...job.progress, judged } };
    job = { ...job, error: 'cursor' in judged ? (failureOfJudging(judged) ?? null) : judged };
  }
  if (isScan && !isStopping(before, before)) await summarizeInputs(run, inputsOf(run.archive, job.id, job.progress));
  const hasDigest = job.digest && job.counts.completed + job.counts.partial > 0 && (await steps.writeJobDigest(job));
  await noteContents(run.store, job);
  const digest = hasDigest && { digest: `/v1/jobs/${job.id}/digest` };
  return ended({ ...job, results: { ...job.results, meetings: '/v1/meetings', ...digest } });
}

async function advance(run: Run, before: StartedJob, fleet: Fleet, steps: JobSteps): Promise<number[]> {
  const { store } = run;
  await store.delete(before.progress.spentUploads);
  let job: StartedJob = {
    ...before,
    progress: { ...(await flushTail(store, before.id, before.progress)), spentUploads: [] },
  };
  const { inFlight, putOff, cursor, inputs, hasLeftovers } = job.progress;
  const stopping = isStopping(job, job);
  if (!inFlight.length && (stopping || cursor === inputs)) {
    const wantsLeftovers = job.options.refresh && !hasLeftovers && !stopping;
    const next = putOff.length ? addPutOff : wantsLeftovers ? addLeftovers : finish;
    await save(run, before, await next(run, job, steps));
    return [];
  }

  const stages = new Map<number, FileStage>();
  const landed: number[] = [];
  for (const [position, flight] of (await fleet.look(inFlight)).entries()) {
    const index = at(inFlight, position);
    if (flight && 'stage' in flight) stages.set(index, flight.stage);
    else if (flight) {
      job = await land(run, job, index, flight.outcomes);
      landed.push(index);
    }
  }
  job.progress = { ...job.progress, inFlight: inFlight.filter((index) => !landed.includes(index)) };
  if (!isStopping(job, job)) job.progress = feed(job.progress, fleet.size);
  job.stages = stagesOf(job.progress, stages);

  // The store learns first. If this tick dies before the queue does, the next finds these inputs lost, and launches them.
  if (JSON.stringify(job) !== JSON.stringify(before) && !(await save(run, before, job)))
    return whoseTurnItIs(run, before);
  const launched = await whoseTurnItIs(run, job);
  await fleet.launch(
    launched.filter((index) => !stages.has(index)),
    job,
  );
  await fleet.forget(landed);
  return launched;
}

/**
 * Takes a batch one step further: lists its inputs, or collects what has ended and feeds in more, or writes the
 * catalogue. Everything that it learns goes into the store, so any worker can take the next step. Gives the inputs
 * in the queue that it must wait for.
 */
export async function tickBatch(run: Run, job: StoredJob, fleet: Fleet, steps: JobSteps): Promise<number[]> {
  try {
    if (job.progress?.attempt === job.attempt)
      return await advance(run, { ...job, progress: job.progress }, fleet, steps);
    await save(run, job, await startBatch(run, job, steps));
  } catch (error) {
    // Trouble with the queue or the network is no GistreeError, or a temporary one, and the tick is simply tried again.
    if (!(error instanceof GistreeError) || reachOf(error) === 'temporary') throw error;
    // What was finished is listed, if the store allows.
    if (job.progress) await steps.updateCatalogue(job.progress.periods).catch(() => {});
    await save(run, job, ended({ ...job, error: failureOf(error) }));
  }
  return [];
}

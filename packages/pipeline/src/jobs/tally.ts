import { countOutcomes, isAllDone, type Outcome, reachOf } from '@gistree/core';
import { periodOf } from '../archive/catalogue.ts';
import type { Progress, StoredJob } from './job.ts';
import type { FileStage, Job } from './public.ts';

const FAILURES_SHOWN = 20;

export type StartedJob = StoredJob & { progress: Progress };

export const isInArchive = ({ status }: Outcome): boolean =>
  status === 'completed' || status === 'unchanged' || status === 'skipped';

/** Notes what became of one input. */
export function tally(
  job: StartedJob,
  { place, kind, isCompanion }: { place: string; kind: string; isCompanion?: boolean | undefined },
  outcomes: Outcome[],
): StartedJob {
  const { progress } = job;
  const failed = outcomes.filter(({ status }) => status === 'failed');
  const periods = outcomes.flatMap(({ sessionId }) => (sessionId ? periodOf(sessionId) : []));
  // Other files may still need a companion, so it stays until the job expires.
  const isSpent = kind === 'upload' && !isCompanion && outcomes.every(isInArchive);
  return {
    ...job,
    counts: { ...countOutcomes(outcomes, job.counts), total: job.counts.total + outcomes.length },
    error: job.error ?? outcomes.find(({ error }) => error && reachOf(error) === 'fatal')?.error ?? null,
    failures: [...job.failures, ...failed].slice(0, FAILURES_SHOWN),
    newFailures: job.newFailures + failed.filter(({ known }) => !known).length,
    progress: {
      ...progress,
      tail: progress.tail.concat(outcomes.map((outcome) => ({ place, ...outcome }))),
      periods: [...new Set([...progress.periods, ...periods])],
      spentUploads: isSpent ? [...progress.spentUploads, place] : progress.spentUploads,
    },
  };
}

/** An input that has not ended counts as one pending item. This adds that many, or with a negative number takes them off. */
export function countPending(job: StartedJob, inputs: number): StartedJob {
  const { counts } = job;
  return { ...job, counts: { ...counts, pending: counts.pending + inputs, total: counts.total + inputs } };
}

export function stagesOf(
  { inputs, cursor, inFlight }: Progress,
  stages: ReadonlyMap<number, FileStage>,
): Job['stages'] {
  const counts = {
    waiting: inputs - cursor,
    chunk: 0,
    summarize: 0,
    combine: 0,
    assemble: 0,
    done: cursor - inFlight.length,
  };
  for (const index of inFlight) counts[stages.get(index) ?? 'chunk']++;
  return counts;
}

export function ended(job: StoredJob): StoredJob {
  const { counts } = job;
  const hasResults = counts.completed + counts.unchanged + counts.partial > 0;
  const troubled = job.cancelRequested ? 'cancelled' : hasResults ? 'partial' : 'failed';
  const isComplete = isAllDone(counts) && !job.error && !job.cancelRequested;
  return { ...job, status: isComplete ? 'completed' : troubled, finished: new Date().toISOString() };
}

import { countOutcomes, isAllDone, type Outcome, reachOf } from '@gistree/core';
import { periodsOf } from '../batch/plan.ts';
import { type Input, placesOf } from '../sources/input.ts';
import { outcomesByFile } from '../sources/report.ts';
import type { PlacedOutcome, Progress, StoredJob } from './job.ts';
import type { FileStage, Job } from './public.ts';

const FAILURES_SHOWN = 20;

export type StartedJob = StoredJob & { progress: Progress };

export const isInArchive = ({ status }: Outcome): boolean =>
  status === 'completed' || status === 'unchanged' || status === 'skipped';

/** Notes what became of some inputs' files. */
export function tally(job: StartedJob, results: { input: Input; outcomes: Outcome[] }[]): StartedJob {
  const spentUploads = [...job.progress.spentUploads];
  const placed = results.flatMap(({ input, outcomes }) => {
    const files = outcomesByFile(input, outcomes);
    // Other files may still need a companion, so it stays until the job expires.
    if (input.kind === 'upload' && !input.isCompanion && outcomes.every(isInArchive))
      spentUploads.push(...placesOf(input));
    return files.flatMap(([place, ofFile]) => ofFile.map((outcome) => ({ place, ...outcome })));
  });
  return withOutcomes({ ...job, progress: { ...job.progress, spentUploads } }, placed);
}

export function withOutcomes(job: StartedJob, outcomes: PlacedOutcome[]): StartedJob {
  const { progress } = job;
  const failed = outcomes.filter(({ status }) => status === 'failed').map(({ place: _, ...outcome }) => outcome);
  return {
    ...job,
    counts: { ...countOutcomes(outcomes, job.counts), total: job.counts.total + outcomes.length },
    error: job.error ?? outcomes.find(({ error }) => error && reachOf(error) === 'fatal')?.error ?? null,
    failures: [...job.failures, ...failed].slice(0, FAILURES_SHOWN),
    newFailures: job.newFailures + failed.filter(({ known }) => !known).length,
    progress: {
      ...progress,
      tail: progress.tail.concat(outcomes),
      periods: [...new Set([...progress.periods, ...periodsOf(outcomes)])],
    },
  };
}

/** An input that has not ended counts as one pending item. This adds that many, or with a negative number takes them off. */
export function countPending(job: StartedJob, inputs: number): StartedJob {
  const { counts } = job;
  return { ...job, counts: { ...counts, pending: counts.pending + inputs, total: counts.total + inputs } };
}

export function stagesOf(
  { settled, inputs, cursor, inFlight, putOff }: Progress,
  stages: ReadonlyMap<number, FileStage>,
): Job['stages'] {
  const counts = {
    waiting: inputs - cursor + putOff.length,
    chunk: 0,
    summarize: 0,
    combine: 0,
    assemble: 0,
    done: settled + cursor - inFlight.length,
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

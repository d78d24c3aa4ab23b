import type { Batch, FileStage } from '@gistree/pipeline/jobs';
import { type QueueJob, stepJobSchema } from '@gistree/queue';
import { throwChildFailure } from './failures.ts';
import type { Workshop } from './workshop.ts';

/** The summarize, combine and assemble stages: each is the pipeline's own function, run on a thread. */
export async function processStep(
  { queues, archive: { onThreads } }: Workshop,
  batch: Batch,
  job: QueueJob,
): Promise<string | undefined> {
  const { work, window, inputJob } = stepJobSchema.parse(job.data);
  if (job.name === 'summarize') return void (await onThreads.summarizeWindow(batch, work, window));
  throwChildFailure(await job.getIgnoredChildrenFailures());
  if (job.name === 'assemble') return JSON.stringify(await onThreads.assembleMeeting(batch, work));

  // Only for the job's status, so it may fail.
  const show = (stage: FileStage): Promise<void> =>
    queues.of.chunk.updateJobProgress(inputJob, { stage }).catch(() => {});
  await Promise.all([show('combine'), onThreads.combineWindows(batch, work)]);
  await show('assemble');
}

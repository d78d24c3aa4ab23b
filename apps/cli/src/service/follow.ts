import { setTimeout } from 'node:timers/promises';
import { formatCount } from '@gistree/core';
import { isUnderWay, type Job, jobSchema } from '@gistree/pipeline/job';
import type { Flags } from '../configuration.ts';
import { EXIT, print, printJson, printNote, startProgress } from '../output.ts';
import { describeCounts, describeOutcomes, describeUsage } from '../report.ts';
import type { Client } from './client.ts';

const POLL_MILLISECONDS = 300;

export const jobPath = (id: string): string => `/v1/jobs/${encodeURIComponent(id)}`;

export const jobLine = ({ id, status, counts, kind }: Job): string =>
  `${id}  ${status.padEnd(11)} ${counts.total ? describeCounts(counts) : kind}`;

function describeJob(job: Job): string[] {
  const stages = Object.entries(job.stages).filter(([, files]) => files);
  return [
    jobLine(job),
    ...(isUnderWay(job) && stages.length
      ? [`Files: ${stages.map(([stage, files]) => `${formatCount(files)} ${stage}`).join(', ')}`]
      : []),
    ...describeOutcomes(job.failures),
    ...(job.error ? [`Stopped: ${job.error.message}`] : []),
    ...job.deliveries.map(
      ({ event, status, lastResult }) => `Webhook ${event.type}: ${status}${lastResult ? `; ${lastResult}` : ''}`,
    ),
    ...(job.questions ?? []),
    ...(job.usage.calls ? [describeUsage(job.usage)] : []),
    isUnderWay(job)
      ? `Follow it with: gistree status ${job.id} --wait`
      : `Results: ${Object.values(job.results).join(', ')}`,
  ];
}

async function waitFor(client: Client, first: Job): Promise<Job> {
  printNote(`Waiting for job ${first.id}; Ctrl-C leaves it running.`);
  const progress = startProgress('items');
  let job = first;
  try {
    while (isUnderWay(job)) {
      progress.update(job.counts.total - job.counts.pending, job.counts.total);
      await setTimeout(POLL_MILLISECONDS);
      job = await client.callPatiently(jobPath(job.id), jobSchema);
    }
  } finally {
    progress.end();
  }
  return job;
}

/** Prints a job, after its end if `--wait` is given. The exit status is the job's outcome, or 0 while it has none. */
export async function follow(client: Client, first: Job, flags: Flags): Promise<void> {
  const job = flags.wait && isUnderWay(first) ? await waitFor(client, first) : first;
  if (flags.json) printJson(job);
  else for (const line of describeJob(job)) print(line);
  if (job.status === 'needs_input') process.exitCode = EXIT.needsInput;
  else if (!isUnderWay(job) && job.status !== 'completed') process.exitCode = EXIT.failed;
}

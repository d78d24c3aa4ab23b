import { type Job, type Processor, type Queue, UnrecoverableError } from 'bullmq';

/** A job that was running on this many workers when they died is given up: it may be what kills them. */
const MOST_DEATHS = 6;
const [TOOK, LEFT] = ['+', '-'];

/** The worker of the first stall, and the others that took the job and were never heard of again. */
async function deathsOf(queue: Queue, { id = '' }: Job, asking: string): Promise<number> {
  const holders = new Set<string>();
  for (const line of (await queue.getJobLogs(id)).logs)
    holders[line.startsWith(TOOK) ? 'add' : 'delete'](line.slice(1));
  holders.delete(asking);
  return 1 + holders.size;
}

/**
 * BullMQ counts every lost lock, but a worker also loses one when it is paused, or Redis is away or rewound. So once a job
 * has stalled, each worker signs in and out in its log.
 */
export function givingUpKillers(queue: Queue, worker: string, processor: Processor): Processor {
  return async (job, ...rest) => {
    if (!job.stalledCounter) return processor(job, ...rest);
    if (job.stalledCounter >= MOST_DEATHS && (await deathsOf(queue, job, worker)) >= MOST_DEATHS)
      throw new UnrecoverableError(`${MOST_DEATHS} of them`);
    await job.log(TOOK + worker);
    try {
      return await processor(job, ...rest);
    } finally {
      // Another worker may have ended and removed the job.
      await job.log(LEFT + worker).catch(() => {});
    }
  };
}

import { failureOf, hasCode } from '@gistree/core';
import { changeJob, ended, findJob, isUnderWay, runOf, tickBatch, ticketKey } from '@gistree/pipeline/jobs';
import { DelayedError, type QueueJob, type Ticket, ticketSchema } from '@gistree/queue';
import { batchOfJob, type OpenBatches } from './batches.ts';
import { fleetOf } from './fleet.ts';
import type { Workshop } from './workshop.ts';

/** Takes a job one step further. Gives the milliseconds until its next step, or null if there is none. */
async function step(workshop: Workshop, batches: OpenBatches, ticket: Ticket): Promise<number | null> {
  const { archive, log } = workshop;
  const { store } = archive;
  const job = await findJob(store, ticket.id);
  // A ticket is stored just before its job is. If the job does follow, the ticket is picked up again.
  if (!job || job.attempt < ticket.attempt) return null;
  if (job.attempt > ticket.attempt || !isUnderWay(job)) {
    await store.delete([ticketKey(ticket)]);
    log.info({ job: job.id, status: job.status, counts: job.counts }, 'job ended');
    return null;
  }
  if (job.kind !== 'meetings') {
    await batches
      .with(ticket, (batch) => archive.onThreads.runDocumentJob(batch))
      .catch((error) => {
        if (!hasCode(error, 'internal')) throw error;
        return changeJob(store, job.id, (current) => ended({ ...current, error: failureOf(error) }));
      });
    return 0;
  }
  const run = runOf(archive, await batchOfJob(workshop, job));
  const isWaiting = await tickBatch(run, job, fleetOf(workshop, ticket), archive.onThreads);
  return isWaiting ? workshop.pollMilliseconds : 0;
}

/** An accepted job never fails here: whatever is away, it waits and tries again. */
export async function processTicket(
  workshop: Workshop,
  batches: OpenBatches,
  queued: QueueJob,
  token?: string,
): Promise<void> {
  const ticket = ticketSchema.parse(queued.data);
  const pause = await step(workshop, batches, ticket).catch((error) => {
    workshop.log.warn({ job: ticket.id, error: failureOf(error) }, 'a job must wait');
    return workshop.queues.settings.backoffMilliseconds;
  });
  if (pause === null) return;
  await queued.moveToDelayed(Date.now() + pause, token);
  throw new DelayedError();
}

import { failureOf, hasCode } from '@gistree/core';
import { changeJob, ended, findJob, isUnderWay, runOf, tickBatch, ticketKey } from '@gistree/pipeline/jobs';
import { DelayedError, type QueueJob, type Ticket, ticketSchema } from '@gistree/queue';
import { z } from 'zod';
import { batchOfJob, type OpenBatches } from './batches.ts';
import { fleetOf } from './fleet.ts';
import { POLLS_PER_READING, type Workshop } from './workshop.ts';

/** The inputs that a batch waits for, and how often it has found too few of them ended. */
const watchSchema = z.object({ inputs: z.array(z.int()), polls: z.int() }).catch({ inputs: [], polls: 0 });
/** A batch's next step is worth its requests to the store once this share of its inputs in the queue has ended. */
const WORTH_A_STEP = 1 / 4;

async function mayWaitOn(
  workshop: Workshop,
  ticket: Ticket,
  { inputs, polls }: z.infer<typeof watchSchema>,
): Promise<boolean> {
  if (!inputs.length || polls + 1 >= POLLS_PER_READING) return false;
  const flights = await fleetOf(workshop, ticket).look(inputs);
  return flights.filter((flight) => !flight || 'outcomes' in flight).length < inputs.length * WORTH_A_STEP;
}

/** Takes a job one step further. Gives the inputs that its next step waits for, or null if there is no next step. */
async function step(workshop: Workshop, batches: OpenBatches, ticket: Ticket): Promise<number[] | null> {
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
    return [];
  }
  const run = runOf(archive, await batchOfJob(workshop, job));
  return tickBatch(run, job, fleetOf(workshop, ticket), archive.onThreads);
}

/** An accepted job never fails here: whatever is away, it waits and tries again. */
export async function processTicket(
  workshop: Workshop,
  batches: OpenBatches,
  queued: QueueJob,
  token?: string,
): Promise<void> {
  const ticket = ticketSchema.parse(queued.data);
  async function poll(): Promise<number | null> {
    const watch = watchSchema.parse(queued.data.watch);
    const isWaiting = await mayWaitOn(workshop, ticket, watch);
    const inputs = isWaiting ? watch.inputs : await step(workshop, batches, ticket);
    if (!inputs) return null;
    await queued.updateData({ ...ticket, watch: { inputs, polls: isWaiting ? watch.polls + 1 : 0 } });
    return inputs.length ? workshop.pollMilliseconds : 0;
  }
  const pause = await poll().catch((error) => {
    workshop.log.warn({ job: ticket.id, error: failureOf(error) }, 'a job must wait');
    return workshop.queues.settings.backoffMilliseconds;
  });
  if (pause === null) return;
  await queued.moveToDelayed(Date.now() + pause, token);
  throw new DelayedError();
}

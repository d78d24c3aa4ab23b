import { setTimeout } from 'node:timers/promises';
import { failureOf } from '@gistree/core';
import { type QueueJob, ticketSchema, UnrecoverableError, WaitingChildrenError } from '@gistree/queue';
import { OpenBatches } from './batches.ts';
import { toQueueError } from './failures.ts';
import { processInput } from './process-input.ts';
import { processStep } from './process-step.ts';
import { processTicket } from './process-ticket.ts';
import type { Workshop } from './workshop.ts';

export interface Workers {
  /** Lets the jobs in hand end. Those that miss the deadline are taken over by another worker. Gives whether all ended. */
  drain(deadlineMilliseconds: number): Promise<boolean>;
}

export function startWorkers(workshop: Workshop, concurrency: number): Workers {
  const batches = new OpenBatches(workshop);

  async function processJob(job: QueueJob, token?: string): Promise<unknown> {
    if (!job.data.ticket) return processTicket(workshop, batches, job, token);
    const ticket = ticketSchema.parse(job.data.ticket);
    try {
      const process = job.name === 'input' ? processInput : processStep;
      return await batches.with(ticket, (batch): Promise<unknown> => process(workshop, batch, job, token));
    } catch (error) {
      if (error instanceof WaitingChildrenError || error instanceof UnrecoverableError) throw error;
      // The message may quote a transcript, so only the code is logged.
      const { code } = failureOf(error);
      if (code !== 'cancelled') workshop.log.warn({ job: ticket.id, stage: job.queueName, code }, 'a step failed');
      throw toQueueError(error);
    }
  }

  // Summarizing may be little but waiting for a model, whose own limits then decide.
  const workers = workshop.stages.map((stage) =>
    workshop.queues.startWorker(stage, processJob, concurrency * (stage === 'summarize' ? 2 : 1)),
  );
  return {
    async drain(deadlineMilliseconds) {
      const closed = Promise.allSettled(workers.map((worker) => worker.close())).then(() => true);
      const hasEnded = await Promise.race([closed, setTimeout(deadlineMilliseconds, false, { ref: false })]);
      batches.close();
      return hasEnded;
    },
  };
}

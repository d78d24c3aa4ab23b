import { outcomeSchema, parseJson } from '@gistree/core';
import { type Fleet, type Flight, fileStageSchema, outcomeOfFailure } from '@gistree/pipeline/jobs';
import {
  BULK_PRIORITY,
  inputJobId,
  inputOptions,
  MOST_WITHOUT_WAITING,
  type QueueJob,
  type Ticket,
} from '@gistree/queue';
import { z } from 'zod';
import { failureInReason } from './failures.ts';
import type { Workshop } from './workshop.ts';

const progressSchema = z.object({ stage: fileStageSchema }).catch({ stage: 'chunk' });

function flightOf(job: QueueJob | undefined): Flight {
  if (!job) return null;
  if (!job.finishedOn) return progressSchema.parse(job.progress);
  const { returnvalue, failedReason } = job;
  if (returnvalue) return { outcomes: () => parseJson(z.array(outcomeSchema), returnvalue, "A worker's result") };
  return { outcomes: (source) => [outcomeOfFailure(source, failureInReason(failedReason))] };
}

/** One batch's inputs in the chunk queue. */
export function fleetOf({ queues, feed }: Workshop, ticket: Ticket): Fleet {
  const queue = queues.of.chunk;
  const idOf = (index: number): string => inputJobId({ ticket, index });
  return {
    size: feed,
    look: (indexes) => Promise.all(indexes.map(async (index) => flightOf(await queue.getJob(idOf(index))))),
    async launch(indexes, { progress: { plan, inputs } }) {
      const priority = inputs > MOST_WITHOUT_WAITING ? BULK_PRIORITY : undefined;
      const jobs = indexes.map((index) => ({ ticket, plan, index }));
      if (jobs.length)
        await queue.addBulk(
          jobs.map((data) => ({ name: 'input', data, opts: inputOptions(data, queues.settings, priority) })),
        );
    },
    async forget(indexes) {
      await Promise.all(indexes.map((index) => queue.remove(idOf(index))));
    },
  };
}

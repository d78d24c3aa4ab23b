import type { FlowJob, JobsOptions } from 'bullmq';
import { z } from 'zod';
import type { Stage } from './stages.ts';

// Jobs carry ids, never text: the store has everything else.

export const ticketSchema = z.object({
  id: z.string(),
  attempt: z.int(),
  kind: z.enum(['meetings', 'dialogue', 'hierarchy']),
});

/** One input of a batch. `staged` is what its first step found, as JSON. */
export const inputJobSchema = z.object({
  ticket: ticketSchema,
  plan: z.string(),
  index: z.int(),
  staged: z.string().optional(),
});

/** One step for one conversation, which waits in the store under its work id. */
export const stepJobSchema = z.object({
  ticket: ticketSchema,
  inputJob: z.string(),
  work: z.string(),
  window: z.int().default(0),
});

export type Ticket = z.infer<typeof ticketSchema>;
export type InputJob = z.infer<typeof inputJobSchema>;
export type StepJob = z.infer<typeof stepJobSchema>;

export interface RetryRules {
  attempts: number;
  /** The first wait; each further one is twice as long, up to a minute. */
  backoffMilliseconds: number;
}

const DAY_SECONDS = 86_400;
/** Jobs without a priority go first, so a single upload does not wait behind a big batch. */
export const BULK_PRIORITY = 10;
/** More files or conversations than this are a big batch. */
export const MOST_WITHOUT_WAITING = 10;

/** In whole milliseconds: the embedded queue refuses a fraction. */
export const backoffOf = (attemptsMade: number, { backoffMilliseconds }: RetryRules): number =>
  Math.ceil(Math.min(60_000, backoffMilliseconds * 2 ** (attemptsMade - 1)) * (0.75 + Math.random() / 2));

const retried = ({ attempts }: RetryRules, priority?: number): JobsOptions => ({
  attempts,
  priority,
  backoff: { type: 'custom' },
});

export const stageOfTicket = ({ kind }: Ticket): Stage => (kind === 'meetings' ? 'index' : 'summarize');

/** Its id makes adding it twice harmless, and it leaves no trace, so that it can be added again for as long as its ticket is stored. */
export const ticketOptions = ({ id, attempt }: Ticket): JobsOptions => ({
  jobId: `${id}.${attempt}`,
  removeOnComplete: true,
  removeOnFail: true,
});

export const inputJobId = ({ ticket, index }: Pick<InputJob, 'ticket' | 'index'>): string =>
  `${ticket.id}.${ticket.attempt}.${index}`;

/** The batch removes it once it has stored its result. The age only clears those of a batch that has gone. */
export function inputOptions(job: InputJob, rules: RetryRules, priority?: number): JobsOptions {
  const kept = { age: DAY_SECONDS };
  return { ...retried(rules, priority), jobId: inputJobId(job), removeOnComplete: kept, removeOnFail: kept };
}

/**
 * A conversation's flow: a summarize job for each window, then combine, then assemble, whose parent is the input's job.
 * A parent runs even if a child fails for good, and passes the failure on, so nothing waits forever.
 */
export function conversationFlow(
  step: Omit<StepJob, 'window'>,
  windows: number,
  rules: RetryRules,
  parentQueue: string,
  priority?: number,
): FlowJob {
  const node = (stage: Stage, jobId: string, window?: number): FlowJob => ({
    name: stage,
    queueName: stage,
    data: { ...step, window },
    opts: {
      ...retried(rules, priority),
      ...{
        jobId,
        ignoreDependencyOnFailure: true,
        removeOnComplete: true,
        removeOnFail: { count: 100, age: DAY_SECONDS },
      },
    },
  });
  const summaries = Array.from({ length: windows }, (_, window) => node('summarize', `${step.work}.${window}`, window));
  const assemble = node('assemble', step.work);
  return {
    ...assemble,
    opts: { ...assemble.opts, parent: { id: step.inputJob, queue: parentQueue } },
    children: [{ ...node('combine', step.work), children: summaries }],
  };
}

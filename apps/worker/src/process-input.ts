import { type Outcome, outcomeSchema, parseJson } from '@gistree/core';
import {
  type Batch,
  fileStageSchema,
  inputAt,
  outcomeOfFailure,
  type StagedInput,
  type Waiting,
} from '@gistree/pipeline/jobs';
import {
  BULK_PRIORITY,
  conversationFlow,
  inputJobId,
  inputJobSchema,
  MOST_WITHOUT_WAITING,
  type QueueJob,
  WaitingChildrenError,
} from '@gistree/queue';
import pMap from 'p-map';
import { failureInReason } from './failures.ts';
import type { Workshop } from './workshop.ts';

const FLOWS_AT_ONCE = 50;

/** A child's key ends in its job id, which is the conversation's work id. */
const workOf = (childKey: string): string => childKey.slice(childKey.lastIndexOf(':') + 1);

async function childrenOf(
  job: QueueJob,
  waiting: Waiting[],
): Promise<{ outcomes: Map<string, Outcome>; missing: Waiting[] }> {
  const { processed = {}, ignored = {}, unprocessed = [] } = await job.getDependencies();
  const sources = new Map(waiting.map(({ work, source }) => [work, source]));
  const outcomes = new Map<string, Outcome>();
  for (const [key, value] of Object.entries(processed))
    outcomes.set(workOf(key), parseJson(outcomeSchema, value, "A worker's result"));
  for (const [key, reason] of Object.entries(ignored)) {
    outcomes.set(workOf(key), outcomeOfFailure(sources.get(workOf(key)) ?? '', failureInReason(reason)));
  }
  const underWay = new Set(unprocessed.map(workOf));
  return { outcomes, missing: waiting.filter(({ work }) => !outcomes.has(work) && !underWay.has(work)) };
}

/**
 * The chunk stage. It reads an input, adds a flow for each conversation that it has not finished itself, and waits for them; then it runs
 * again to write the ledger. Results go as JSON text, which both backends keep whatever characters it holds.
 */
export async function processInput(
  { archive, queues, stages, feed }: Workshop,
  batch: Batch,
  job: QueueJob,
  token = '',
): Promise<string> {
  const data = inputJobSchema.parse(job.data);
  const input = await inputAt(archive, batch.id, data, data.index);
  // A worker that was given only some stages leaves the others to theirs, however short the meeting.
  const mostHere = fileStageSchema.options.every((stage) => stages.includes(stage)) ? MOST_WITHOUT_WAITING : 0;
  const staged: StagedInput | Outcome[] = data.staged
    ? JSON.parse(data.staged)
    : await archive.onThreads.chunkInput(batch, input, mostHere);
  if (Array.isArray(staged)) return JSON.stringify(staged);
  const waiting = staged.entries.filter((entry) => 'work' in entry);
  if (!data.staged) {
    await Promise.all([
      job.updateData({ ...data, staged: JSON.stringify(staged) }),
      job.updateProgress({ stage: 'summarize' }),
    ]);
  }

  for (;;) {
    const { outcomes, missing } = await childrenOf(job, waiting);
    if (waiting.every(({ work }) => outcomes.has(work))) {
      return JSON.stringify(await archive.onThreads.closeStagedInput(batch, input, staged, outcomes));
    }
    // A file of many conversations is a batch in itself: it is fed in gradually, and waits for single uploads.
    const priority = waiting.length > MOST_WITHOUT_WAITING ? BULK_PRIORITY : job.opts.priority;
    const flows = missing.slice(0, feed * 4).map(({ work, windows }) => {
      const step = { ticket: data.ticket, inputJob: inputJobId(data), work };
      return conversationFlow(step, windows, queues.settings, job.queueQualifiedName, priority);
    });
    // One by one, because only `add` reports a flow that was not added.
    await pMap(flows, (flow) => queues.flows.add(flow), { concurrency: FLOWS_AT_ONCE });
    if (await job.moveToWaitingChildren(token)) throw new WaitingChildrenError();
  }
}

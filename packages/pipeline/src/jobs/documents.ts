import { countOutcomes, errorOf, failureOf, type Outcome, reachOf } from '@gistree/core';
import { requestSchema } from '@gistree/hierarchy/schema';
import { z } from 'zod';
import { readJson } from '../archive/json.ts';
import { KEYS } from '../archive/keys.ts';
import type { Context } from '../batch/batch.ts';
import { summarizeDialogue } from '../dialogues/summarize.ts';
import { makeHierarchy } from '../hierarchies/make.ts';
import { spentBy } from '../spending/budget.ts';
import type { StoredJob } from './job.ts';
import { changeJob } from './jobs.ts';
import { JOB_KEYS } from './keys.ts';
import { isUnderWay } from './public.ts';
import { ended } from './tally.ts';

type Ending = Partial<StoredJob>;

async function requestOf<T>({ store, id }: Context, schema: z.ZodType<T>): Promise<T> {
  const request = await readJson(store, JOB_KEYS.request(id), schema);
  if (!request) throw errorOf({ code: 'not_found', message: 'The request of this job has expired' });
  return request;
}

const endingAs = (status: Outcome['status']): Ending => ({
  counts: { ...countOutcomes([{ source: '', status }]), total: 1 },
});

async function dialogueJob(context: Context): Promise<Ending> {
  const { sessionId } = await requestOf(context, z.object({ sessionId: z.string() }));
  const { status } = await summarizeDialogue(context, KEYS.dialogue(sessionId), sessionId);
  return { ...endingAs(status), results: { summary: `/v1/dialogues/${sessionId}/summary` } };
}

async function hierarchyJob(context: Context): Promise<Ending> {
  const result = await makeHierarchy(context, await requestOf(context, requestSchema));
  if (result.status === 'needs_input') return result;
  const hierarchy = `/v1/hierarchies/${encodeURIComponent(result.name)}`;
  return { ...endingAs(result.status), name: result.name, results: { hierarchy, picture: `${hierarchy}/picture.svg` } };
}

/** The whole of a job that makes one document: a dialogue's summary or a hierarchy. */
export async function runDocumentJob(context: Context): Promise<void> {
  const { store, id, attempt } = context;
  const change = (next: (job: StoredJob) => StoredJob): Promise<StoredJob> =>
    changeJob(store, id, (job) => (job.attempt === attempt && isUnderWay(job) ? next(job) : job));
  const { kind } = await change((job) => ({ ...job, status: 'running' }));
  const ending = await (kind === 'dialogue' ? dialogueJob(context) : hierarchyJob(context)).catch((cause): Ending => {
    const error = failureOf(cause);
    if (reachOf(error) === 'temporary') throw cause;
    return { ...endingAs('failed'), error };
  });
  const usage = await spentBy(store, id);
  await change((job) => (ending.status ? { ...job, ...ending, usage } : ended({ ...job, ...ending, usage })));
}

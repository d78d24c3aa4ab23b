import { countOutcomes, errorOf, failureOf, type Outcome, reachOf } from '@gistree/core';
import { requestSchema } from '@gistree/hierarchy/schema';
import { z } from 'zod';
import { summarizeDialogue } from '../documents/dialogues/summarize.ts';
import { makeHierarchy } from '../documents/hierarchies/make.ts';
import { spentBy } from '../models/budget.ts';
import type { Run } from '../run/run.ts';
import { readJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import type { StoredJob } from './job.ts';
import { changeJob } from './jobs.ts';
import { JOB_KEYS } from './keys.ts';
import { isUnderWay } from './public.ts';
import { ended } from './tally.ts';

type Ending = Partial<StoredJob>;

async function requestOf<T>({ store, id }: Run, schema: z.ZodType<T>): Promise<T> {
  const request = await readJson(store, JOB_KEYS.request(id), schema);
  if (!request) throw errorOf({ code: 'not_found', message: 'The request of this job has expired' });
  return request;
}

const endingAs = (status: Outcome['status']): Ending => ({
  counts: { ...countOutcomes([{ source: '', status }]), total: 1 },
});

async function dialogueJob(run: Run): Promise<Ending> {
  const { sessionId } = await requestOf(run, z.object({ sessionId: z.string() }));
  const { status } = await summarizeDialogue(run, KEYS.dialogue(sessionId), sessionId);
  return { ...endingAs(status), results: { summary: `/v1/dialogues/${sessionId}/summary` } };
}

async function hierarchyJob(run: Run): Promise<Ending> {
  const result = await makeHierarchy(run, await requestOf(run, requestSchema));
  if (result.status === 'needs_input') return result;
  const hierarchy = `/v1/hierarchies/${encodeURIComponent(result.name)}`;
  return {
    ...endingAs(result.status),
    name: result.name,
    title: result.hierarchy.subject,
    results: { hierarchy, picture: `${hierarchy}/picture.svg` },
  };
}

/** The whole of a job that makes one document: a dialogue's summary or a hierarchy. */
export async function runDocumentJob(run: Run): Promise<void> {
  const { store, id, attempt } = run;
  const change = (next: (job: StoredJob) => StoredJob): Promise<StoredJob> =>
    changeJob(store, id, (job) => (job.attempt === attempt && isUnderWay(job) ? next(job) : job));
  const { kind } = await change((job) => ({ ...job, status: 'running' }));
  const ending = await (kind === 'dialogue' ? dialogueJob(run) : hierarchyJob(run)).catch((cause): Ending => {
    const error = failureOf(cause);
    if (reachOf(error) === 'temporary') throw cause;
    return { ...endingAs('failed'), error };
  });
  const usage = await spentBy(store, id);
  await change((job) => (ending.status ? { ...job, ...ending, usage } : ended({ ...job, ...ending, usage })));
}

import { digest, type Outcome, type Store } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { listKeys, readJson, unlessDamaged, writeJson } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import { type PlacedOutcome, placedOutcomeSchema, type StoredJob } from './job.ts';
import { changeJob } from './jobs.ts';
import { JOB_KEYS } from './keys.ts';
import { outcomePagesOf, readPage } from './pages.ts';
import { isUnderWay } from './public.ts';

const stagedSchema = z.object({ task: z.object({ sessionId: z.string() }) });

/** For each page of outcomes, by its key, the tags of its meetings in one string. */
const contentsSchema = z.record(z.string(), z.string());
const tagOf = (sessionId = ''): string => digest(sessionId).slice(0, 7);

/** Notes which meetings each of a batch's pages names, so that a removal reads only those that it must. */
export async function noteContents(store: Store, { id, progress }: StoredJob): Promise<void> {
  const pages = progress ? outcomePagesOf(id, progress) : [];
  if (!progress || pages.length < 2) return;
  async function tagsOf({ key }: { key: string }): Promise<[string, string]> {
    const page = await readPage(store, key, placedOutcomeSchema);
    return [key, page.map(({ sessionId, partOf }) => tagOf(sessionId ?? partOf)).join('')];
  }
  await writeJson(
    store,
    JOB_KEYS.contents(id, progress.plan),
    Object.fromEntries(await pMap(pages, tagsOf, { concurrency: 8 })),
  );
}

/** The pages of a job that may name a meeting with one of these tags. */
async function pagesNaming(store: Store, job: StoredJob, tags: string[]): Promise<string[]> {
  const { id, attempt, progress } = job;
  if (attempt > 1 || isUnderWay(job))
    return (await listKeys(store, JOB_KEYS.data(id))).filter((key) => key.includes('/outcomes-'));
  const keys = progress ? outcomePagesOf(id, progress).map(({ key }) => key) : [];
  if (!progress || keys.length < 2) return keys;
  const contents = await unlessDamaged(readJson(store, JOB_KEYS.contents(id, progress.plan), contentsSchema), null);
  return keys.filter((key) => tags.some((tag) => contents?.[key]?.includes(tag) ?? true));
}

/** Takes removed meetings out of what jobs keep: their items, their uploads, and work that is under way. */
export async function forgetInJobs(store: Store, sessionIds: ReadonlySet<string | undefined>): Promise<void> {
  const isRemoved = ({ sessionId, partOf }: Pick<Outcome, 'sessionId' | 'partOf'>): boolean =>
    sessionIds.has(sessionId ?? partOf);
  const tags = [...sessionIds].map(tagOf);
  const uploads = new Set<string>();
  const scrub = (outcomes: PlacedOutcome[]): PlacedOutcome[] =>
    outcomes.map((outcome) => {
      if (!isRemoved(outcome)) return outcome;
      if (outcome.place.startsWith(JOB_KEYS.uploads)) uploads.add(outcome.place);
      return {
        place: outcome.place,
        source: outcome.source,
        status: outcome.status,
        reason: 'since removed from the archive',
      };
    });

  async function forgetIn(id: string): Promise<void> {
    const job = await changeJob(store, id, (job) => {
      if (!job.progress?.tail.some(isRemoved) && !job.failures.some(isRemoved)) return job;
      const failures = job.failures.filter((failure) => !isRemoved(failure));
      return { ...job, failures, progress: job.progress && { ...job.progress, tail: scrub(job.progress.tail) } };
    });
    for (const key of await pagesNaming(store, job, tags)) {
      const page = await readJson(store, key, z.array(placedOutcomeSchema));
      if (page?.some(isRemoved)) await writeJson(store, key, scrub(page));
    }
  }

  await pMap((await listKeys(store, JOB_KEYS.jobs)).map(sessionOfKey), forgetIn, { concurrency: 8 });
  const staged = await listKeys(store, KEYS.allWork);
  for (const key of staged.filter((name) => name.endsWith('-task.json'))) {
    const task = (await readJson(store, key, stagedSchema))?.task;
    if (task && isRemoved(task))
      await store.delete(staged.filter((name) => name.startsWith(key.slice(0, -'task.json'.length))));
  }
  await store.delete([...uploads]);
}

import type { Store } from '@gistree/core';
import { isUnderWay, readJob, type StoredJob } from '@gistree/pipeline/jobs';
import { LRUCache } from 'lru-cache';

const FRESH_MILLISECONDS = 2000;

/**
 * Answers a poll from the previous reading while the next is fetched, so that polls stay quick when a batch keeps the
 * store busy. Only a job under way is remembered: the worst that a client sees is its end one poll late.
 */
export class PolledJobs {
  private readonly recent = new LRUCache<string, { job: StoredJob; isFetching: boolean }>({
    ttl: FRESH_MILLISECONDS,
    ttlAutopurge: true,
  });

  constructor(private readonly store: Store) {}

  async poll(id: string): Promise<StoredJob> {
    const known = this.recent.get(id);
    if (!known) return this.note(await readJob(this.store, id));
    if (!known.isFetching) {
      known.isFetching = true;
      // A failure is met by the first poll after this reading has expired.
      readJob(this.store, id).then(
        (job) => this.recent.get(id) === known && this.note(job),
        () => {},
      );
    }
    return known.job;
  }

  /** Takes a reading that is newer than the remembered one. */
  note(job: StoredJob): StoredJob {
    if (isUnderWay(job)) this.recent.set(job.id, { job, isFetching: false });
    else this.recent.delete(job.id);
    return job;
  }
}

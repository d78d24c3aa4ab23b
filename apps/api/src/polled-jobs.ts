import type { Store } from '@gistree/core';
import { isUnderWay, readJob, type StoredJob } from '@gistree/pipeline/jobs';

const FRESH_MILLISECONDS = 2000;

/**
 * Answers a poll from the previous reading while the next is fetched, so that polls stay quick when a batch keeps the
 * store busy. Only a job under way is remembered: the worst that a client sees is its end one poll late.
 */
export class PolledJobs {
  private readonly recent = new Map<string, { job: StoredJob; expiry: NodeJS.Timeout; isFetching: boolean }>();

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
    clearTimeout(this.recent.get(job.id)?.expiry);
    this.recent.delete(job.id);
    if (isUnderWay(job)) {
      const expiry = setTimeout(() => this.recent.delete(job.id), FRESH_MILLISECONDS).unref();
      this.recent.set(job.id, { job, expiry, isFetching: false });
    }
    return job;
  }
}

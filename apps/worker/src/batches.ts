import { GistreeError, reachOf } from '@gistree/core';
import {
  type Batch,
  cancelBatch,
  findJob,
  isStopping,
  newStopFlag,
  type StoredJob,
  stopBatch,
} from '@gistree/pipeline/jobs';
import type { Ticket } from '@gistree/queue';
import { POLLS_PER_READING, type Workshop } from './workshop.ts';

/** A job's options are those it was accepted with. Only the settings are this worker's own. */
export async function batchOfJob({ archive }: Workshop, { id, attempt, options, progress }: StoredJob): Promise<Batch> {
  const { timezone } = progress ?? (await archive.describe());
  return { id, attempt, options, timezone, roots: progress?.roots, stop: newStopFlag() };
}

function heed(job: StoredJob | null, ticket: Ticket, batch: Batch): void {
  if (job?.cancelRequested) cancelBatch(batch);
  else if (isStopping(job, ticket)) stopBatch(batch);
}

/** The batches that this worker is busy with. It reads each one's job now and then, not once a step, and stops its threads when told to. */
export class OpenBatches {
  private readonly open = new Map<string, { ticket: Ticket; batch: Promise<Batch>; users: number }>();
  private readonly timer: NodeJS.Timeout;

  constructor(private readonly workshop: Workshop) {
    this.timer = setInterval(() => this.review(), workshop.pollMilliseconds * POLLS_PER_READING);
  }

  async with<T>(ticket: Ticket, work: (batch: Batch) => Promise<T>): Promise<T> {
    const key = `${ticket.id}.${ticket.attempt}`;
    const entry = this.open.get(key) ?? { ticket, batch: this.load(ticket), users: 0 };
    this.open.set(key, entry);
    const batch = await entry.batch.catch((error) => {
      this.open.delete(key);
      throw error;
    });
    entry.users++;
    try {
      return await work(batch);
    } catch (error) {
      if (error instanceof GistreeError && reachOf(error) === 'fatal') stopBatch(batch);
      throw error;
    } finally {
      entry.users--;
    }
  }

  close(): void {
    clearInterval(this.timer);
  }

  private async load(ticket: Ticket): Promise<Batch> {
    const job = await findJob(this.workshop.archive.store, ticket.id);
    if (!job || job.attempt !== ticket.attempt) throw new GistreeError('cancelled', 'The batch has ended');
    const batch = await batchOfJob(this.workshop, job);
    heed(job, ticket, batch);
    return batch;
  }

  private review(): void {
    for (const [key, { ticket, batch, users }] of this.open) {
      if (!users) this.open.delete(key);
      else {
        findJob(this.workshop.archive.store, ticket.id)
          .then(async (job) => heed(job, ticket, await batch))
          // The work itself reports a store that is away.
          .catch(() => {});
      }
    }
  }
}

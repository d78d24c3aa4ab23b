import type { Archive } from '@gistree/pipeline';
import type { Queues, Stage } from '@gistree/queue';
import type { Logger } from 'pino';

/** What every processor works with. */
export interface Workshop {
  archive: Archive;
  queues: Queues;
  log: Logger;
  stages: readonly Stage[];
  /** The most files of one batch in the queue at once. */
  feed: number;
  /** How often a batch looks at its files in the queue. */
  pollMilliseconds: number;
}

/** The store is asked for a job, and so for its cancellation, only once in so many polls. */
export const POLLS_PER_READING = 5;

import type { Archive } from '@gistree/pipeline';
import type { Queues } from '@gistree/queue';
import type { Logger } from 'pino';

/** What every processor works with. */
export interface Workshop {
  archive: Archive;
  queues: Queues;
  log: Logger;
  /** The most files of one batch in the queue at once. */
  feed: number;
  /** How often a batch looks at its files, and a busy worker for a cancellation. */
  pollMilliseconds: number;
}

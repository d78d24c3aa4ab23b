import { failureOf, type Store } from '@gistree/core';
import { expireJobs, fireSchedules, listTickets } from '@gistree/pipeline/jobs';
import type { Queues } from '@gistree/queue';
import type { Logger } from 'pino';

export interface Caretaking {
  store: Store;
  queues: Queues;
  log: Logger;
  everyMilliseconds: number;
  /** Given on a server, which also starts scheduled runs and expires old jobs. */
  keepDays?: number;
}

const EXPIRY_MILLISECONDS = 3_600_000;

/**
 * Keeps the queue true to the store: every stored ticket is queued again and again, which changes nothing while the
 * queue has it. That one habit recovers from a crash after a 202, an emptied Redis and a restarted embedded server.
 * Gives the function that stops it.
 */
export function startCaretaker({ store, queues, log, everyMilliseconds, keepDays }: Caretaking): () => void {
  let lastExpiry = 0;
  const chores = {
    async schedules(): Promise<void> {
      if (keepDays !== undefined) await fireSchedules(store, new Date());
    },
    async tickets(): Promise<void> {
      for (const ticket of await listTickets(store)) await queues.enqueue(ticket);
    },
    async expiry(): Promise<void> {
      if (keepDays === undefined || Date.now() - lastExpiry < EXPIRY_MILLISECONDS) return;
      lastExpiry = Date.now();
      await expireJobs(store, keepDays, lastExpiry);
    },
  };

  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  async function round(): Promise<void> {
    for (const [chore, work] of Object.entries(chores)) {
      await work().catch((error) => isStopped || log.warn({ chore, error: failureOf(error) }, 'a chore must wait'));
    }
    if (!isStopped) timer = setTimeout(round, everyMilliseconds);
  }
  void round();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

import { failureOf, type Store } from '@gistree/core';
import { expireJobs, fireSchedules, LeaseSweeper, listTickets, sweepWork } from '@gistree/pipeline/jobs';
import type { Queues } from '@gistree/queue';
import type { Logger } from 'pino';
import { Courier, type WebhookSettings } from './courier.ts';

export interface Caretaking {
  store: Store;
  queues: Queues;
  log: Logger;
  everyMilliseconds: number;
  /** Given on a server, which also starts scheduled runs, calls webhooks and clears up. */
  server?: { keepDays: number; webhooks: WebhookSettings | undefined };
}

const EXPIRY_MILLISECONDS = 3_600_000;
const ROUNDS_PER_SWEEP = 6;

/**
 * Keeps the queue true to the store: every stored ticket is queued again and again, which changes nothing while the
 * queue has it. That one habit recovers from a crash after a 202, an emptied Redis and a restarted embedded server.
 * Gives the function that stops it.
 */
export function startCaretaker({ store, queues, log, everyMilliseconds, server }: Caretaking): () => void {
  const timers = new Map<string, NodeJS.Timeout>();
  let isStopped = false;
  const warnOf = (chore: string) => (error: unknown) =>
    isStopped || log.warn({ chore, error: failureOf(error) }, 'a chore must wait');
  /** Each chore has its own round, so one that hangs holds up no other. */
  async function repeat(chore: string, milliseconds: number, work: () => Promise<unknown>): Promise<void> {
    await work().catch(warnOf(chore));
    if (!isStopped) timers.set(chore, setTimeout(repeat, milliseconds, chore, milliseconds, work));
  }

  void repeat('tickets', everyMilliseconds, async () => {
    for (const ticket of await listTickets(store)) await queues.enqueue(ticket);
  });
  if (server) {
    const [leases, courier] = [new LeaseSweeper(store), server.webhooks && new Courier(store, server.webhooks)];
    void repeat('schedules', everyMilliseconds, () => fireSchedules(store, new Date()));
    void repeat('expiry', EXPIRY_MILLISECONDS, () => expireJobs(store, server.keepDays, Date.now()));
    void repeat('sweep', everyMilliseconds * ROUNDS_PER_SWEEP, () => Promise.all([leases.sweep(), sweepWork(store)]));
    if (courier)
      void repeat('webhooks', everyMilliseconds, async () => {
        (await courier.startRound()).calls.catch(warnOf('webhooks'));
      });
  }
  return () => {
    isStopped = true;
    for (const timer of timers.values()) clearTimeout(timer);
  };
}

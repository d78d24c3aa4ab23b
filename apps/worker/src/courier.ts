import { messageOf, type Store } from '@gistree/core';
import { changeJob, type Delivery, findJob, isUnderWay, JOB_KEYS, listDeliveries } from '@gistree/pipeline/jobs';
import pMap from 'p-map';
import { Webhook } from 'standardwebhooks';

export interface WebhookSettings {
  /** The only addresses that are ever called. */
  urls: readonly string[];
  secret: string;
  /** Where clients reach the server. Links begin with it. */
  serverUrl: string;
  timeoutMilliseconds: number;
}

const [MINUTE, HOUR] = [60_000, 3_600_000];
/** The waits between tries that Standard Webhooks suggests: three days in all. */
const WAITS = [5000, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];
const CALLS_AT_ONCE = 16;
const GONE = 410;

type Verdict = Pick<Delivery, 'status' | 'lastResult'>;

/** Calls webhooks, at least once for each delivery. Any number of servers may have one. */
export class Courier {
  /** By delivery, so that one that must wait for hours is not read at every round. */
  private readonly dueAt = new Map<string, number>();
  private readonly inHand = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly settings: WebhookSettings,
    private readonly now = Date.now,
  ) {}

  /** Starts each call that is due. The next round need not wait for `calls`, so a receiver that hangs holds up no other. */
  async startRound(): Promise<{ calls: Promise<unknown> }> {
    const due = (await listDeliveries(this.store)).filter(
      ({ id }) => !this.inHand.has(id) && (this.dueAt.get(id) ?? 0) <= this.now(),
    );
    for (const { id } of due) this.inHand.add(id);
    const calls = pMap(due, ({ jobId, id }) => this.deliverOne(jobId, id).finally(() => this.inHand.delete(id)), {
      concurrency: CALLS_AT_ONCE,
      stopOnError: false,
    });
    return { calls };
  }

  private async deliverOne(jobId: string, id: string): Promise<void> {
    const job = await findJob(this.store, jobId);
    let delivery = job?.deliveries.find((one) => one.id === id);
    // A reminder is stored just before its delivery is.
    if (job && !delivery && (isUnderWay(job) || job.status === 'needs_input')) return;
    if (job?.webhook && delivery?.nextTry && Date.parse(delivery.nextTry) <= this.now()) {
      // If this process dies during the call, another takes it up when the claim runs out.
      const claimed = await this.change(jobId, delivery, {
        nextTry: this.after(2 * this.settings.timeoutMilliseconds),
      });
      if (!claimed) return;
      const [verdict, wait] = [await this.call(job.webhook, claimed), WAITS[claimed.tries]];
      const nextTry = verdict.status === 'pending' && wait ? this.after(wait * (1 + Math.random() / 10)) : null;
      const status = verdict.status === 'pending' && !wait ? 'failed' : verdict.status;
      delivery =
        (await this.change(jobId, claimed, { ...verdict, status, tries: claimed.tries + 1, nextTry })) ?? claimed;
    }
    if (delivery?.nextTry) return void this.dueAt.set(id, Date.parse(delivery.nextTry));
    this.dueAt.delete(id);
    await this.store.delete([JOB_KEYS.delivery(id)]);
  }

  private async call(url: string, { id, event }: Delivery): Promise<Verdict> {
    const { urls, secret, serverUrl, timeoutMilliseconds } = this.settings;
    if (!urls.includes(url)) return { status: 'failed', lastResult: 'its address is no longer allowed' };
    const links = Object.entries(event.data.links).map(([name, path]) => [name, serverUrl.replace(/\/$/, '') + path]);
    const body = JSON.stringify({ ...event, data: { ...event.data, links: Object.fromEntries(links) } });
    const sent = new Date();
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(sent.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, sent, body),
    };
    const signal = AbortSignal.timeout(timeoutMilliseconds);
    try {
      const reply = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
      await reply.body?.cancel();
      const status = reply.ok ? 'delivered' : reply.status === GONE ? 'failed' : 'pending';
      return { status, lastResult: `it answered ${reply.status}` };
    } catch (error) {
      const cause = signal.aborted ? 'in time' : `(${messageOf((error as Error).cause ?? error)})`;
      return { status: 'pending', lastResult: `it did not answer ${cause}` };
    }
  }

  /** Gives the changed delivery, or nothing if another server has changed it first. */
  private async change(jobId: string, before: Delivery, facts: Partial<Delivery>): Promise<Delivery | undefined> {
    const next = { ...before, ...facts };
    const isAsSeen = ({ id, nextTry }: Delivery): boolean => id === before.id && nextTry === before.nextTry;
    const { deliveries } = await changeJob(this.store, jobId, (job) =>
      job.deliveries.some(isAsSeen)
        ? { ...job, deliveries: job.deliveries.map((one) => (isAsSeen(one) ? next : one)) }
        : job,
    );
    return deliveries.includes(next) ? next : undefined;
  }

  private after(milliseconds: number): string {
    return new Date(this.now() + milliseconds).toISOString();
  }
}

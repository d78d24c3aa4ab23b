import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { GistreeError, type Store } from '@gistree/core';
import { parseBucketAddress } from '@gistree/storage';
import { z } from 'zod';
import { readReplaceable } from './json.ts';
import { KEYS } from './keys.ts';

const leaseSchema = z.object({ holder: z.string(), beat: z.int(), milliseconds: z.number() });

export interface Lease {
  /** Throws if the lease has passed to someone else. Call it before each step that only the holder may take. */
  confirm(): Promise<void>;
  /**
   * Writes over the `version` that the holder saw. Any other is a former holder's late write, which is overwritten, or
   * a successor's, and then this throws: a stall between the check and the put does no harm.
   */
  put(key: string, body: string, version: string | null): Promise<void>;
}

export class LeaseLost extends GistreeError {
  constructor(name: string) {
    super('unavailable', `Another writer took over ${name} while this one was stalled`);
  }
}

/**
 * Waits for a turn. A lease is dead when a waiter has seen it go unrenewed for its whole term, so no two machines'
 * clocks are ever compared.
 */
async function acquire(store: Store, key: string, body: string, refusal?: Error): Promise<string> {
  let watched = { version: '', since: 0 };
  for (let replacing: string | null = null; ; ) {
    const version = await store.putIf(key, body, replacing);
    if (version) return version;
    for (let pause = 5; ; pause = Math.min(250, pause * 2)) {
      await setTimeout(pause);
      const current = await readReplaceable(store, key, leaseSchema);
      if (current && current.version !== watched.version) {
        if (refusal && watched.version) throw refusal;
        watched = { version: current.version, since: performance.now() };
      }
      replacing = current?.version ?? null;
      if (!current || performance.now() - watched.since > (current.value?.milliseconds ?? -1)) break;
    }
  }
}

/**
 * Runs `work` as the only holder of `name`, across threads, processes and machines. A `refusal` is thrown instead of
 * waiting for a living holder.
 */
export async function withLease<T>(
  store: Store,
  name: string,
  milliseconds: number,
  work: (lease: Lease) => Promise<T>,
  refusal?: Error,
): Promise<T> {
  const key = KEYS.lease(name);
  const holder = randomUUID();
  const isBucket = parseBucketAddress(store.location) !== null;
  let beat = 0;
  const nextBody = (): string => JSON.stringify({ holder, beat: beat++, milliseconds });
  let version: string | null = await acquire(store, key, nextBody(), refusal);
  let renewed = performance.now();
  let renewal: Promise<void> | undefined;

  async function renew(): Promise<void> {
    const started = performance.now();
    // A successor may have come and gone, and some buckets take a conditional put where there is no object.
    version &&= (await store.has(key)) ? await store.putIf(key, nextBody(), version) : null;
    // That may also have happened between those two requests, if they took a whole term.
    if (isBucket && performance.now() - started > milliseconds) version = null;
    renewed = started;
  }

  async function confirm(trustedMilliseconds = milliseconds / 3): Promise<void> {
    const needed = performance.now() - trustedMilliseconds;
    while (version && renewed < needed) {
      renewal ??= renew().finally(() => {
        renewal = undefined;
      });
      await renewal;
    }
    if (!version) throw new LeaseLost(name);
  }

  async function put(target: string, body: string, seen: string | null): Promise<void> {
    await confirm();
    for (let expected = seen; !(await store.putIf(target, body, expected)); await confirm(0))
      expected = (await store.get(target))?.version ?? null;
  }

  const heartbeat = setInterval(() => confirm().catch(() => {}), milliseconds / 6);
  try {
    return await work({ confirm, put });
  } finally {
    clearInterval(heartbeat);
    // A lease that cannot be given back runs out by itself.
    await Promise.resolve(renewal)
      .then(() => confirm())
      .then(() => store.delete([key]))
      .catch(() => {});
  }
}

/** Deletes the leases of holders that died after their work was done, for which no waiter ever comes. */
export class LeaseSweeper {
  private watched = new Map<string, { version: string; since: number }>();

  constructor(private readonly store: Store) {}

  /** It takes two sweeps, a term apart, to know a lease for dead. */
  async sweep(): Promise<void> {
    const [store, watched] = [this.store, new Map<string, { version: string; since: number }>()];
    for await (const { key, stamp } of store.list(KEYS.leases)) {
      const before = this.watched.get(key);
      watched.set(key, before?.version === stamp ? before : { version: stamp, since: performance.now() });
      const current = before?.version === stamp && (await readReplaceable(store, key, leaseSchema));
      if (!current || performance.now() - before.since <= (current.value?.milliseconds ?? -1)) continue;
      // Taken over first, as a waiter would, so that its holder finds it lost.
      const body = JSON.stringify({ ...current.value, holder: randomUUID() });
      if (await store.putIf(key, body, current.version)) await store.delete([key]);
    }
    this.watched = watched;
  }
}

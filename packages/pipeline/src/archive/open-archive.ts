import { plural, type Store } from '@gistree/core';
import { type Places, parseBucketAddress } from '@gistree/storage';
import pRetry from 'p-retry';
import { type Description, describeStore, inspectStore, prepareStore, probeStore } from '../store/format.ts';
import { type Lease, LeaseLost, withLease } from '../store/lease.ts';
import { meetingsIn, readCatalogueHead } from './catalogue.ts';
import type { Settings } from './settings.ts';

/** A store as one thread has it open. Every cache hangs on it, so two archives share nothing. */
export class OpenArchive {
  private readonly kept = new Map<unknown, { close?(): unknown }>();
  private description: Description | undefined;

  constructor(
    readonly store: Store,
    readonly settings: Settings,
    /** The way to sources, with the same credentials. */
    readonly places: Places,
  ) {}

  /** What `make` gave the first time. It lasts until the archive is closed, and is then closed too if it can be. */
  keep<Kept extends object>(make: (archive: OpenArchive) => Kept): Kept {
    if (!this.kept.has(make)) this.kept.set(make, make(this));
    return this.kept.get(make) as Kept;
  }

  /** Another store, with this one's settings and connections. */
  over(store: Store): OpenArchive {
    return new OpenArchive(store, this.settings, this.places);
  }

  withLease<T>(name: string, work: (lease: Lease) => Promise<T>, refusal?: Error): Promise<T> {
    return withLease(this.store, name, this.settings.leaseMilliseconds, work, refusal);
  }

  /** The same, but `work` starts again if it stalled for so long that another took over. */
  withLeaseKept<T>(name: string, work: (lease: Lease) => Promise<T>): Promise<T> {
    const shouldRetry = ({ error }: { error: Error }): boolean => error instanceof LeaseLost;
    return pRetry(() => this.withLease(name, work), { retries: 3, minTimeout: 0, shouldRetry });
  }

  /** Throws unless the archive exists. It writes nothing. */
  async describe(): Promise<Description> {
    this.description ??= await describeStore(this.store);
    return this.description;
  }

  /** Makes the archive if there is none, and checks that it can be written. A `timezone` is remembered. */
  async prepare(timezone?: string): Promise<Description> {
    this.description = await prepareStore(this.store, timezone);
    return this.description;
  }

  /** Says what the store holds, or throws what a run would. It leaves nothing behind. */
  async diagnose(): Promise<string> {
    const { store } = this;
    const isArchive = await inspectStore(store);
    if (isArchive || parseBucketAddress(store.location)) await probeStore(store);
    if (!isArchive) return `${store.location} is empty; the first run makes the archive`;
    const meetings = meetingsIn(await readCatalogueHead(store));
    return `${store.location} is an archive of ${plural(meetings, 'meeting')}, and takes conditional writes`;
  }

  async close(): Promise<void> {
    for (const kept of this.kept.values()) await kept.close?.();
    this.kept.clear();
    await this.places.close();
  }
}

import type { Store } from '@gistree/core';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import { type CatalogueHead, periodOf, readCatalogueHead, readCataloguePart } from './catalogue.ts';
import { type BriefState, readState } from './state.ts';

/** A period is read whole once one in this many of its meetings was asked for, so a small batch never pays for it. */
const WORTH_READING_WHOLE = 32;
const MOST_HELD = 100_000;

/**
 * Reads many states with few requests. A row of the catalogue stands in for a state that the store still lists with that
 * row's stamp; any other state is read. An answer was true at some moment since this reader was made.
 */
export class StateReader {
  private head: Promise<CatalogueHead> | undefined;
  private readonly asked = new Map<string, number>();
  private readonly periods = new Map<string, Promise<Map<string, BriefState>>>();
  private held = 0;

  constructor(private readonly store: Store) {}

  async read(sessionId: string): Promise<BriefState | null> {
    // The catalogue only saves time: trouble with the store shows when the state itself is read.
    const states = await this.periodIfWorthIt(periodOf(sessionId)).catch(() => undefined);
    return states?.get(sessionId) ?? readState(this.store, sessionId);
  }

  private async periodIfWorthIt(period: string): Promise<Map<string, BriefState> | undefined> {
    this.head ??= readCatalogueHead(this.store);
    const meetings = (await this.head)[period]?.meetings;
    const asked = (this.asked.get(period) ?? 0) + 1;
    this.asked.set(period, asked);
    const isWorthIt = meetings && asked * WORTH_READING_WHOLE >= meetings && this.held + meetings <= MOST_HELD;
    if (isWorthIt && !this.periods.has(period)) {
      this.held += meetings;
      this.periods.set(period, this.readPeriod(period));
    }
    return this.periods.get(period);
  }

  private async readPeriod(period: string): Promise<Map<string, BriefState>> {
    const stamps = new Map<string, string>();
    for await (const { key, stamp } of this.store.list(KEYS.states + period)) stamps.set(sessionOfKey(key), stamp);
    const states = new Map<string, BriefState>();
    for (const { stamp, listing, making } of await readCataloguePart(this.store, period)) {
      const { sessionId, date, status, cutShort } = listing;
      if (!making || stamps.get(sessionId) !== stamp) continue;
      const { origin, ...written } = making;
      states.set(sessionId, { sessionId, origin, written: { ...written, listing: { date, status, cutShort } } });
    }
    return states;
  }
}

import type { Store } from '@gistree/core';
import { markOf } from '../store/census.ts';
import { unlessDamaged } from '../store/json.ts';
import { periodOf } from '../store/keys.ts';
import { type CatalogueHead, readCataloguePart } from './catalogue.ts';
import { type BriefState, briefStateSchema, readState } from './state.ts';

/** A period is read whole once one in this many of its meetings was asked for, so a small batch never pays for it. */
const WORTH_READING_WHOLE = 64;
const MOST_HELD = 100_000;

type Period = Map<string, { mark: number; state: BriefState }>;

/** Reads many states with few requests: a row of the catalogue stands in for the state that it was made from. */
export class StateReader {
  private readonly asked = new Map<string, number>();
  private readonly periods = new Map<string, Promise<Period>>();
  private held = 0;

  constructor(
    private readonly store: Store,
    private readonly head: CatalogueHead,
  ) {}

  /** `mark` is that of the stamp with which the store lists the state. */
  async read(sessionId: string, mark: number): Promise<BriefState | null> {
    const row = (await this.periodIfWorthIt(periodOf(sessionId)))?.get(sessionId);
    if (row?.mark === mark) return row.state;
    return briefStateSchema.nullable().parse(await readState(this.store, sessionId));
  }

  private periodIfWorthIt(period: string): Promise<Period> | undefined {
    const meetings = this.head[period]?.meetings;
    const asked = (this.asked.get(period) ?? 0) + 1;
    this.asked.set(period, asked);
    const isWorthIt = meetings && asked * WORTH_READING_WHOLE >= meetings && this.held + meetings <= MOST_HELD;
    if (isWorthIt && !this.periods.has(period)) {
      this.held += meetings;
      this.periods.set(period, this.readPeriod(period));
    }
    return this.periods.get(period);
  }

  private async readPeriod(period: string): Promise<Period> {
    const states: Period = new Map();
    for (const { stamp, listing, making } of await unlessDamaged(readCataloguePart(this.store, period), [])) {
      const { sessionId } = listing;
      if (!making?.identity) continue;
      const state = briefStateSchema.parse({ sessionId, ...making, written: { ...making, listing } });
      states.set(sessionId, { mark: markOf(stamp), state });
    }
    return states;
  }
}

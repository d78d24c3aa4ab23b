import type { Store } from '@gistree/core';
import pMap from 'p-map';
import { Census } from '../store/census.ts';
import { INDEX_FILE, KEYS } from '../store/keys.ts';
import { type CatalogueHead, meetingsIn, readCatalogueHead } from './catalogue.ts';
import { type KeptSurvey, type Ledger, readLedger } from './ledger.ts';
import { directLookup, type Lookup } from './lookup.ts';
import { Shards } from './shards.ts';
import type { BriefState } from './state.ts';
import { StateReader } from './state-reader.ts';

/** A batch of no more files than this reads nothing that grows with the archive. */
export const FEW_FILES = 8;
/** One request lists the objects of about 60 meetings, and asking about one file takes three. */
const MEETINGS_LISTED_PER_FILE = 180;

/**
 * Copies of what planning reads, by place. Each is checked against a listing of the store, and is read again if its stamp
 * has changed, so the summary is never wrong, and any part of it can be deleted. An answer was true at some moment since
 * the summary was opened.
 */
export class Summary implements Lookup {
  private readonly censuses = new Map<string, Promise<Census>>();
  private shards: Shards;
  private states: StateReader;

  private constructor(
    private readonly store: Store,
    private readonly head: CatalogueHead,
  ) {
    this.shards = new Shards(store);
    this.states = new StateReader(store, head);
  }

  /** Null if it is cheaper to ask about that many files one by one. */
  static async openFor(store: Store, files: number): Promise<Summary | null> {
    if (files <= FEW_FILES) return null;
    const head = await readCatalogueHead(store);
    return files * MEETINGS_LISTED_PER_FILE > meetingsIn(head) ? new Summary(store, head) : null;
  }

  async ledger(place: string): Promise<Ledger | null> {
    const mark = (await this.census(KEYS.ledgers)).markAt(KEYS.ledger(place));
    if (mark === undefined) return null;
    const copy = (await this.shards.read(place))?.ledger;
    if (copy?.mark === mark) return copy.value;
    const value = await readLedger(this.store, place);
    if (value) await this.shards.change(place, { ledger: { mark, value }, states: [] });
    return value;
  }

  async state(place: string, sessionId: string): Promise<BriefState | null> {
    const mark = (await this.census(KEYS.states)).markAt(KEYS.state(sessionId));
    if (mark === undefined) return null;
    const copies = (await this.shards.read(place))?.states ?? [];
    const copy = copies.find((one) => one.mark === mark && one.value.sessionId === sessionId);
    if (copy) return copy.value;
    const value = await this.states.read(sessionId, mark);
    if (!value) return null;
    // In place, because the meetings of one file are asked for at once.
    const stale = copies.findIndex((one) => one.value.sessionId === sessionId);
    copies[stale < 0 ? copies.length : stale] = { mark, value };
    await this.shards.change(place, { states: copies });
    return value;
  }

  async hasIndex(sessionId: string): Promise<boolean> {
    return (await this.census(KEYS.packets, INDEX_FILE)).markAt(KEYS.packetIndex(sessionId)) !== undefined;
  }

  async survey(place: string, stamp: string, make: () => Promise<KeptSurvey['survey']>): Promise<KeptSurvey> {
    const copy = (await this.shards.read(place))?.survey;
    if (copy?.stamp === stamp) return copy;
    const survey = await directLookup(this.store).survey(place, stamp, make);
    await this.shards.change(place, { survey });
    return survey;
  }

  /** Copies what a batch has written for these places, so that the next one need not. */
  async catchUp(places: string[]): Promise<void> {
    const copy = async (place: string): Promise<void> => {
      for (const { sessionId } of (await this.ledger(place))?.meetings ?? [])
        if (sessionId) await this.state(place, sessionId);
    };
    await pMap(places, copy, { concurrency: 16 });
    await this.save();
  }

  /** Stores what was copied, and lets go of what was read. */
  async save(): Promise<void> {
    await this.shards.save();
    this.shards = new Shards(this.store);
    this.states = new StateReader(this.store, this.head);
  }

  private census(prefix: string, ending?: string): Promise<Census> {
    const census = this.censuses.get(prefix) ?? Census.of(this.store, prefix, ending);
    this.censuses.set(prefix, census);
    return census;
  }
}

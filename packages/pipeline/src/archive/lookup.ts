import type { Store } from '@gistree/core';
import { readJson, unlessDamaged, writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { type KeptSurvey, keptSurveySchema, type Ledger, readLedger } from './ledger.ts';
import { type BriefState, readState } from './state.ts';

/** What planning asks of the archive about the file at a place. */
export interface Lookup {
  ledger(place: string): Promise<Ledger | null>;
  /** Of a meeting that the place's ledger names. */
  state(place: string, sessionId: string): Promise<BriefState | null>;
  hasIndex(sessionId: string): Promise<boolean>;
  /** The survey with this stamp. If none is kept, `make` gives one, which then is. */
  survey(place: string, stamp: string, make: () => Promise<KeptSurvey['survey']>): Promise<KeptSurvey>;
}

/** A request or two for each question. For many files, the summary answers the same with few. */
export const directLookup = (store: Store): Lookup => ({
  ledger: (place) => readLedger(store, place),
  state: (_, sessionId) => readState(store, sessionId),
  hasIndex: (sessionId) => store.has(KEYS.packetIndex(sessionId)),
  async survey(place, stamp, make) {
    const kept = await unlessDamaged(readJson(store, KEYS.survey(place), keptSurveySchema), null);
    if (kept?.stamp === stamp) return kept;
    const made = { stamp, survey: await make() };
    await writeJson(store, KEYS.survey(place), made);
    return made;
  },
});

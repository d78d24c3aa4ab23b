// What is known of an input without fetching it, which is all that most of a nightly run needs.
import { digest, limitsOf, type Outcome, type ReadOptions, readOptionsSchema, withoutUndefined } from '@gistree/core';
import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import { type Ledger, type Part, readLedger } from '../archive/ledger.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { type BriefState, readState } from '../archive/state.ts';
import { StateReader } from '../archive/state-reader.ts';
import { STAGE_VERSIONS } from '../models/versions.ts';
import { labelOf, outcomeOfFailure, REMOVED } from '../run/outcomes.ts';
import type { Run } from '../run/run.ts';
import { type FileInput, type Input, originOf } from '../sources/input.ts';
import { KEYS } from '../store/keys.ts';
import { type Need, needOf, outcomeOfWritten, type Wish } from './decide.ts';

/** These may pass by themselves, so the file is always tried again. */
const PASSING_FAILURES = ['unreadable', 'internal'];

/** A batch's inputs come a few at a time, and for two minutes they share what was learnt from the catalogue. */
const readersOf = ({ store }: OpenArchive): LRUCache<string, StateReader> =>
  new LRUCache({ max: 4, ttl: 120_000, ttlAutopurge: true, memoMethod: () => new StateReader(store) });

export const readOptionsFor = ({ options }: Run, ledger: Ledger | null): ReadOptions =>
  readOptionsSchema.parse({ ...ledger?.options, ...withoutUndefined(options) });

export const conditionsOf = (run: Run, ledger: Ledger | null): string =>
  digest(JSON.stringify([readOptionsFor(run, ledger), limitsOf(run.options), STAGE_VERSIONS.read]));

export const needNow = async (run: Run & Wish, { sessionId, written }: BriefState): Promise<Need> =>
  needOf(run, written, !!written && (await run.store.has(KEYS.packetIndex(sessionId))));

/** The outcome of a part that gave no conversation. */
export function outcomeOfPart({ shown }: Input, part: Part, known: boolean): Outcome {
  const { key, error, skipped, duplicateOf, partOf } = part;
  const source = labelOf(shown, key);
  if (error) return { ...outcomeOfFailure(source, error), ...(known && { known }) };
  return {
    source,
    status: 'skipped',
    reason: skipped,
    ...(partOf && { partOf }),
    ...(duplicateOf && { duplicateOf: labelOf(shown, duplicateOf) }),
  };
}

export const isGrouping = ({ options }: Run, { isHeld }: FileInput): boolean => options.group !== false && !isHeld;

/** Changes when any file of its meeting does. */
export function stampOf(run: Run, input: FileInput): string {
  const others = (isGrouping(run, input) && input.members?.map(({ place, stamp }) => [place, stamp])) || [];
  return others.length ? digest(JSON.stringify([input.stamp, ...others])) : input.stamp;
}

/** What the ledger and the meetings' states say about a file whose content is known, or null if it needs work. */
export async function recallParts(
  run: Run,
  input: FileInput,
  ledger: Ledger,
  stateOf = (sessionId: string): Promise<BriefState | null> => readState(run.store, sessionId),
): Promise<Outcome[] | null> {
  const readsTheSame = ledger.parts.some(({ error }) => error)
    ? conditionsOf(run, ledger) === ledger.conditions
    : JSON.stringify(readOptionsFor(run, ledger)) === JSON.stringify(ledger.options);
  const isNamedAnew = ledger.isGrouped ? input.series && input.series !== ledger.series : run.options.refresh;
  const isAskedFor =
    input.direct &&
    ledger.parts.some(({ key, skipped, partOf, betterPlace }) => !key && skipped && !partOf && !betterPlace);
  if (!readsTheSame || isAskedFor || (isNamedAnew && isGrouping(run, input))) return null;
  const meetings = new Map(ledger.meetings.map((meeting) => [meeting.key, meeting]));

  async function recallPart(part: Part): Promise<Outcome | null> {
    if (part.error && (run.options.force || PASSING_FAILURES.includes(part.error.code))) return null;
    if (part.skipped === REMOVED && run.options.restore) return null;
    if (part.betterPlace && !(await readLedger(run.store, part.betterPlace))?.meetings.length) return null;
    if (part.error || part.skipped) return outcomeOfPart(input, part, true);
    const [{ sessionId, identity, yieldsTo } = {}, origin] = [meetings.get(part.key), originOf(input, part.key)];
    if (sessionId === null && !run.options.restore) return outcomeOfPart(input, { ...part, skipped: REMOVED }, true);
    const state = sessionId ? await stateOf(sessionId) : null;
    if (!state || (await needNow(run, state)) !== 'nothing') return null;
    // A meeting that was last read from elsewhere may hold another text by now.
    if (state.origin !== origin && (await readState(run.store, state.sessionId))?.identity !== (yieldsTo ?? identity))
      return null;
    return outcomeOfWritten(run, labelOf(input.shown, part.key), origin, state);
  }

  const outcomes = await pMap(ledger.parts, recallPart, { concurrency: 8 });
  return outcomes.every((outcome) => outcome !== null) ? outcomes : null;
}

/** An input's outcomes, or null if it needs work. */
export async function recall(run: Run, input: Input): Promise<Outcome[] | null> {
  if (input.kind === 'archived') return null;
  const { refusal, shown: source } = input;
  if (refusal?.status === 'skipped') return [{ source, status: 'skipped', reason: refusal.reason }];
  if (input.kind === 'upload' || refusal) return null;
  const ledger = await readLedger(run.store, input.place);
  if (ledger?.stamp !== stampOf(run, input)) return null;
  const reader = run.archive.keep(readersOf).memo(`${run.id}.${run.attempt}`);
  return recallParts(run, input, ledger, (sessionId) => reader.read(sessionId));
}

export const recallAll = (run: Run, inputs: Input[]): Promise<(Outcome[] | null)[]> =>
  pMap(inputs, (input) => recall(run, input), { concurrency: 32 });

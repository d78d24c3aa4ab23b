// What is known of an input without fetching it, which is all that most of a nightly run needs.
import { digest, limitsOf, type Outcome, type ReadOptions, readOptionsSchema, withoutUndefined } from '@gistree/core';
import pMap from 'p-map';
import { knownMeetingsOf, type Ledger, type Part } from '../archive/ledger.ts';
import { directLookup, type Lookup } from '../archive/lookup.ts';
import type { BriefState } from '../archive/state.ts';
import { STAGE_VERSIONS } from '../models/versions.ts';
import { labelOf, outcomeOfFailure, REMOVED } from '../run/outcomes.ts';
import type { Run } from '../run/run.ts';
import { type FileInput, type Input, originOf } from '../sources/input.ts';
import { type Need, needOf, outcomeOfWritten, type Wish } from './decide.ts';

/** These may pass by themselves, so the file is always tried again. */
const PASSING_FAILURES = ['unreadable', 'internal'];

export const readOptionsFor = ({ options }: Run, ledger: Ledger | null): ReadOptions =>
  readOptionsSchema.parse({ ...ledger?.options, ...withoutUndefined(options) });

export const conditionsOf = (run: Run, ledger: Ledger | null): string =>
  digest(JSON.stringify([readOptionsFor(run, ledger), limitsOf(run.options), STAGE_VERSIONS.read]));

export const needNow = async (
  run: Run & Wish,
  { sessionId, written }: BriefState,
  lookup = directLookup(run.store),
): Promise<Need> => needOf(run, written, !!written && (await lookup.hasIndex(sessionId)));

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
  lookup = directLookup(run.store),
): Promise<Outcome[] | null> {
  const readsTheSame = ledger.parts.some(({ error }) => error)
    ? conditionsOf(run, ledger) === ledger.conditions
    : JSON.stringify(readOptionsFor(run, ledger)) === JSON.stringify(ledger.options);
  const isNamedAnew = ledger.isGrouped ? input.series && input.series !== ledger.series : run.options.refresh;
  const isAskedFor =
    input.direct &&
    ledger.parts.some(({ key, skipped, partOf, betterPlace }) => !key && skipped && !partOf && !betterPlace);
  if (!readsTheSame || isAskedFor || (isNamedAnew && isGrouping(run, input))) return null;
  const meetings = knownMeetingsOf(ledger);

  async function recallPart(part: Part): Promise<Outcome | null> {
    if (part.error && (run.options.force || PASSING_FAILURES.includes(part.error.code))) return null;
    if (part.skipped === REMOVED && run.options.restore) return null;
    if (part.betterPlace && !(await lookup.ledger(part.betterPlace))?.meetings.length) return null;
    if (part.error || part.skipped) return outcomeOfPart(input, part, true);
    const [{ sessionId, identity, yieldsTo } = {}, origin] = [meetings.get(part.key), originOf(input, part.key)];
    if (sessionId === null && !run.options.restore) return outcomeOfPart(input, { ...part, skipped: REMOVED }, true);
    const state = sessionId ? await lookup.state(input.place, sessionId) : null;
    if (!state || (await needNow(run, state, lookup)) !== 'nothing') return null;
    // A meeting that was last read from elsewhere may hold another text by now.
    if (state.origin !== origin && state.identity !== (yieldsTo ?? identity)) return null;
    return outcomeOfWritten(run, labelOf(input.shown, part.key), origin, state);
  }

  const outcomes = await pMap(ledger.parts, recallPart, { concurrency: 8 });
  return outcomes.every((outcome) => outcome !== null) ? outcomes : null;
}

/** The outcome of a file that its name rules out. */
export const recallSkipped = (input: Input): Outcome[] | null =>
  input.kind !== 'archived' && input.refusal?.status === 'skipped'
    ? [{ source: input.shown, status: 'skipped', reason: input.refusal.reason }]
    : null;

/** An input's outcomes, or null if it needs work. */
export async function recall(run: Run, lookup: Lookup, input: FileInput): Promise<Outcome[] | null> {
  if (input.kind === 'upload' || input.refusal) return recallSkipped(input);
  const ledger = await lookup.ledger(input.place);
  return ledger?.stamp === stampOf(run, input) ? recallParts(run, input, ledger, lookup) : null;
}

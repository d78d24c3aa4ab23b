import { digest, limitsOf, type Outcome, type ReadOptions, readOptionsSchema, withoutUndefined } from '@gistree/core';
import pMap from 'p-map';
import { type Ledger, type Part, readLedger } from '../archive/ledger.ts';
import { type BriefState, readState, STAGE_VERSIONS } from '../archive/state.ts';
import { StateReader } from '../archive/state-reader.ts';
import type { Context } from '../batch/batch.ts';
import { labelOf, outcomeOfFailure } from '../batch/outcomes.ts';
import type { Input } from '../batch/plan.ts';
import { needOf, outcomeOfWritten } from './decide.ts';

export const DUPLICATE = 'another export of the same meeting';
export const REMOVED = 'removed from the archive; --restore brings it back';

/** These may pass by themselves, so the file is always tried again. */
const PASSING_FAILURES = ['unreadable', 'internal'];

/** How long a batch keeps what it has learnt from the catalogue. */
const READER_MILLISECONDS = 120_000;
const readers = new Map<string, StateReader>();

/** A batch's inputs come a few at a time, and on one thread they share a reader. */
function readerFor({ id, attempt, store }: Context): StateReader {
  const key = `${id}.${attempt}`;
  const reader = readers.get(key) ?? new StateReader(store);
  if (!readers.has(key)) setTimeout(() => readers.delete(key), READER_MILLISECONDS).unref();
  readers.set(key, reader);
  return reader;
}

export const readOptionsFor = ({ options }: Context, ledger: Ledger | null): ReadOptions =>
  readOptionsSchema.parse({ ...ledger?.options, ...withoutUndefined(options) });

export const conditionsOf = (context: Context, ledger: Ledger | null): string =>
  digest(JSON.stringify([readOptionsFor(context, ledger), limitsOf(context.options), STAGE_VERSIONS.read]));

export const originOf = ({ place }: Input, key: string): string => digest(labelOf(place, key));

/** The outcome of a part that gave no conversation. */
export function outcomeOfPart({ shown }: Input, { key, error, skipped, duplicateOf }: Part, known: boolean): Outcome {
  const source = labelOf(shown, key);
  if (error) return { ...outcomeOfFailure(source, error), ...(known && { known }) };
  return {
    source,
    status: 'skipped',
    reason: skipped,
    ...(duplicateOf && { duplicateOf: labelOf(shown, duplicateOf) }),
  };
}

/** What the ledger and the meetings' states say about a file whose content is known, or null if it needs work. */
export async function recall(
  context: Context,
  input: Input,
  ledger: Ledger,
  stateOf = (sessionId: string): Promise<BriefState | null> => readState(context.store, sessionId),
): Promise<Outcome[] | null> {
  const hasFailed = ledger.parts.some(({ error }) => error);
  const readsTheSame = hasFailed
    ? conditionsOf(context, ledger) === ledger.conditions
    : JSON.stringify(readOptionsFor(context, ledger)) === JSON.stringify(ledger.options);
  if (!readsTheSame) return null;
  const meetings = new Map(ledger.meetings.map(({ key, sessionId }) => [key, sessionId]));

  async function recallPart(part: Part): Promise<Outcome | null> {
    if (part.error && (context.options.force || PASSING_FAILURES.includes(part.error.code))) return null;
    if (part.betterPlace && !(await readLedger(context.store, part.betterPlace))?.meetings.length) return null;
    if (part.error || part.skipped) return outcomeOfPart(input, part, true);
    const sessionId = meetings.get(part.key);
    if (sessionId === null && !context.options.restore)
      return outcomeOfPart(input, { ...part, skipped: REMOVED }, true);
    const state = sessionId ? await stateOf(sessionId) : null;
    if (!state || (await needOf(context, state)) !== 'nothing') return null;
    return outcomeOfWritten(context, labelOf(input.shown, part.key), originOf(input, part.key), state);
  }

  const outcomes = await pMap(ledger.parts, recallPart, { concurrency: 8 });
  return outcomes.every((outcome) => outcome !== null) ? outcomes : null;
}

/** An input's outcomes if they are known without fetching it, which is all that most of a nightly run does. */
export async function outcomesWithoutWork(context: Context, input: Input): Promise<Outcome[] | null> {
  const { refusal, duplicateOf, shown: source } = input;
  if (refusal?.status === 'skipped') return [{ source, status: 'skipped', reason: refusal.reason }];
  if (duplicateOf) return [{ source, status: 'skipped', reason: DUPLICATE, duplicateOf }];
  if (input.kind !== 'file' || refusal) return null;
  const ledger = await readLedger(context.store, input.place);
  if (ledger?.stamp !== input.stamp) return null;
  return recall(context, input, ledger, (sessionId) => readerFor(context).read(sessionId));
}

/** Null for each input that needs work. */
export const recallAll = (context: Context, inputs: Input[]): Promise<(Outcome[] | null)[]> =>
  pMap(inputs, (input) => outcomesWithoutWork(context, input), { concurrency: 32 });

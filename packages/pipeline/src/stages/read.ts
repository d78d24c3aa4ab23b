import { at, errorOf, failureOf, type Outcome, reachOf, sha256 } from '@gistree/core';
import { type Reading, readSource, sketchOf } from '@gistree/readers';
import { writeJson } from '../archive/json.ts';
import { KEYS } from '../archive/keys.ts';
import { type KnownMeeting, type Ledger, type Part, readLedger } from '../archive/ledger.ts';
import { noSuchMeeting } from '../archive/meetings.ts';
import { identityOf, readState } from '../archive/state.ts';
import { type Context, throwIfStopped } from '../batch/batch.ts';
import { labelOf, outcomeOfFailure } from '../batch/outcomes.ts';
import type { Input } from '../batch/plan.ts';
import { admit, admitArchived } from './admit.ts';
import { fetchInput } from './fetch.ts';
import { identify } from './identify.ts';
import type { Task } from './task.ts';
import { conditionsOf, originOf, outcomeOfPart, REMOVED, readOptionsFor, recall } from './unchanged.ts';

/** One part of an input, with what the ledger is to learn from it. */
export interface Entry {
  part: Part;
  meeting?: KnownMeeting | undefined;
  outcome: Outcome;
}

export type Found = Entry | (Omit<Entry, 'outcome'> & { task: Task });

export interface OpenedInput {
  sha256: string;
  /** Lazy, so that a file of thousands of conversations holds few at a time. */
  parts: AsyncIterable<Found> | Found[];
}

const isSameFailure = (a: Part, b: Part | undefined): boolean => JSON.stringify(a.error) === JSON.stringify(b?.error);

async function* admitAll(
  context: Context,
  input: Input,
  readings: AsyncIterable<Reading> | Reading[],
  ledger: Ledger | null,
): AsyncIterable<Found> {
  const partsBefore = new Map(ledger?.parts.map((part) => [part.key, part]));
  const meetings = new Map(ledger?.meetings.map((meeting) => [meeting.key, meeting]));
  let replaces = input.replaces;
  for await (const reading of readings) {
    if (!('transcript' in reading)) {
      yield {
        part: reading,
        outcome: outcomeOfPart(input, reading, isSameFailure(reading, partsBefore.get(reading.key))),
      };
      continue;
    }
    const { key, transcript } = reading;
    const [part, source, identity] = [{ key }, labelOf(input.shown, key), identityOf(transcript)];
    const candidate = {
      input: { ...input, replaces },
      origin: originOf(input, key),
      transcript,
      identity,
      known: meetings.get(key),
    };
    // One meeting is replaced by one conversation; any others in the file are their own.
    replaces = undefined;
    try {
      throwIfStopped(context);
      const state = await identify(context, candidate);
      const meeting = {
        key,
        identity,
        sessionId: state?.sessionId ?? null,
        ...(!state && { sketch: sketchOf(transcript.utterances) }),
      };
      if (state) yield { part, meeting, ...(await admit(context, candidate, state, source)) };
      else yield { part, meeting, outcome: { source, status: 'skipped', reason: REMOVED } };
    } catch (error) {
      if (reachOf(failureOf(error)) === 'temporary') throw error;
      yield { part, outcome: outcomeOfFailure(source, failureOf(error)) };
    }
  }
}

/** The first stage: an input's conversations, each with its session id and either its outcome or the work that it needs. */
export async function openInput(context: Context, input: Input): Promise<OpenedInput> {
  const { store } = context;
  if (input.kind === 'archived') {
    const state = await readState(store, input.place);
    if (!state) throw noSuchMeeting(input.place);
    const admission = await admitArchived(context, state, input.shown, input.keepsOptions);
    return { sha256: '', parts: [{ part: { key: '' }, ...admission }] };
  }
  const ledger = input.kind === 'file' ? await readLedger(store, input.place) : null;
  const file = await fetchInput(context, input).catch(failureOf);
  if ('code' in file) {
    if (reachOf(file) !== 'item') throw errorOf(file);
    return { sha256: '', parts: admitAll(context, input, [{ key: '', error: file }], ledger) };
  }
  const digest = sha256(file.bytes);
  // Only touched: an upgraded reader must not turn the same bytes into an edit.
  const recalled = ledger?.sha256 === digest && (await recall(context, input, ledger));
  if (recalled)
    return { sha256: digest, parts: recalled.map((outcome, index) => ({ part: at(ledger.parts, index), outcome })) };
  const readings = readSource(file, { ...context.options, ...readOptionsFor(context, ledger) });
  return { sha256: digest, parts: admitAll(context, input, readings, ledger) };
}

/** The last step for an input: notes in the ledger what became of it. Uploads have no place, and so no ledger. */
export async function closeInput(context: Context, input: Input, sha256: string, entries: Entry[]): Promise<Outcome[]> {
  const { store } = context;
  const isDone = ({ outcome }: Entry): boolean => outcome.status !== 'pending' && outcome.status !== 'failed';
  if (input.kind === 'file') {
    const before = await readLedger(store, input.place);
    const isSettled = entries.every((entry) => isDone(entry) || entry.part.error);
    const meetings = [...(before?.meetings ?? []), ...entries.filter(isDone).flatMap(({ meeting }) => meeting ?? [])];
    const ledger: Ledger = {
      place: input.place,
      stamp: isSettled ? input.stamp : '',
      sha256: isSettled ? sha256 : '',
      options: entries.every(({ part }) => part.error) ? (before?.options ?? {}) : readOptionsFor(context, before),
      conditions: conditionsOf(context, before),
      parts: entries.map(({ part }) => part),
      meetings: [...new Map(meetings.map((meeting) => [meeting.key, meeting])).values()],
    };
    await writeJson(store, KEYS.ledger(input.place), ledger);
  }
  return entries.map(({ outcome }) => outcome);
}

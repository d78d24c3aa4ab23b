// The first step for an input, whether one thread or many workers take the steps after it.
import { at, failureOf, type Outcome, reachOf, type Transcript } from '@gistree/core';
import { joinPieces } from '@gistree/readers';
import {
  type KeptSurvey,
  type KnownMeeting,
  knownMeetingsOf,
  type Ledger,
  type Part,
  readLedger,
} from '../archive/ledger.ts';
import { noSuchMeeting, peekRecord } from '../archive/records.ts';
import { identityOf, readState } from '../archive/state.ts';
import { labelOf, outcomeOfFailure, PUT_OFF, STRANDED } from '../run/outcomes.ts';
import { type Run, throwIfStopped } from '../run/run.ts';
import { type FileInput, type Input, originOf } from '../sources/input.ts';
import { admitArchived, intake } from './intake.ts';
import { completePieces, keptFormOf } from './kept-pieces.ts';
import { type Arrival, sessionIdOf } from './observe.ts';
import { type Gathering, pastOf } from './pieces.ts';
import { fetchAll, type KnownReading } from './read-input.ts';
import { outcomeOfPart, recallParts } from './recall.ts';
import type { Task } from './task.ts';

/** One part of an input, with what the ledger is to learn from it. */
export interface Entry {
  part: Part;
  meeting?: KnownMeeting | undefined;
  gathering?: Gathering | undefined;
  /** By place, the identity of each file that its meeting was read from. */
  members?: Record<string, string> | undefined;
  survey?: KeptSurvey | undefined;
  outcome: Outcome;
}

export type Found = Entry | (Omit<Entry, 'outcome'> & { task: Task });

/** What the last step needs of the first. */
export interface Opening {
  sha256: string;
  /** It had no ledger. */
  isNew?: boolean;
}

export interface OpenedInput extends Opening {
  /** Lazy, so that a file of thousands of conversations holds few at a time. */
  parts: AsyncIterable<Found> | Found[];
}

type Conversation = Extract<KnownReading, { transcript: Transcript }>;

interface Fetched {
  input: FileInput;
  ledger: Ledger | null;
  readAt: number;
  hasSameBytes: boolean;
}

/** An upload has no folder, and often another name, so a replacement keeps the series and any date that it does not state. */
async function inPlaceOf({ store }: Run, sessionId: string, transcript: Transcript): Promise<Transcript> {
  const record = await peekRecord(store, sessionId);
  const date = transcript.date ?? record?.sourceDate ?? record?.date ?? null;
  return { ...transcript, date, series: record?.series ?? transcript.series };
}

/** A conversation, with those files of its meeting that are no longer at hand. */
async function arrivalOf(
  run: Run,
  input: FileInput,
  { key, transcript: read, knownPieces }: Conversation,
  known: KnownMeeting | undefined,
  fragment?: string,
): Promise<Omit<Arrival, 'source' | 'readAt' | 'hasSameBytes'>> {
  const own = {
    role: 'transcript' as const,
    origin: originOf(input, key),
    identity: identityOf(read),
    transcript: read,
    known,
  };
  const past = knownPieces && (await pastOf(run, knownPieces));
  const earlier = [
    input.replaces,
    known?.sessionId,
    ...(past?.meetings ?? []).map(({ sessionId }) => sessionId),
    fragment,
  ];
  const completed = await completePieces(
    run.store,
    earlier.flatMap((id) => id ?? []),
    knownPieces ?? [own],
  );
  const joined = completed ? joinPieces(completed.pieces) : read;
  const transcript = input.replaces ? await inPlaceOf(run, input.replaces, joined) : joined;
  const pieces = completed?.pieces ?? knownPieces;
  return {
    ...{ input, known, past, transcript, origin: own.origin, hasNews: completed?.hasNews },
    identity: transcript === read ? own.identity : identityOf(transcript),
    pieces: pieces && keptFormOf(pieces),
  };
}

/** Takes one conversation in, unless it is to wait for the rest of its batch. */
async function admit(
  run: Run,
  { input, readAt, hasSameBytes }: Fetched,
  reading: Conversation,
  known: KnownMeeting | undefined,
): Promise<Found> {
  const { key, knownPieces, survey } = reading;
  const source = labelOf(input.shown, key);
  const arrive = async (fragment?: string): Promise<Arrival> => ({
    ...(await arrivalOf(run, input, reading, known, fragment)),
    ...{ source, readAt, hasSameBytes },
  });
  let arrival = await arrive();
  if (input.mayWait && !key && arrival.transcript.cutShort) {
    const sessionId = sessionIdOf(run, arrival);
    return { part: { key }, outcome: { source, status: 'pending', sessionId, reason: PUT_OFF } };
  }
  let taken = await intake(run, arrival);
  if (taken.fragment) {
    arrival = await arrive(taken.fragment);
    taken = await intake(run, arrival);
  }
  const [{ meeting, fragment: _, ...admission }, { past, pieces }] = [taken, arrival];
  const absorbed = past?.meetings.map(({ sessionId }) => sessionId).filter((id) => id !== meeting.sessionId) ?? [];
  const { partOf, reason: skipped }: Partial<Outcome> = 'outcome' in admission ? admission.outcome : {};
  return {
    part: partOf || skipped === STRANDED ? { key, skipped, partOf } : { key },
    meeting: { key, ...meeting },
    gathering: pieces && !meeting.yieldsTo ? { pieces: pieces.map(({ identity }) => identity), absorbed } : undefined,
    members: knownPieces && Object.fromEntries(knownPieces.map((one) => [one.place, one.identity])),
    survey,
    ...admission,
  };
}

async function* takeIn(
  run: Run,
  fetched: Fetched,
  readings: AsyncIterable<KnownReading> | Iterable<KnownReading>,
): AsyncIterable<Found> {
  const { input, ledger } = fetched;
  const errors = new Map(ledger?.parts.map(({ key, error }) => [key, JSON.stringify(error)]));
  const meetings = knownMeetingsOf(ledger);
  const sessionIds = new Map<string | undefined, string | null>();
  let replaces = input.replaces;
  for await (const reading of readings) {
    const { key } = reading;
    if (!('transcript' in reading)) {
      const isKnown = 'error' in reading && JSON.stringify(reading.error) === errors.get(key);
      const part: Part = { ...reading };
      const former = meetings.get(key)?.sessionId;
      if (part.partOf) part.partOf = sessionIds.get(part.partOf) ?? undefined;
      else if (part.skipped && former && !ledger?.joining)
        part.skipped += `. To delete the meeting that was made of it: gistree remove ${former}`;
      yield { part, outcome: outcomeOfPart(input, part, isKnown) };
      continue;
    }
    try {
      throwIfStopped(run);
      const found = await admit(run, { ...fetched, input: { ...input, replaces } }, reading, meetings.get(key));
      if (found.meeting) sessionIds.set(key, found.meeting.sessionId);
      yield found;
    } catch (error) {
      if (reachOf(failureOf(error)) === 'temporary') throw error;
      yield { part: { key }, outcome: outcomeOfFailure(labelOf(input.shown, key), failureOf(error)) };
    }
    // One meeting is replaced by one conversation; any others in the file are their own.
    replaces = undefined;
  }
}

/** An input's conversations, each with its session id and either its outcome or the work that it needs. */
export async function openInput(run: Run, input: Input): Promise<OpenedInput> {
  if (input.kind === 'archived') {
    const state = await readState(run.store, input.place);
    if (!state) throw noSuchMeeting(input.place);
    // Here a series is how the meeting was chosen, and no new name.
    const options = { ...run.options, series: undefined };
    const admission = await admitArchived({ ...run, options, keepsOptions: input.keepsOptions }, state, input.shown);
    return { sha256: '', parts: [{ part: { key: '' }, ...admission }] };
  }
  const ledger = input.kind === 'file' ? await readLedger(run.store, input.place) : null;
  const readAt = (input.kind === 'upload' && input.received) || Date.now();
  const { sha256, read } = await fetchAll(run, input, ledger);
  const hasSameBytes = sha256 !== '' && ledger?.sha256 === sha256;
  // Only touched: an upgraded reader must not turn the same bytes into an edit.
  const recalled = hasSameBytes && (await recallParts(run, input, ledger));
  if (recalled) {
    const meetings = knownMeetingsOf(ledger);
    const parts = ledger.parts.map((part, index) => ({
      part,
      meeting: meetings.get(part.key),
      outcome: at(recalled, index),
    }));
    return { sha256, parts };
  }
  return { sha256, isNew: !ledger, parts: takeIn(run, { input, ledger, readAt, hasSameBytes }, read()) };
}

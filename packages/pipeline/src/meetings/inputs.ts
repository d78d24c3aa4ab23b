// The first and the last step for an input, whether one thread or many workers take the steps between.
import { at, failureOf, type Outcome, reachOf, type Transcript } from '@gistree/core';
import {
  changeLedger,
  type KeptSurvey,
  type KnownMeeting,
  type Ledger,
  type Part,
  readLedger,
} from '../archive/ledger.ts';
import { noSuchMeeting, peekRecord } from '../archive/records.ts';
import { identityOf, readState } from '../archive/state.ts';
import { labelOf, outcomeOfFailure } from '../run/outcomes.ts';
import { type Run, throwIfStopped } from '../run/run.ts';
import { type FileInput, type Input, originOf } from '../sources/input.ts';
import { admitArchived, intake } from './intake.ts';
import { type Gathering, gather, pastOf } from './pieces.ts';
import { fetchAll, type KnownReading } from './read-input.ts';
import { conditionsOf, isGrouping, outcomeOfPart, readOptionsFor, recallParts, stampOf } from './recall.ts';
import type { Task } from './task.ts';

/** One part of an input, with what the ledger is to learn from it. */
export interface Entry {
  part: Part;
  meeting?: KnownMeeting | undefined;
  gathering?: Gathering | undefined;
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

async function* takeIn(
  run: Run,
  { input, ledger, readAt, hasSameBytes }: Fetched,
  readings: AsyncIterable<KnownReading> | Iterable<KnownReading>,
): AsyncIterable<Found> {
  const errors = new Map(ledger?.parts.map(({ key, error }) => [key, JSON.stringify(error)]));
  const meetings = new Map(ledger?.meetings.map((meeting) => [meeting.key, meeting]));
  const sessionIds = new Map<string | undefined, string | null>();
  let replaces = input.replaces;
  for await (const reading of readings) {
    const { key } = reading;
    if (!('transcript' in reading)) {
      const isKnown = 'error' in reading && JSON.stringify(reading.error) === errors.get(key);
      const part: Part = { ...reading };
      const former = meetings.get(key)?.sessionId;
      if (part.partOf) part.partOf = sessionIds.get(part.partOf) ?? undefined;
      else if (part.skipped && former)
        part.skipped += `. To delete the meeting that was made of it: gistree remove ${former}`;
      yield { part, outcome: outcomeOfPart(input, part, isKnown) };
      continue;
    }
    const { knownPieces, survey } = reading;
    const transcript = replaces ? await inPlaceOf(run, replaces, reading.transcript) : reading.transcript;
    const [source, origin, identity] = [labelOf(input.shown, key), originOf(input, key), identityOf(transcript)];
    const arrival = { source, origin, identity, transcript, readAt, hasSameBytes, known: meetings.get(key) };
    try {
      throwIfStopped(run);
      const past = knownPieces && (await pastOf(run, knownPieces));
      const pieces = knownPieces?.map((piece) => identityOf(piece.transcript));
      const { meeting, ...admission } = await intake(run, { ...arrival, input: { ...input, replaces }, past, pieces });
      const absorbed = past?.meetings.map(({ sessionId }) => sessionId).filter((id) => id !== meeting.sessionId) ?? [];
      const gathering = pieces && !meeting.yieldsTo ? { pieces, absorbed } : undefined;
      const { partOf, reason: skipped }: Partial<Outcome> = 'outcome' in admission ? admission.outcome : {};
      sessionIds.set(key, meeting.sessionId);
      yield {
        part: partOf ? { key, skipped, partOf } : { key },
        meeting: { key, ...meeting },
        gathering,
        survey,
        ...admission,
      };
    } catch (error) {
      if (reachOf(failureOf(error)) === 'temporary') throw error;
      yield { part: { key }, outcome: outcomeOfFailure(source, failureOf(error)) };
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
    const meetings = new Map(ledger.meetings.map((meeting) => [meeting.key, meeting]));
    const parts = ledger.parts.map((part, index) => ({
      part,
      meeting: meetings.get(part.key),
      outcome: at(recalled, index),
    }));
    return { sha256, parts };
  }
  return { sha256, isNew: !ledger, parts: takeIn(run, { input, ledger, readAt, hasSameBytes }, read()) };
}

/** Whether the archive now holds what the ledger would say. A removal or a newer text may have overtaken the work. */
const isDone = ({ meeting, outcome: { status, reason } }: Entry): boolean =>
  meeting !== undefined && status !== 'pending' && status !== 'failed' && !(meeting.sessionId && reason);

/** Notes in the ledger what became of an input. Uploads have no place, and so no ledger. */
export async function closeInput(
  run: Run,
  input: Input,
  { sha256, isNew }: Opening,
  entries: Entry[],
): Promise<Outcome[]> {
  for (const { meeting, gathering, outcome } of entries.filter(isDone)) {
    if (!gathering || !meeting?.sessionId) continue;
    const absorbed = await gather(run, meeting.sessionId, gathering);
    if (absorbed.length) outcome.absorbed = absorbed;
  }
  function ledgerAfter(input: FileInput, before: Ledger | null): Ledger {
    const isSettled = entries.every((entry) => isDone(entry) || entry.part.error || entry.part.skipped);
    const meetings = [...(before?.meetings ?? []), ...entries.filter(isDone).flatMap(({ meeting }) => meeting ?? [])];
    return {
      place: input.place,
      stamp: isSettled ? stampOf(run, input) : '',
      sha256: isSettled ? sha256 : '',
      isGrouped: before?.isGrouped || (isSettled && isGrouping(run, input)) || undefined,
      series: input.series ?? before?.series,
      options: entries.every(({ part }) => part.error) ? (before?.options ?? {}) : readOptionsFor(run, before),
      conditions: conditionsOf(run, before),
      survey: entries[0]?.survey ?? before?.survey,
      parts: entries.map(({ part }) => part),
      meetings: [...new Map(meetings.map((meeting) => [meeting.key, meeting])).values()],
    };
  }
  if (input.kind === 'file') await changeLedger(run.store, input.place, (before) => ledgerAfter(input, before), isNew);
  return entries.map(({ outcome }) => outcome);
}

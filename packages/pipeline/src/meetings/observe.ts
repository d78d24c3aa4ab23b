import { dayOfSession, digest, inTimeZone, slugOf, type Transcript } from '@gistree/core';
import { fitsTrace, isRevision, openingOf } from '@gistree/readers';
import pMap from 'p-map';
import type { KnownMeeting } from '../archive/ledger.ts';
import {
  readCutPointer,
  readTextPointer,
  readTombstone,
  readTombstoneNow,
  type TextPointer,
  type Tombstone,
} from '../archive/pointers.ts';
import { noSuchMeeting, peekRecord, sourcesOf } from '../archive/records.ts';
import { type MeetingState, readState } from '../archive/state.ts';
import type { Run } from '../run/run.ts';
import type { FileInput } from '../sources/input.ts';
import { listKeys } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import type { Relative, Seen } from './decide.ts';
import type { Past } from './pieces.ts';
import type { Subject } from './task.ts';

/** A conversation that has just been read. */
export interface Arrival extends Subject {
  input: FileInput;
  /** What the ledger says was at its place before, and whether the file's bytes are still those. */
  known: KnownMeeting | undefined;
  hasSameBytes: boolean;
  /** What its files were before, if it has several. */
  past?: Past | undefined;
  /** It has all of a meeting's pieces, and one of them is new. */
  hasNews?: boolean | undefined;
}

/** A long title is cut before the meeting's number, and not after it. */
function slugOfTitle(title: string, { options }: Run): string {
  const slug = slugOf(title, 'meeting');
  const [, number] = (options.group !== false && /[ #(](\d{1,4})\)?$/.exec(title)) || [];
  return number && !slug.endsWith(number) ? `${slug}-${number}` : slug;
}

export function sessionIdOf(
  run: Run,
  { transcript: { title, date }, input }: Pick<Arrival, 'transcript' | 'input'>,
): string {
  const { timezone } = run;
  const shown = date
    ? inTimeZone(date, timezone)
    : inTimeZone(new Date(input.modified).toISOString(), timezone).slice(0, 10);
  return `${shown.slice(0, 10)}-${shown.slice(11, 16).replace(':', '-') || '00-00'}-${slugOfTitle(title, run)}`;
}

const isReadFrom = ({ written }: MeetingState, { source }: Transcript): boolean =>
  written?.sourceSha256 === source.sha256;

async function compare({ store }: Run, state: MeetingState, arrival: Arrival): Promise<Relative> {
  const { identity, origin, transcript, hasNews } = arrival;
  if (state.identity === identity) return { state, text: 'same' };
  const record = await peekRecord(store, state.sessionId);
  const pieces = arrival.pieces ?? [arrival];
  const hasFewer = pieces.length < (record?.sources?.length ?? 1);
  const isKnown = pieces.every((piece) => state.pieces?.includes(piece.identity));
  const isSubset =
    hasFewer &&
    sourcesOf(transcript).sources.every(({ sha256 }) => record?.sources?.some((one) => one.sha256 === sha256));
  if (!hasNews && (isSubset || (isKnown && (hasFewer || state.origin !== origin)))) return { state, text: 'part' };
  const isAkin = record ? isRevision(record, transcript) : !state.trace || fitsTrace(transcript, state.trace);
  return { state, text: !isAkin ? 'other' : state.formerIdentities.includes(identity) ? 'former' : 'revision' };
}

const fits = ({ identity, transcript }: Arrival, tombstone: Tombstone | null): boolean =>
  !!tombstone && (tombstone.identity === identity || fitsTrace(transcript, tombstone));

/** Of a removed meeting that it is a copy, another export or a fragment of: one with its id or, for a fragment, its opening. */
async function tombstoneOfKin(run: Run, arrival: Arrival): Promise<Tombstone | undefined> {
  const { transcript, known } = arrival;
  const sessionId = known?.sessionId ?? sessionIdOf(run, arrival);
  // A fragment comes last in its batch, so its whole may have been written and removed since the batch's listing.
  const tombstones = transcript.cutShort
    ? await pMap([sessionId, openingOf(transcript)], (name) => readTombstoneNow(run.store, digest(name)))
    : [await readTombstone(run.archive, run.id, digest(sessionId))];
  const tombstone = tombstones.find((one) => fits(arrival, one));
  if (!tombstone) return undefined;
  const restored = await readState(run.store, sessionId);
  return !restored || restored.isRemoved ? tombstone : undefined;
}

/** The meeting that a fragment may be of: a whole one of its day that has its speech, or else its namesake. */
async function wholeOf(run: Run, arrival: Arrival): Promise<string> {
  const namesake = sessionIdOf(run, arrival);
  const ofDay = await listKeys(run.store, KEYS.states + dayOfSession(namesake));
  const states = await pMap(ofDay, (key) => readState(run.store, sessionOfKey(key)), { concurrency: 16 });
  const whole = states.find((state) => state?.trace && !state.cutAt && fitsTrace(arrival.transcript, state.trace));
  return whole?.sessionId ?? namesake;
}

/**
 * Gathers all that `decide` looks at, and changes nothing. A `glance` takes the conversation's own id to be free, which
 * claiming it puts to the test.
 */
export async function observe(run: Run, arrival: Arrival, glance: boolean): Promise<Seen & { pointer?: TextPointer }> {
  const { store, options } = run;
  const { identity, origin, transcript, known, input, past } = arrival;
  async function meetingAt(
    sessionId: string | null | undefined,
    isWanted = (_: MeetingState): unknown => true,
  ): Promise<Relative | undefined> {
    const state = sessionId ? await readState(store, sessionId) : null;
    return state && !state.isRemoved && isWanted(state) ? compare(run, state, arrival) : undefined;
  }

  // Without a ledger, a run that died or is still at work may have claimed the id from this place.
  let here = await (known || glance
    ? meetingAt(known?.sessionId)
    : meetingAt(sessionIdOf(run, arrival), (state) => state.origin === origin));
  if (here?.text === 'same' && here.state.written) return { here };
  // The meeting's own bytes, read by a newer reader or with other options, may give any text and date.
  const isReread =
    !!here &&
    here.text !== 'part' &&
    known?.identity !== identity &&
    (arrival.hasSameBytes || !!past) &&
    isReadFrom(here.state, transcript);
  if (here && isReread) here = { ...here, text: 'revision' };

  const pointer = await readTextPointer(store, identity);
  // An id that starts with a guessed day would file the meeting under that day for good. The old id leads to the new.
  const { listing, options: was } = (isReread && here?.state.written) || {};
  const isRedated = options.refresh && past && transcript.date && listing?.date === null;
  if (isRedated && was?.engine === 'offline' && !was.speakers)
    return { pointer, holder: await meetingAt(pointer.sessionId) };
  const [named, holder, fragment, whole, tombstone] = await Promise.all([
    meetingAt(input.replaces),
    meetingAt(pointer.sessionId),
    // A fragment that is not yet written has no pointer, but may have the id.
    readCutPointer(store, openingOf(transcript)).then((sessionId) =>
      meetingAt(
        sessionId ?? (glance ? null : sessionIdOf(run, arrival)),
        ({ cutAt = Infinity }) => cutAt < transcript.text.length,
      ),
    ),
    transcript.cutShort ? wholeOf(run, arrival).then(meetingAt) : undefined,
    here && here.text !== 'other'
      ? null
      : known?.sessionId === null
        ? known
        : readTombstone(run.archive, run.id, origin),
  ]);
  if (input.replaces && !named) throw noSuchMeeting(input.replaces);
  const isTalkRestored = !!past?.meetings.length && !past.wasRemoved;
  const kin = here || holder || (whole && whole.text !== 'other') ? undefined : await tombstoneOfKin(run, arrival);
  const isRemovedElsewhere =
    (pointer.sessionId === null && !isTalkRestored) || (past?.wasRemoved && !past.meetings.length) || kin;
  return {
    ...{ named, here, holder, fragment, whole, pointer },
    pieces: past?.meetings[0] && (await compare(run, past.meetings[0], arrival)),
    isLeftBehind: (known?.identity === identity || arrival.hasSameBytes) && !isReread && here?.state.origin !== origin,
    removed: fits(arrival, tombstone) ? 'here' : isRemovedElsewhere ? 'elsewhere' : undefined,
    isUpload: input.kind === 'upload' && arrival.readAt >= (pointer.removedAt ?? kin?.removedAt ?? 0),
    mayRestore: options.restore,
  };
}

import { inTimeZone, recordSchema, slugOf, type Transcript } from '@gistree/core';
import { holdsSketch, sharesSpeech } from '@gistree/readers';
import { readJson, readReplaceable, unlessDamaged } from '../archive/json.ts';
import { KEYS } from '../archive/keys.ts';
import type { KnownMeeting } from '../archive/ledger.ts';
import { noSuchMeeting } from '../archive/meetings.ts';
import { type MeetingState, pointerSchema, readState } from '../archive/state.ts';
import type { Context } from '../batch/batch.ts';
import type { Input } from '../batch/plan.ts';

export interface Candidate {
  input: Input;
  origin: string;
  transcript: Transcript;
  identity: string;
  /** What the ledger says was at this place before. */
  known: KnownMeeting | undefined;
}

function sessionIdOf({ title, date }: Transcript, modified: number, timezone: string): string {
  const shown = date ? inTimeZone(date, timezone) : inTimeZone(new Date(modified).toISOString(), timezone).slice(0, 10);
  return `${shown.slice(0, 10)}-${shown.slice(11, 16).replace(':', '-') || '00-00'}-${slugOf(title, 'meeting')}`;
}

async function isEditOf({ store }: Context, state: MeetingState, { transcript }: Candidate): Promise<boolean> {
  const record = await unlessDamaged(readJson(store, KEYS.record(state.sessionId), recordSchema), null);
  return !record || sharesSpeech(record.utterances, transcript.utterances);
}

/** Takes the meeting's own id or, if another meeting has it, that id with ever more of its hash. */
async function claimSession(context: Context, candidate: Candidate): Promise<MeetingState> {
  const { identity, origin, transcript, input } = candidate;
  const plain = sessionIdOf(transcript, input.modified, context.timezone);
  for (let length = 0; ; ) {
    const sessionId = length ? `${plain}-${identity.slice(0, length).padEnd(length, '0')}` : plain;
    const state = { sessionId, identity, formerIdentities: [], origin };
    if (await context.store.putIf(KEYS.state(sessionId), JSON.stringify(state), null)) return state;
    const holder = await readState(context.store, sessionId);
    if (!holder) continue;
    if (holder.identity === identity) return holder;
    // A run that died before it wrote the ledger left this behind.
    if (holder.origin === origin && !candidate.known && (await isEditOf(context, holder, candidate))) return holder;
    length += 6;
  }
}

/**
 * Finds the meeting that a conversation is, or is an edit of, or else claims a new one. Null means that it was removed.
 * Any number of workers may do this at once, and one text still ends as one meeting.
 */
export async function identify(context: Context, candidate: Candidate): Promise<MeetingState | null> {
  const { store, options } = context;
  const { identity, known, input } = candidate;
  const isRemoved =
    known?.sessionId === null &&
    (known.identity === identity || holdsSketch(candidate.transcript.utterances, known.sketch ?? []));
  if (isRemoved && !options.restore) return null;
  const before = known?.sessionId ? await readState(store, known.sessionId) : null;
  if (before && (known?.identity === identity || before.identity === identity)) return before;

  let edited = before && (await isEditOf(context, before, candidate)) ? before : null;
  if (input.replaces) {
    edited = await readState(store, input.replaces);
    if (!edited) throw noSuchMeeting(input.replaces);
  }

  for (let claimed: MeetingState | null = null; ; ) {
    const pointer = await readReplaceable(store, KEYS.identity(identity), pointerSchema);
    const sessionId = pointer?.value?.sessionId;
    // An upload is someone asking for it; a nightly scan is not.
    if (sessionId === null && input.kind === 'file' && !options.restore) return null;
    const holder = sessionId ? await readState(store, sessionId) : null;
    if (holder?.identity === identity) {
      if (claimed && !claimed.written && claimed.sessionId !== holder.sessionId) {
        await store.delete([KEYS.state(claimed.sessionId)]);
      }
      return holder;
    }
    claimed ??= edited ?? (await claimSession(context, candidate));
    const body = JSON.stringify({ sessionId: claimed.sessionId });
    if (await store.putIf(KEYS.identity(identity), body, pointer?.version ?? null)) return claimed;
  }
}

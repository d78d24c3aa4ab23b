// A meeting of several files, each of which may have been a meeting of its own.
import type { Store } from '@gistree/core';
import { fitsTrace, isRevision } from '@gistree/readers';
import pMap from 'p-map';
import type { KnownMeeting } from '../archive/ledger.ts';
import { readTextPointer } from '../archive/pointers.ts';
import { eraseMeeting, peekRecord } from '../archive/records.ts';
import { type MeetingState, readState } from '../archive/state.ts';
import type { Run } from '../run/run.ts';
import { listKeys, readAll, writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { handOverMarks } from '../told/marks.ts';
import { rescueEdits } from './rescue.ts';
import type { Piece } from './task.ts';

/** A piece that is at hand, with what the ledger says was at its place. */
export interface KnownPiece extends Piece {
  place: string;
  known: KnownMeeting | undefined;
}

/** What is left to do once a meeting of several files is written. */
export interface Gathering {
  pieces: string[];
  /** The other meetings that were made of its files. */
  absorbed: string[];
}

export interface Past {
  meetings: MeetingState[];
  /** Its talk, in one file or another, was removed. */
  wasRemoved: boolean;
}

export const holdsTalk = ({ role }: Piece): boolean => role === 'transcript' || role === 'copy';

/** Only a meeting whose own transcript the file was counts: two meetings can have the same agenda, or the same short chat. */
async function meetingOf(store: Store, sessionId: string, piece: KnownPiece): Promise<MeetingState[]> {
  const state = await readState(store, sessionId);
  const record = state && !state.isRemoved ? await peekRecord(store, sessionId) : null;
  if (!state || !record) return [];
  const isComparable = (record.sources?.length ?? 1) === 1 || holdsTalk(piece);
  const isOwn =
    record.source.sha256 === piece.transcript.source.sha256 || (isComparable && isRevision(record, piece.transcript));
  return isOwn ? [state] : [];
}

export async function pastOf({ store }: Run, pieces: readonly KnownPiece[]): Promise<Past> {
  const pasts = await pMap(
    [...pieces.filter(holdsTalk), ...pieces.filter((piece) => !holdsTalk(piece))],
    async (piece) => {
      const { sessionId } = await readTextPointer(store, piece.identity);
      const sessionIds = [...new Set([piece.known?.sessionId, sessionId])].filter((id) => typeof id === 'string');
      const meetings = (await pMap(sessionIds, (id) => meetingOf(store, id, piece))).flat();
      return { meetings, wasRemoved: holdsTalk(piece) && (sessionId === null || wasRemoved(piece)) };
    },
  );
  const meetings = new Map(pasts.flatMap((past) => past.meetings.map((state) => [state.sessionId, state] as const)));
  return { meetings: [...meetings.values()], wasRemoved: pasts.some((past) => past.wasRemoved) };
}

export const wasRemoved = ({ known, identity, transcript }: KnownPiece): boolean =>
  known?.sessionId === null && (known.identity === identity || fitsTrace(transcript, known));

/** Moves what a person or a model added to a meeting over to the one that takes it in, and leaves its id leading there. */
function absorb({ archive, store }: Run, sessionId: string, taker: string): Promise<void> {
  return archive.withLease(sessionId, async () => {
    const state = await readState(store, sessionId);
    if (!state || state.isRemoved) return;
    async function copy(from: string, to: string): Promise<void> {
      const object = await store.get(from);
      if (object) await store.put(to, object.bytes);
    }
    const found = await readAll(store, await listKeys(store, KEYS.packet(sessionId)));
    await rescueEdits(store, sessionId, found, state.written?.marks ?? [], `${KEYS.edited(taker)}${sessionId}/`);
    await copy(KEYS.record(sessionId), `${KEYS.replaced(taker)}${sessionId}.json`);
    for (const folderOf of [KEYS.edited, KEYS.replaced])
      for (const key of await listKeys(store, folderOf(sessionId)))
        await copy(key, key.replace(folderOf(sessionId), `${folderOf(taker)}${sessionId}/earlier/`));
    // An id that was free again may have led here, and two ids must never lead to each other.
    await store.delete([KEYS.merged(taker)]);
    await handOverMarks(store, sessionId, taker);
    await writeJson(store, KEYS.merged(sessionId), { sessionId: taker });
    await eraseMeeting(store, sessionId);
    await store.delete([KEYS.state(sessionId)]);
  });
}

/** Keeps out the texts that came to a meeting after its removal, wherever they turn up, unless another meeting has them. */
export async function bar({ store }: Run, identities: string[]): Promise<void> {
  await pMap(identities, (identity) => store.putIf(KEYS.identity(identity), JSON.stringify({ sessionId: null }), null));
}

/**
 * Leads each of a meeting's files to it, so that one that turns up alone is known. Gives the meetings that it took in.
 * It can be done again.
 */
export async function gather(run: Run, sessionId: string, { pieces, absorbed: known }: Gathering): Promise<string[]> {
  const { store } = run;
  const absorbed = new Set(known);
  async function lead(identity: string): Promise<void> {
    const { sessionId: holder, version } = await readTextPointer(store, identity);
    if (holder === sessionId) return;
    // A copy of the file may have become a meeting while this one was being written.
    const isTaken = !holder || absorbed.has(holder) || (await readState(store, holder))?.identity === identity;
    if (!isTaken) return;
    if (holder) absorbed.add(holder);
    if (!(await store.putIf(KEYS.identity(identity), JSON.stringify({ sessionId }), version))) await lead(identity);
  }
  await pMap(pieces, lead);
  for (const old of absorbed) await absorb(run, old, sessionId);
  return [...absorbed];
}

// A meeting outlives its files, so those that are at hand are completed with the archive's copies of the others.
import { at, type Store } from '@gistree/core';
import { isRevision } from '@gistree/readers';
import { z } from 'zod';
import { type MeetingState, readState } from '../archive/state.ts';
import { readJson, unlessDamaged } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { holdsTalk, type KnownPiece } from './pieces.ts';
import { type Piece, pieceSchema } from './task.ts';

export const keptPiecesSchema = z.array(pieceSchema);

export const readKeptPieces = async (store: Store, sessionId: string): Promise<Piece[] | undefined> =>
  (await unlessDamaged(readJson(store, KEYS.pieces(sessionId), keptPiecesSchema), null)) ?? undefined;

/** As a meeting keeps them. A copy adds only its name, so its speech is left out. */
export const keptFormOf = (pieces: readonly Piece[]): Piece[] =>
  pieces.map(({ role, origin, identity, transcript }) => ({
    ...{ role, origin, identity },
    transcript: role === 'copy' ? { ...transcript, utterances: [], offsets: [], text: '' } : transcript,
  }));

const isVersionOf = (kept: Piece, { transcript }: Piece): boolean =>
  kept.role !== 'copy' && isRevision(kept.transcript, transcript);

type AtHand = Omit<KnownPiece, 'place'>;

const isInPlaceOf = (old: Piece, { origin, known }: AtHand): boolean =>
  origin === old.origin || known?.identity === old.identity;

const has = (pieces: Piece[], { identity }: Piece): boolean => pieces.some((piece) => piece.identity === identity);

/** All the pieces of a meeting, with the newest text of each. */
export interface Completion {
  pieces: Piece[];
  /** One of them is new to the meeting. */
  hasNews: boolean;
}

/** Nothing if the pieces at hand are another meeting's, or are a mere part of this one, from another place. */
function complete(atHand: AtHand[], kept: Piece[], state: MeetingState): Completion | undefined {
  const main = at(atHand, 0);
  // Another meeting's talk may hold all of an agenda, so likeness to a chat or notes counts only in their place.
  const was =
    kept.find((old) => isInPlaceOf(old, main) && isVersionOf(old, main)) ??
    kept.find((old) => old.identity === main.identity || (holdsTalk(old) && isVersionOf(old, main)));
  if (!was) return undefined;
  const isOutdated = (piece: Piece): boolean =>
    !has(kept, piece) &&
    !!state.pieces?.includes(piece.identity) &&
    kept.every(({ origin }) => origin !== piece.origin) &&
    kept.some((old) => isVersionOf(old, piece));
  // Without their transcript, a chat or notes pass for one.
  const given = holdsTalk(was) ? atHand : atHand.with(0, { ...main, role: was.role });
  const current = given.filter((piece) => !isOutdated(piece));
  const news = current.filter((piece) => !has(kept, piece));
  const talk = current.find(({ role }) => role === 'transcript');
  const leads = !!talk && (news.includes(talk) || has(current, at(kept, 0)));

  // Another chat is added however alike it is, since a message that both have counts once.
  const replaces = (piece: AtHand, old: Piece): boolean =>
    isInPlaceOf(old, piece) || (piece.role === 'notes' && old.role === 'notes' && isVersionOf(old, piece));
  const absent = kept.filter((old) => !has(current, old) && !news.some((piece) => replaces(piece, old)));
  if (news.length) {
    const first = leads ? current : [...kept.filter(holdsTalk), ...current.filter((piece) => !holdsTalk(piece))];
    return { pieces: [...first, ...absent.filter((old) => !holdsTalk(old))], hasNews: true };
  }
  if (!absent.length || (!leads && state.origin !== main.origin)) return undefined;
  const asNow = (old: Piece): Piece =>
    current.find(({ identity, role }) => identity === old.identity && role === old.role) ?? old;
  return { pieces: kept.map(asNow), hasNews: false };
}

/** Completes the pieces that are at hand, from the first of these meetings that they are of. */
export async function completePieces(
  store: Store,
  sessionIds: string[],
  atHand: AtHand[],
): Promise<Completion | undefined> {
  for (const sessionId of new Set(sessionIds)) {
    const kept = await readKeptPieces(store, sessionId);
    const state = kept && (await readState(store, sessionId));
    const completion = kept && state && complete(atHand, kept, state);
    if (completion) return completion;
  }
}

import type { Outcome } from '@gistree/core';
import { traceOf } from '@gistree/readers';
import type { KnownMeeting } from '../archive/ledger.ts';
import type { TextPointer } from '../archive/pointers.ts';
import { recoverTranscript } from '../archive/records.ts';
import { detailsOf, type MeetingState, readState } from '../archive/state.ts';
import { engineKeyOf, usesModel } from '../models/engines.ts';
import { FRAGMENT, PART, REMOVED, STRANDED } from '../run/outcomes.ts';
import type { Run } from '../run/run.ts';
import { readJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { decide, type Need, optionsFor, outcomeOfWritten, type Seen, type Wish } from './decide.ts';
import { readKeptPieces } from './kept-pieces.ts';
import { type Arrival, observe, sessionIdOf } from './observe.ts';
import { holdsTalk } from './pieces.ts';
import { restamp } from './publish.ts';
import { needNow } from './recall.ts';
import { analysisSchema, type Subject, type Task } from './task.ts';

export type Admission = { outcome: Outcome } | { task: Task };

type Taken = Admission & {
  meeting: Omit<KnownMeeting, 'key'>;
  /** The meeting, if it was cut short and has other files, which the conversation should take over. */
  fragment?: string | undefined;
};

async function taskFor(run: Run & Wish, state: MeetingState, subject: Subject, need: Need): Promise<Admission> {
  const { sessionId, written } = state;
  const { source, identity, origin, readAt, transcript, pieces } = subject;
  const options = optionsFor(run, written);
  const isPaid = usesModel(options);
  const kept = isPaid && need !== 'notes' && (await readJson(run.store, KEYS.keptAnalysis(sessionId), analysisSchema));
  const reusesAnalysis = !!kept && kept.identity === identity && kept.engineKey === engineKeyOf(options);
  if (isPaid && !reusesAnalysis && run.options.engine !== options.engine) {
    // Neither spend money unasked, nor replace a model's notes because a flag was forgotten.
    const reason = `a model wrote its notes, and they need redoing: give --engine ${options.engine}, or --engine offline to replace them`;
    return { outcome: { source, status: 'pending', sessionId, reason } };
  }
  const basedOn = need === 'index' ? null : (written?.at ?? null);
  return {
    task: { source, identity, origin, readAt, transcript, pieces, sessionId, options, reusesAnalysis, basedOn },
  };
}

/** Works from the archive's own copy of a meeting. */
export async function admitArchived(run: Run & Wish, state: MeetingState, source: string): Promise<Admission> {
  const need = await needNow(run, state);
  if (need === 'nothing') return { outcome: outcomeOfWritten(run, source, '', state) };
  const { identity, origin, readAt } = state;
  const transcript = await recoverTranscript(run.store, state);
  const pieces = state.pieces && (await readKeptPieces(run.store, state.sessionId));
  return taskFor(run, state, { source, identity, origin, readAt, transcript, pieces }, need);
}

/** The text is the meeting's. Only the file that it came from can change its title, its times or the note of its source. */
async function keep(run: Run, state: MeetingState, arrival: Arrival): Promise<Admission> {
  const { source, origin, transcript } = arrival;
  const home = state.origin === origin ? state.written : undefined;
  const need = await needNow(run, state);
  if (need !== 'nothing') return taskFor(run, state, arrival, need);
  if (home && home.details !== detailsOf(transcript)) return taskFor(run, state, arrival, 'files');
  if (home && home.sourceSha256 !== transcript.source.sha256) await restamp(run, state, transcript);
  return { outcome: outcomeOfWritten(run, source, origin, state) };
}

/**
 * Takes the meeting's own id or, if another meeting has it, that id with ever more of its hash.
 * Gives nothing if the id was taken since it was observed, from the same place or by what may be its whole or its fragment.
 */
async function claimSession(
  run: Run,
  arrival: Arrival,
  { here }: Seen,
  mayLookAgain: boolean,
): Promise<MeetingState | undefined> {
  const { identity, origin, readAt, transcript, known } = arrival;
  const [plain, trace] = [sessionIdOf(run, arrival), traceOf(transcript)];
  const cutAt = transcript.cutShort ? transcript.text.length : undefined;
  for (let length = 0; ; ) {
    const sessionId = length ? `${plain}-${identity.slice(0, length).padEnd(length, '0')}` : plain;
    const state = { sessionId, identity, formerIdentities: [], origin, readAt, trace, cutAt };
    if (await run.store.putIf(KEYS.state(sessionId), JSON.stringify(state), null)) return state;
    const holder = await readState(run.store, sessionId);
    if (holder?.identity === identity) return holder;
    if (!length && !known && !here && holder?.origin === origin && !holder.isRemoved) return undefined;
    if (!length && mayLookAgain && (cutAt || holder?.cutAt)) return undefined;
    if (holder) length += 6;
  }
}

/** Gives a text to a meeting, unless another worker has given it to one since `pointer` was read. */
const point = (
  { store }: Run,
  identity: string,
  { sessionId }: MeetingState,
  pointer?: TextPointer,
): Promise<unknown> => store.putIf(KEYS.identity(identity), JSON.stringify({ sessionId }), pointer?.version ?? null);

/**
 * Observes, decides and acts for one conversation. Any number of workers may do this at once: the one who loses the
 * text's pointer looks again, so one text still ends as one meeting.
 */
export async function intake(run: Run, arrival: Arrival): Promise<Taken> {
  const { identity, source, transcript } = arrival;
  let claimed: MeetingState | undefined;
  for (let look = 0; ; look++) {
    const glance = !look && !arrival.known && arrival.input.kind === 'file';
    const seen = await observe(run, arrival, glance);
    const verdict = decide(seen);
    if (glance && (verdict.action !== 'create' || seen.pointer?.sessionId !== undefined)) continue;
    const found = 'state' in verdict ? verdict.state : undefined;
    if (seen.here?.text === 'same') claimed ??= seen.here.state;
    if (claimed && !claimed.written && verdict.action !== 'create' && found?.sessionId !== claimed.sessionId)
      await run.store.delete([KEYS.state(claimed.sessionId)]);
    if (verdict.action === 'skip') {
      const meeting = { identity, sessionId: null, ...traceOf(transcript) };
      return { meeting, outcome: { source, status: 'skipped', reason: REMOVED } };
    }
    const state = found ?? (await claimSession(run, arrival, seen, look < 2));
    if (!state) continue;
    if (!found) claimed = state;
    const meeting = { identity, sessionId: state.sessionId };
    if (verdict.action === 'yield') {
      const yielded = { ...meeting, yieldsTo: state.identity };
      if (!state.written) return { meeting: yielded, outcome: { source, status: 'skipped', reason: FRAGMENT } };
      const hasMore = arrival.pieces?.some((piece) => !holdsTalk(piece) && !state.pieces?.includes(piece.identity));
      if (transcript.cutShort && !state.cutAt && hasMore)
        return { meeting: yielded, outcome: { source, status: 'skipped', reason: STRANDED } };
      // The file that a meeting is read from answers for it, even when the others have expired.
      const isMember = seen.holder?.text === 'part' && state.origin !== arrival.origin && !arrival.pieces;
      if (isMember)
        return { meeting: yielded, outcome: { source, status: 'skipped', reason: PART, partOf: state.sessionId } };
      return { meeting: yielded, ...(await admitArchived(run, state, source)) };
    }
    // A claim of our own, or of a run that died, counts only once the text points to it.
    const pointer = seen.pointer;
    if (pointer && pointer.sessionId !== state.sessionId && !(await point(run, identity, state, pointer))) continue;
    const isEdit = verdict.action === 'edit';
    const fragment = isEdit && state.cutAt && state.pieces ? state.sessionId : undefined;
    return {
      meeting,
      fragment,
      ...(await (isEdit ? taskFor(run, state, arrival, 'notes') : keep(run, state, arrival))),
    };
  }
}

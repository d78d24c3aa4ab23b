import { type Outcome, recordSchema, type Transcript } from '@gistree/core';
import { readJson, writeJson } from '../archive/json.ts';
import { KEYS } from '../archive/keys.ts';
import { withLease } from '../archive/lease.ts';
import { formatRecord, recoverTranscript } from '../archive/meetings.ts';
import { detailsOf, type MeetingState, readState } from '../archive/state.ts';
import type { Context } from '../batch/batch.ts';
import { engineKeyOf, usesModel } from '../engines/index.ts';
import { type Need, needOf, optionsFor, outcomeOfWritten } from './decide.ts';
import type { Candidate } from './identify.ts';
import { analysisSchema, type Task } from './task.ts';

export type Admission = { outcome: Outcome } | { task: Task };

type Subject = Pick<Task, 'source' | 'identity' | 'origin' | 'transcript'>;

async function taskFor(
  context: Context,
  state: MeetingState,
  subject: Subject,
  need: Exclude<Need, 'nothing'>,
  keepsOptions = false,
): Promise<Admission> {
  const { sessionId, written } = state;
  const options = optionsFor(context, written, keepsOptions);
  const isPaid = usesModel(options);
  const kept =
    isPaid && need !== 'notes' && (await readJson(context.store, KEYS.keptAnalysis(sessionId), analysisSchema));
  const reusesAnalysis = !!kept && kept.identity === subject.identity && kept.engineKey === engineKeyOf(options);
  if (isPaid && !reusesAnalysis && context.options.engine !== options.engine) {
    // Neither spend money unasked, nor replace a model's notes because a flag was forgotten.
    const reason = `a model wrote its notes, and they need redoing: give --engine ${options.engine}, or --engine offline to replace them`;
    return { outcome: { source: subject.source, status: 'pending', sessionId, reason } };
  }
  return {
    task: { ...subject, sessionId, options, reusesAnalysis, basedOn: need === 'index' ? null : (written?.at ?? null) },
  };
}

/** Works from the archive's own copy of a meeting. */
export async function admitArchived(
  context: Context,
  state: MeetingState,
  source: string,
  keepsOptions = false,
): Promise<Admission> {
  const need = await needOf(context, state, keepsOptions);
  if (need === 'nothing') return { outcome: outcomeOfWritten(context, source, '', state) };
  const transcript = await recoverTranscript(context.store, state);
  return taskFor(
    context,
    state,
    { source, identity: state.identity, origin: state.origin, transcript },
    need,
    keepsOptions,
  );
}

/** The file around a conversation changed, and the conversation did not: only the record's note of its source is stale. */
function restamp({ store, settings }: Context, sessionId: string, { source }: Transcript): Promise<void> {
  return withLease(store, sessionId, settings.leaseMilliseconds, async () => {
    const [state, record] = [
      await readState(store, sessionId),
      await readJson(store, KEYS.record(sessionId), recordSchema),
    ];
    if (!state?.written || !record) return;
    await store.put(KEYS.record(sessionId), formatRecord(recordSchema.parse({ ...record, source })));
    await writeJson(store, KEYS.state(sessionId), {
      ...state,
      written: { ...state.written, sourceSha256: source.sha256 },
    });
  });
}

/** Decides what a conversation that was just read needs, given the meeting that it turned out to be. */
export async function admit(
  context: Context,
  candidate: Candidate,
  state: MeetingState,
  source: string,
): Promise<Admission> {
  const { identity, origin, transcript, known } = candidate;
  const subject = { source, identity, origin, transcript };
  if (state.identity !== identity) {
    // An untouched copy must not undo an edit that was made to another copy.
    const isStaleCopy =
      state.written && known?.identity === identity && known.sessionId === state.sessionId && state.origin !== origin;
    return isStaleCopy ? admitArchived(context, state, source) : taskFor(context, state, subject, 'notes');
  }
  const { written } = state;
  const isHome = state.origin === origin;
  let need = await needOf(context, state);
  if (need === 'nothing' && isHome && written?.details !== detailsOf(transcript)) need = 'files';
  if (need !== 'nothing') return taskFor(context, state, subject, need);
  if (isHome && written?.sourceSha256 !== transcript.source.sha256) await restamp(context, state.sessionId, transcript);
  return { outcome: outcomeOfWritten(context, source, origin, state) };
}

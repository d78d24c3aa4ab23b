import type { Outcome, Store, StoredObject, Transcript } from '@gistree/core';
import { openingOf } from '@gistree/readers';
import pMap from 'p-map';
import { readTextPointer } from '../archive/pointers.ts';
import { eraseMeeting, formatRecord, peekRecord, sideKeysOf, sourcesOf } from '../archive/records.ts';
import { type MeetingState, markAt, parseState, readState, type Written } from '../archive/state.ts';
import { usesModel } from '../models/engines.ts';
import { REMOVED } from '../run/outcomes.ts';
import type { Run } from '../run/run.ts';
import { listKeys, readAll, writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import type { Lease } from '../store/lease.ts';
import { optionsKeyOf, outcomeOfWritten } from './decide.ts';
import { type Edition, editionOf } from './edition.ts';
import { rescueEdits, rescueText } from './rescue.ts';
import type { Analysis, Task } from './task.ts';

/** A meeting's objects by key, as its lease's holder found them. */
type Found = Map<string, StoredObject>;

/**
 * The index is the commit: it is deleted first and written last, so a packet that has one is whole, wherever this is
 * interrupted. Each put is conditional on what was found, so the store refuses it if it comes after a successor's.
 */
async function commit(store: Store, lease: Lease, state: MeetingState, edition: Edition, found: Found): Promise<void> {
  const { sessionId } = state;
  const [indexKey, stateKey] = [KEYS.packetIndex(sessionId), KEYS.state(sessionId)];
  const put = (key: string, text: string): Promise<void> => lease.put(key, text, found.get(key)?.version ?? null);
  await lease.confirm();
  if (found.has(indexKey)) await store.delete([indexKey]);
  await put(stateKey, JSON.stringify(state));
  await store.delete(
    [...found.keys()].filter((key) => !edition.files.has(key) && key !== indexKey && key !== stateKey),
  );
  // Every put has ended, well or badly, before the lease is given back.
  const puts = await pMap(edition.files, ([key, text]) => Promise.allSettled([put(key, text)]), { concurrency: 8 });
  for (const [result] of puts) if (result.status === 'rejected') throw result.reason;
  await lease.put(indexKey, edition.index, null);
  // A put that expects nothing also gets through after a removal, or before a successor's index.
  await lease.confirm();
}

/** A late put gets through only where the successor left what was found, so putting that back undoes it exactly. */
async function undoLatePuts(store: Store, state: MeetingState, edition: Edition, then: Found): Promise<void> {
  const { sessionId, written } = state;
  const indexKey = KEYS.packetIndex(sessionId);
  const ours = new Map(edition.files).set(indexKey, edition.index);
  for (const [key, { bytes }] of await readAll(store, [...ours.keys()])) {
    if (bytes.toString() !== ours.get(key) || written?.marks.includes(markAt(sessionId, key, bytes))) continue;
    const replaced = key !== indexKey && then.get(key);
    await (replaced ? store.put(key, replaced.bytes) : store.delete([key]));
  }
}

/** Some stores take a conditional put where the object is gone, so a late put can bring a removed meeting's state back. */
async function undoLateState(store: Store, { sessionId }: Task, { written }: Edition, then: Found): Promise<void> {
  const replaced = then.get(KEYS.state(sessionId));
  if (!replaced || (await readState(store, sessionId))?.written?.at !== written.at) return;
  const { sessionId: holder } = await readTextPointer(store, parseState(sessionId, replaced).identity);
  if (holder === null) await store.delete([KEYS.state(sessionId)]);
}

/** The text that was read later wins, but of two files that race, the whole one does. */
function isOvertaken({ origin, readAt, transcript: { cutShort = false }, basedOn }: Task, held: MeetingState): boolean {
  const isRace = held.origin !== origin && (cutShort ? !held.cutAt && !basedOn : !!held.cutAt);
  return isRace ? cutShort : held.readAt > readAt;
}

export function stateAfter(before: MeetingState, task: Task, written: Written): MeetingState {
  const { sessionId, identity, origin, readAt, transcript } = task;
  const pieces = [...new Set([...(before.pieces ?? []), ...(task.pieces ?? []).map((piece) => piece.identity)])];
  return {
    ...{ sessionId, identity, origin, readAt: Math.max(readAt, before.readAt), trace: before.trace },
    formerIdentities: [...new Set([...before.formerIdentities, before.identity])].filter((old) => old !== identity),
    ...(pieces.length && { pieces }),
    ...(transcript.cutShort && { cutAt: transcript.text.length }),
    written,
  };
}

/** Writes a meeting's files as the holder of its lease, unless a removal, a newer text or the same work came first. */
export async function publish(run: Run, task: Task, analysis: Analysis): Promise<Outcome> {
  const { store } = run;
  const { sessionId, source, identity, origin, transcript } = task;
  const edition = editionOf(run, task, analysis);
  const warnings = [...edition.warnings];
  /** What a try had found before it lost the lease. */
  let interrupted: Found | undefined;

  async function write(lease: Lease): Promise<Outcome> {
    if (interrupted) await undoLateState(store, task, edition, interrupted);
    const stored = await store.get(KEYS.state(sessionId));
    const before = stored && parseState(sessionId, stored);
    if (!before || before.isRemoved) {
      // With it go a model's answers that came after the removal.
      await eraseMeeting(store, sessionId);
      return { source, status: 'skipped', reason: REMOVED };
    }
    if (interrupted) await undoLatePuts(store, before, edition, interrupted);
    const { written } = before;
    const isSameText = before.identity === identity;
    if (!isSameText && isOvertaken(task, before)) {
      return { source, status: 'unchanged', sessionId, reason: 'a newer text of it came in meanwhile' };
    }
    const packetKeys = await listKeys(store, KEYS.packet(sessionId));
    const isSameWork = isSameText && written && optionsKeyOf(written.options) === optionsKeyOf(task.options);
    if (isSameWork && written.at !== task.basedOn && packetKeys.includes(KEYS.packetIndex(sessionId)))
      return outcomeOfWritten(run, source, origin, before);

    const found = await readAll(store, [...packetKeys, ...(written ? sideKeysOf(sessionId) : [])]);
    const ours = [...edition.written.marks, ...(written?.marks ?? [])];
    if (!isSameText) warnings.push(...(await rescueText(store, before, transcript)));
    warnings.push(...(await rescueEdits(store, sessionId, found, ours)));
    // Until they are all replaced, the files that were ours must still be known as ours.
    const marks = [...found]
      .map(([key, { bytes }]) => markAt(sessionId, key, bytes))
      .filter((mark) => ours.includes(mark));
    const state = stateAfter(before, task, {
      ...edition.written,
      marks: [...new Set([...edition.written.marks, ...marks])],
    });
    if (transcript.cutShort) await writeJson(store, KEYS.cutShort(openingOf(transcript)), { sessionId });
    else if (before.cutAt) await store.delete([KEYS.cutShort(openingOf(transcript))]);
    if (usesModel(task.options)) await store.put(KEYS.unjudged(sessionId), '');
    interrupted = found.set(KEYS.state(sessionId), stored);
    await commit(store, lease, state, edition, found);
    return {
      ...outcomeOfWritten(run, source, origin, state),
      ...(warnings.length && { warnings: [...new Set(warnings)] }),
    };
  }

  return run.archive.withLeaseKept(sessionId, write);
}

/** The file around a conversation changed, and the conversation did not: only the record's note of its source is stale. */
export function restamp(
  { archive, store }: Run,
  { sessionId, identity }: MeetingState,
  transcript: Transcript,
): Promise<void> {
  return archive.withLease(sessionId, async (lease) => {
    const [stateKey, recordKey] = [KEYS.state(sessionId), KEYS.record(sessionId)];
    const found = await readAll(store, [stateKey, recordKey]);
    const [state, record] = await Promise.all([readState(store, sessionId), peekRecord(store, sessionId)]);
    if (!state?.written || state.identity !== identity || !record) return;
    const next = { ...state, written: { ...state.written, sourceSha256: transcript.source.sha256 } };
    await lease.put(
      recordKey,
      formatRecord({ ...record, ...sourcesOf(transcript) }),
      found.get(recordKey)?.version ?? null,
    );
    await lease.put(stateKey, JSON.stringify(next), found.get(stateKey)?.version ?? null);
  });
}

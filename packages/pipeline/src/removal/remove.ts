import { dayOfSession, digest, type ListedObject, type Store } from '@gistree/core';
import { openingOf, traceOf } from '@gistree/readers';
import pMap, { pMapIterable } from 'p-map';
import { updateCatalogue } from '../archive/catalogue.ts';
import { ledgerSchema } from '../archive/ledger.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { readTextPointer, type Tombstone } from '../archive/pointers.ts';
import { eraseMeeting, peekRecord, requireKnown } from '../archive/records.ts';
import { type SummaryEntry, siftShards } from '../archive/shards.ts';
import { readState } from '../archive/state.ts';
import { forgetInJobs } from '../jobs/forget.ts';
import { finderOf } from '../knowledge/finder.ts';
import { REMOVED } from '../run/outcomes.ts';
import { Census, markOf } from '../store/census.ts';
import { deleteAll, listKeys, readJson, unlessDamaged, writeJson } from '../store/json.ts';
import { KEYS, periodOf, sessionOfKey } from '../store/keys.ts';
import { forgetInAliases } from '../told/aliases.ts';

type Trace = Omit<Tombstone, 'identity' | 'removedAt'>;

/** Some meetings by their ids, or every one before a day. */
export type Selection = readonly string[] | { before: string };

async function select(store: Store, selection: Selection): Promise<string[]> {
  if ('before' in selection)
    return (await listKeys(store, KEYS.states)).map(sessionOfKey).filter((id) => dayOfSession(id) < selection.before);
  for (const sessionId of selection) await requireKnown(store, sessionId);
  return [...new Set(selection)];
}

/** Bars a meeting's texts, its place and its id, and deletes its files. Gives the trace by which an edit of it is known. */
function removeOne(archive: OpenArchive, sessionId: string): Promise<Trace> {
  const { store } = archive;
  return archive.withLease(sessionId, async () => {
    const [state, record] = await Promise.all([readState(store, sessionId), peekRecord(store, sessionId)]);
    if (!state) return {};
    const { identity, origin, formerIdentities, pieces = [] } = state;
    const trace = record ? traceOf(record) : state.trace;
    const removedAt = Date.now();
    for (const name of [origin, digest(sessionId), record ? digest(openingOf(record)) : ''].filter(Boolean))
      await writeJson(store, KEYS.tombstone(name), { identity, removedAt, ...trace });
    for (const text of [identity, ...formerIdentities, ...pieces].filter(Boolean)) {
      // A former text may have become a meeting of its own.
      const { sessionId: holder = sessionId } = await readTextPointer(store, text);
      if (holder === sessionId) await writeJson(store, KEYS.identity(text), { sessionId: null, removedAt });
    }
    if (record?.cutShort) await store.delete([KEYS.cutShort(openingOf(record))]);
    await writeJson(store, KEYS.state(sessionId), { ...state, written: undefined, trace, isRemoved: true });
    await eraseMeeting(store, sessionId);
    await store.delete([KEYS.marks(sessionId)]);
    return trace ?? {};
  });
}

/** Leaves each source's path and some hashes, which is how the next scan knows to pass it by. */
async function forgetInLedgers(store: Store, traces: ReadonlyMap<string | null, Trace>): Promise<void> {
  async function forget(key: string): Promise<void> {
    const ledger = await unlessDamaged(readJson(store, key, ledgerSchema), null);
    const removed = ledger?.meetings.filter(({ sessionId }) => traces.has(sessionId)) ?? [];
    for (const meeting of removed) Object.assign(meeting, traces.get(meeting.sessionId), { sessionId: null });
    const parts = ledger?.parts.filter(({ partOf }) => partOf && traces.has(partOf)) ?? [];
    for (const part of parts) Object.assign(part, { partOf: undefined, skipped: REMOVED });
    if (removed.length || parts.length) await writeJson(store, key, ledger);
  }
  const isOut = ({ ledger, states = [] }: SummaryEntry): boolean =>
    [...(ledger?.value.meetings ?? []), ...states.map(({ value }) => value)].some(({ sessionId }) =>
      traces.has(sessionId),
    ) || !!ledger?.value.parts.some(({ partOf }) => partOf && traces.has(partOf));
  // Only a ledger that the summary cannot answer for is read.
  const cleared = new Census();
  for await (const { place, ledger } of siftShards(store, isOut))
    if (ledger) cleared.add(KEYS.ledger(place), ledger.mark);
  const look = async ({ key, stamp }: ListedObject): Promise<unknown> =>
    cleared.markAt(key) === markOf(stamp) || forget(key);
  for await (const _ of pMapIterable(store.list(KEYS.ledgers), look, { concurrency: 16 }));
}

/**
 * Deletes everything that the archive and this machine's search index have of some meetings, and gives their ids.
 * Their states go last, so a removal that is interrupted can be done again.
 */
export async function removeMeetings(archive: OpenArchive, selection: Selection, isDryRun: boolean): Promise<string[]> {
  const { store } = archive;
  const sessionIds = await select(store, selection);
  if (isDryRun || !sessionIds.length) return sessionIds;
  const traces = await pMap(sessionIds, async (id) => [id, await removeOne(archive, id)] as const, { concurrency: 4 });
  await forgetInLedgers(store, new Map(traces));
  await forgetInJobs(store, new Set(sessionIds));
  await forgetInAliases(store, new Set(sessionIds));
  // Any of these may quote a removed meeting.
  await deleteAll(store, KEYS.questionAnswers);
  await updateCatalogue(archive, [...new Set(sessionIds.map(periodOf))]);
  const { index } = archive.keep(finderOf);
  if (index.exists) await index.update([], sessionIds);
  await store.delete(sessionIds.map(KEYS.state));
  return sessionIds;
}

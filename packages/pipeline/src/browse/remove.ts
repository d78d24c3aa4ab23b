import { dayOfSession, recordSchema, type Store } from '@gistree/core';
import pMap from 'p-map';
import { periodOf, updateCatalogue } from '../archive/catalogue.ts';
import { deleteAll, listKeys, readJson, unlessDamaged, writeJson } from '../archive/json.ts';
import { KEYS, SESSION_ID, sessionOfKey } from '../archive/keys.ts';
import { withLease } from '../archive/lease.ts';
import { ledgerSchema } from '../archive/ledger.ts';
import { noSuchMeeting } from '../archive/meetings.ts';
import { readState } from '../archive/state.ts';
import type { Context } from '../batch/batch.ts';
import { forgetInJobs } from '../jobs/forget.ts';
import { finderOf } from './find.ts';

/** The session ids of the meetings before a day. */
export async function meetingsBefore(store: Store, day: string): Promise<string[]> {
  return (await listKeys(store, KEYS.states)).map(sessionOfKey).filter((sessionId) => dayOfSession(sessionId) < day);
}

export async function requireKnown(store: Store, sessionId: string): Promise<void> {
  if (!SESSION_ID.test(sessionId) || !(await store.has(KEYS.state(sessionId)))) throw noSuchMeeting(sessionId);
}

/** Leaves each source's path and some hashes, which is how the next scan knows to pass it by. */
async function forgetInLedgers(store: Store, sessionIds: ReadonlySet<string>): Promise<void> {
  const { sketchOf } = await import('@gistree/readers');
  async function forget(key: string): Promise<void> {
    const ledger = await unlessDamaged(readJson(store, key, ledgerSchema), null);
    const removed = ledger?.meetings.filter(({ sessionId }) => sessionId && sessionIds.has(sessionId)) ?? [];
    for (const meeting of removed) {
      const record = await unlessDamaged(readJson(store, KEYS.record(String(meeting.sessionId)), recordSchema), null);
      Object.assign(meeting, { sessionId: null, sketch: sketchOf(record?.utterances ?? []) });
    }
    if (removed.length) await writeJson(store, key, ledger);
  }
  await pMap(await listKeys(store, KEYS.ledgers), forget, { concurrency: 16 });
}

/**
 * Deletes everything that the archive and this machine's search index have of some meetings. Their states go last,
 * after the catalogue, so a removal that is interrupted can be done again.
 */
export async function removeMeetings(
  context: Pick<Context, 'store' | 'settings'>,
  sessionIds: string[],
): Promise<void> {
  const { store, settings } = context;
  const removed = new Set(sessionIds);
  if (!removed.size) return;
  await forgetInLedgers(store, removed);
  await forgetInJobs(store, removed);

  const removeOne = (sessionId: string): Promise<void> =>
    withLease(store, sessionId, settings.leaseMilliseconds, async () => {
      const state = await readState(store, sessionId);
      if (!state) return;
      for (const identity of [state.identity, ...state.formerIdentities].filter(Boolean)) {
        await writeJson(store, KEYS.identity(identity), { sessionId: null });
      }
      await writeJson(store, KEYS.state(sessionId), { ...state, written: undefined, isRemoved: true });
      await store.delete([KEYS.packetIndex(sessionId)]);
      await store.delete([KEYS.record, KEYS.tree, KEYS.hierarchy, KEYS.picture].map((keyOf) => keyOf(sessionId)));
      for (const prefixOf of [KEYS.packet, KEYS.edited, KEYS.answers]) await deleteAll(store, prefixOf(sessionId));
    });
  await pMap(removed, removeOne, { concurrency: 4 });
  await updateCatalogue(store, settings.leaseMilliseconds, [...new Set(sessionIds.map(periodOf))]);
  const { index } = await finderOf(context);
  if (index.exists) await index.update([], sessionIds);
  await store.delete(sessionIds.map(KEYS.state));
}

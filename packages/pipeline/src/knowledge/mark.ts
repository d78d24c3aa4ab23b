import { evidencePartOf, ITEM_KEY, keyStartOf } from '@gistree/across/item-keys';
import type { Standing } from '@gistree/across/marks';
import type { Mark, MarkedItem } from '@gistree/across/schema';
import { clip, GistreeError, type Store } from '@gistree/core';
import { settles } from '@gistree/search/tracking';
import type { OpenArchive } from '../archive/open-archive.ts';
import { readMergePointer } from '../archive/pointers.ts';
import { loadRecord } from '../archive/records.ts';
import { listKeys } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import { changeMarks, readMarks } from '../told/marks.ts';
import { placesAround } from './neighbours.ts';
import { filesOf } from './packet-files.ts';
import { HORIZON, standingsOf, trackerOf } from './tracker.ts';

type Change = Mark & { by: string; overrules?: string };

/** The meetings that a key may belong to. A meeting that was taken into another leads there. */
async function meetingsOf(store: Store, key: string, day: string): Promise<string[]> {
  const under = async (prefix: string): Promise<string[]> =>
    (await listKeys(store, prefix + day)).map(sessionOfKey).filter((id) => key.startsWith(keyStartOf(id)));
  const sessionIds = await under(KEYS.states);
  for (let sessionId of await under(KEYS.allMerged)) {
    for (const seen = new Set<string>(); !seen.has(sessionId) && !(await store.has(KEYS.state(sessionId))); ) {
      seen.add(sessionId);
      sessionId = (await readMergePointer(store, sessionId)) ?? sessionId;
    }
    sessionIds.push(sessionId);
  }
  return sessionIds;
}

const withKey = (all: Standing[], key: string): Standing | undefined =>
  all.find(({ item, marks }) => item.key === key || marks.some((mark) => mark.key === key)) ??
  all.find(({ item }) => evidencePartOf(item.key) === evidencePartOf(key));

/** To say that an item is open answers what later meetings have said of it so far, and nothing that arrives afterwards. */
async function answering(archive: OpenArchive, sessionId: string, key: string, change: Change): Promise<Change> {
  if (change.status !== 'open') return change;
  const places = await placesAround(archive, [sessionId], HORIZON);
  const onwards = places.filter(({ row }) => row.listing.sessionId >= sessionId).slice(0, HORIZON + 1);
  const item = (await archive.keep(trackerOf).follow(onwards)).find(
    (one) => one.sessionId === sessionId && evidencePartOf(one.key) === evidencePartOf(key),
  );
  const overrules = item?.followUps.find(settles)?.sessionId;
  return overrules ? { ...change, overrules } : change;
}

/** Under the meeting's lease, so that it waits for a rewrite, and never comes after a removal. */
function markIn(archive: OpenArchive, sessionId: string, key: string, said: Change): Promise<MarkedItem | undefined> {
  const { store } = archive;
  return archive.withLease(sessionId, async () => {
    const record = await loadRecord(store, sessionId);
    const files = await filesOf(store, record);
    if (!withKey(standingsOf(record, files, await readMarks(store, sessionId)), key)) return undefined;
    const change = { at: new Date().toISOString(), ...said };
    const stored = await changeMarks(store, sessionId, (marks) => {
      const standing = withKey(standingsOf(record, files, marks), key);
      if (!standing) return marks;
      const [old] = standing.marks;
      const mark = { key: standing.item.key, ...standing.memory, changes: [...(old?.changes ?? []), change] };
      return old ? marks.with(marks.indexOf(old), mark) : [...marks, mark];
    });
    return withKey(standingsOf(record, files, stored), key)?.item;
  });
}

export async function markItem(archive: OpenArchive, typed: string, change: Change): Promise<MarkedItem> {
  const key = typed.trim().toLowerCase();
  const day = ITEM_KEY.exec(key)?.slice(1).join('-');
  if (!day)
    throw new GistreeError(
      'usage',
      `"${clip(typed, 60)}" is not a key such as 20260511-3fa9-c41b7e; \`gistree actions\` gives them`,
    );
  if ([change.status, change.owner, change.due, change.note].every((value) => value === undefined))
    throw new GistreeError('usage', 'Give a status, an owner, a due date or a note');
  for (const sessionId of await meetingsOf(archive.store, key, day)) {
    const item = await markIn(archive, sessionId, key, await answering(archive, sessionId, key, change));
    if (item) return item;
  }
  throw new GistreeError('not_found', `No item has the key ${key}; \`gistree actions\` gives today's keys`);
}

// What people have said of a meeting's items. Nothing can make it again, so damage is an error and never a fresh start.

import { type StoredMark, storedMarkSchema } from '@gistree/across/marks';
import type { Store } from '@gistree/core';
import { z } from 'zod';
import { readJson, updateJson } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';

const marksSchema = z.array(storedMarkSchema);

export const readMarks = async (store: Store, sessionId: string): Promise<StoredMark[]> =>
  (await readJson(store, KEYS.marks(sessionId), marksSchema)) ?? [];

/** `change` runs again if another writer came between. */
export const changeMarks = (
  store: Store,
  sessionId: string,
  change: (marks: StoredMark[]) => StoredMark[],
): Promise<StoredMark[]> => updateJson(store, KEYS.marks(sessionId), marksSchema, (marks) => change(marks ?? []));

/** By session id, for the meetings that have marks. */
export async function stampsOfMarks(store: Store): Promise<Map<string, string>> {
  const stamps = new Map<string, string>();
  for await (const { key, stamp } of store.list(KEYS.allMarks)) stamps.set(sessionOfKey(key), stamp);
  return stamps;
}

/** Gives a meeting's marks to the one that takes it in. It can be done again. */
export async function handOverMarks(store: Store, sessionId: string, taker: string): Promise<void> {
  const moving = await readMarks(store, sessionId);
  if (!moving.length) return;
  await changeMarks(store, taker, (marks) => [
    ...marks,
    ...moving.filter(({ key }) => !marks.some((mark) => mark.key === key)),
  ]);
  await store.delete([KEYS.marks(sessionId)]);
}

import type { Store } from '@gistree/core';
import { listKeys } from '../archive/json.ts';
import { KEYS, SESSION_ID, sessionOfKey } from '../archive/keys.ts';

/** The names of the hierarchies that were asked for, without the meetings' own. */
export async function listHierarchies(store: Store): Promise<string[]> {
  const names = (await listKeys(store, KEYS.hierarchies)).filter((key) => key.endsWith('.json')).map(sessionOfKey);
  return names.filter((name) => !SESSION_ID.test(name)).sort();
}

import type { Store } from '@gistree/core';
import pMap from 'p-map';
import { listKeys } from '../../store/json.ts';
import { KEYS, SESSION_ID, sessionOfKey } from '../../store/keys.ts';

/** A subject that opens with a date and a time gives a name like a session id, but one that ends in a hash. */
const isOfMeeting = async (store: Store, name: string): Promise<boolean> =>
  SESSION_ID.test(name) && (!/-[\da-f]{8}$/.test(name) || store.has(KEYS.state(name)));

/** The names of the hierarchies that were asked for, without the meetings' own. */
export async function listHierarchies(store: Store): Promise<string[]> {
  const names = (await listKeys(store, KEYS.hierarchies)).filter((key) => key.endsWith('.json')).map(sessionOfKey);
  const ofMeetings = await pMap(names, (name) => isOfMeeting(store, name), { concurrency: 16 });
  return names.filter((_, index) => !ofMeetings[index]).sort();
}

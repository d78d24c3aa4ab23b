import { ITEM_KINDS, type MeetingRecord, type Store } from '@gistree/core';
import { FILES } from '@gistree/packet';
import type { MeetingFiles } from '@gistree/search/tracking';
import { listKeys } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';

/** Fewer items of a kind than this fit one file. */
const ITEMS_THAT_MAY_SPLIT = 25;

export async function filesOf(store: Store, record: MeetingRecord): Promise<MeetingFiles> {
  const packet = KEYS.packet(record.sessionId);
  const parts = new Map<string, string>();
  for (const kind of ITEM_KINDS.filter((name) => record[name].length >= ITEMS_THAT_MAY_SPLIT)) {
    for (const key of await listKeys(store, packet + FILES[kind].path.replace(/\.md$/, '-'))) {
      for (const [, id = ''] of String((await store.get(key))?.bytes).matchAll(/<a id="([^"]+)">/g)) parts.set(id, key);
    }
  }
  return {
    summary: packet + FILES.summary.path,
    topics: packet + FILES.topics.path,
    transcript: packet + FILES.transcript.path,
    item: (kind, id) => `${parts.get(id.toLowerCase()) ?? packet + FILES[kind].path}#${id.toLowerCase()}`,
  };
}

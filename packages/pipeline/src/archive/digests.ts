// The digests that schedules write. Each meeting notes the ones that quote it, so that its removal reads only those.
import type { Store } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { listKeys, readJson, unlessDamaged, updateJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { readState } from './state.ts';

const keysSchema = z.array(z.string());

/** Every line that a meeting gave has a link into its packet. An item's follow-up is the indented line below it. */
async function strikeOut(store: Store, key: string, sessionId: string): Promise<void> {
  const isOurs = (line: string): boolean => line.includes(KEYS.packet(sessionId));
  for (let found = await store.get(key); found; found = await store.get(key)) {
    const entries = found.bytes.toString().split(/\n(?! )/);
    const struck = entries.map((entry) => {
      const [first = '', ...below] = entry.split('\n');
      return isOurs(first)
        ? '- _No longer in the archive._'
        : [first, ...below.filter((line) => !isOurs(line))].join('\n');
    });
    if (await store.putIf(key, struck.join('\n'), found.version)) return;
  }
}

export async function forgetInDigests(store: Store, sessionId: string): Promise<void> {
  const [note, every] = [KEYS.quotedIn(sessionId), 'damaged' as const];
  const keys = await unlessDamaged(readJson(store, note, keysSchema), every);
  for (const key of keys === every ? await listKeys(store, KEYS.digests) : (keys ?? []))
    await strikeOut(store, key, sessionId);
  if (keys) await store.delete([note]);
}

/** `sessionIds` are the meetings that it was made from. */
export async function saveDigest(store: Store, key: string, markdown: string, sessionIds: string[]): Promise<void> {
  const quoted = sessionIds.filter((sessionId) => markdown.includes(KEYS.packet(sessionId)));
  const note = (sessionId: string): Promise<unknown> =>
    unlessDamaged(
      updateJson(store, KEYS.quotedIn(sessionId), keysSchema, (keys) => [...new Set(keys).add(key)]),
      null,
    );
  await pMap(quoted, note, { concurrency: 8 });
  await store.put(key, markdown);
  // A removal may have come after the meeting was read.
  for (const sessionId of quoted) {
    const state = await readState(store, sessionId);
    if (state && !state.isRemoved) continue;
    await strikeOut(store, key, sessionId);
    await store.delete([KEYS.quotedIn(sessionId)]);
  }
}

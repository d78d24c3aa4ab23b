// What a rewrite would destroy is copied aside first. Each function gives the warnings that say where.
import { digest, type Store, type StoredObject, type Transcript } from '@gistree/core';
import { readStoredText } from '../archive/records.ts';
import { type MeetingState, markAt } from '../archive/state.ts';
import { KEYS } from '../store/keys.ts';

/** A packet's file that has none of our `marks` is a person's. An earlier rescue of it is never overwritten. */
export async function rescueEdits(
  store: Store,
  sessionId: string,
  found: Map<string, StoredObject>,
  marks: string[],
  folder = KEYS.edited(sessionId),
): Promise<string[]> {
  const warnings: string[] = [];
  for (const [key, { bytes }] of found) {
    if (!key.startsWith(KEYS.packet(sessionId)) || marks.includes(markAt(sessionId, key, bytes))) continue;
    let target = folder + key.slice(KEYS.packet(sessionId).length);
    const earlier = await store.get(target);
    if (earlier && !earlier.bytes.equals(bytes))
      target = target.replace(/(\.[^./]*)?$/, `-${digest(bytes).slice(0, 8)}$1`);
    await store.put(target, bytes);
    warnings.push(`A person's edit was moved to ${target}`);
  }
  return warnings;
}

/** Keeps a meeting's text if the one that replaces it lacks some of it. The archive may be its only copy. */
export async function rescueText(
  store: Store,
  { sessionId, written, pieces }: MeetingState,
  next: Transcript,
): Promise<string[]> {
  if (!pieces && written?.sourceSha256 === next.source.sha256) return [];
  const text = await readStoredText(store, sessionId);
  const lines = new Set(next.text.split('\n'));
  const isKept = (line: string): boolean => lines.has(line) || next.text.includes(line.trim());
  if (!text || text.split('\n').every(isKept)) return [];
  const target = `${KEYS.replaced(sessionId)}${digest(text).slice(0, 8)}.txt`;
  await store.put(target, text);
  return [`The new text lacks some of the old one, which is kept as ${target}`];
}

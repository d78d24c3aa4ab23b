import { setTimeout } from 'node:timers/promises';
import { hasCode, parseJson, type Store, type StoredObject } from '@gistree/core';
import pMap from 'p-map';
import type { z } from 'zod';

export async function readVersioned<T>(
  store: Store,
  key: string,
  schema: z.ZodType<T>,
): Promise<{ value: T; version: string } | null> {
  const object = await store.get(key);
  if (!object) return null;
  return { value: parseJson(schema, object.bytes.toString(), `${store.location}/${key}`), version: object.version };
}

export async function readJson<T>(store: Store, key: string, schema: z.ZodType<T>): Promise<T | null> {
  return (await readVersioned(store, key, schema))?.value ?? null;
}

/** For what can be made again, such as a ledger that a power cut left empty: damage gives `fallback`. */
export const unlessDamaged = <T, Fallback>(reading: Promise<T>, fallback: Fallback): Promise<T | Fallback> =>
  reading.catch((error) => (hasCode(error, 'malformed') ? fallback : Promise.reject(error)));

/** Like `readVersioned`, but a damaged object has a null value, and can be replaced. */
export async function readReplaceable<T>(
  store: Store,
  key: string,
  schema: z.ZodType<T>,
): Promise<{ value: T | null; version: string } | null> {
  const object = await store.get(key);
  if (!object) return null;
  const parsed = Promise.resolve().then(() => parseJson(schema, object.bytes.toString(), key));
  return { value: await unlessDamaged(parsed, null), version: object.version };
}

export const writeJson = (store: Store, key: string, value: unknown): Promise<void> =>
  store.put(key, JSON.stringify(value));

/** Changes an object that others may be changing too. `change` can run more than once; if it changes nothing, nothing is written. */
export async function updateJson<T>(
  store: Store,
  key: string,
  schema: z.ZodType<T | null>,
  change: (current: T | null) => T | Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const current = await readVersioned(store, key, schema);
    const next = await change(current?.value ?? null);
    if (next === current?.value || (await store.putIf(key, JSON.stringify(next), current?.version ?? null)))
      return next;
    await setTimeout(Math.random() * Math.min(200, 5 * attempt));
  }
}

export async function listKeys(store: Store, prefix: string): Promise<string[]> {
  const keys: string[] = [];
  for await (const { key } of store.list(prefix)) keys.push(key);
  return keys.sort();
}

export const deleteAll = async (store: Store, prefix: string): Promise<void> =>
  store.delete(await listKeys(store, prefix));

/** Those of some objects that exist, by key. */
export async function readAll(store: Store, keys: string[]): Promise<Map<string, StoredObject>> {
  const objects = await pMap(keys, async (key) => [key, await store.get(key)] as const, { concurrency: 8 });
  return new Map(objects.flatMap(([key, object]) => (object ? [[key, object] as const] : [])));
}

import { randomUUID } from 'node:crypto';
import { FORMAT_VERSION, GistreeError, hasCode, messageOf, type Store } from '@gistree/core';
import { z } from 'zod';
import { readJson, updateJson } from './json.ts';
import { KEYS } from './keys.ts';

const archiveSchema = z.looseObject({
  formatVersion: z.int(),
  id: z.string().default(''),
  timezone: z.string().default('UTC'),
});
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db)$/;

export interface Description {
  /** The same on every machine, wherever it mounts the folder. It keeps two archives' queues apart on one Redis. */
  id: string;
  timezone: string;
}

async function readDescription(store: Store): Promise<z.infer<typeof archiveSchema> | null> {
  const found = await readJson(store, KEYS.archive, archiveSchema);
  if (found && found.formatVersion > FORMAT_VERSION) {
    const message = `${store.location} has format version ${found.formatVersion}, and this gistree knows up to ${FORMAT_VERSION}. Upgrade gistree; nothing was changed.`;
    throw new GistreeError('newer_format', message);
  }
  return found;
}

/** Of an archive that must exist. */
export async function describeStore(store: Store): Promise<Description> {
  const found = await readDescription(store);
  if (found) return found;
  throw new GistreeError('not_an_archive', `${store.location} is not a gistree archive. Name one with --out.`);
}

async function refuseForeignFiles(store: Store): Promise<void> {
  for await (const _ of store.list(KEYS.own)) return;
  for await (const { key } of store.list('')) {
    // Another run may be making this very archive.
    if (LITTER.test(key) || key.startsWith(KEYS.own) || (await store.has(KEYS.archive))) continue;
    const message = `${store.location} is not a gistree archive and is not empty (it holds ${key}). Choose a new or empty place with --out.`;
    throw new GistreeError('not_an_archive', message);
  }
}

/** Whether a store holds an archive. It throws for one that gistree must not write to. */
export async function inspectStore(store: Store): Promise<boolean> {
  if (await readDescription(store)) return true;
  await refuseForeignFiles(store);
  return false;
}

/** Some S3-compatible stores accept conditions and ignore them, which would let two writers spoil one meeting. */
export async function probeStore(store: Store): Promise<void> {
  const key = KEYS.probe(randomUUID());
  const first = await store.putIf(key, 'first', null);
  const holds =
    first !== null &&
    (await store.putIf(key, 'second', null)) === null &&
    (await store.putIf(key, 'third', first)) !== null &&
    (await store.putIf(key, 'fourth', first)) === null;
  await store.delete([key]);
  if (holds) return;
  const message = `${store.location} ignores conditional writes (If-None-Match and If-Match), which gistree needs. Use S3, MinIO or a folder.`;
  throw new GistreeError('usage', message);
}

/** Readies an archive for writing, or makes it. A `timezone` is remembered. Every problem here is one of configuration. */
export async function prepareStore(store: Store, timezone?: string): Promise<Description> {
  try {
    await inspectStore(store);
    await probeStore(store);
    return await updateJson(store, KEYS.archive, archiveSchema, (current) => {
      if (!current) return { formatVersion: FORMAT_VERSION, id: randomUUID().slice(0, 8), timezone: timezone ?? 'UTC' };
      return timezone && timezone !== current.timezone ? { ...current, timezone } : current;
    });
  } catch (error) {
    if (!hasCode(error, 'store_failed', 'unavailable')) throw error;
    throw new GistreeError('usage', `The store ${store.location} is not usable. ${messageOf(error)}`, { cause: error });
  }
}

// Four ways to a meeting besides a source's ledger. None holds speech.
import type { Store } from '@gistree/core';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { readJson, readReplaceable, unlessDamaged } from '../store/json.ts';
import { KEYS, SESSION_ID } from '../store/keys.ts';
import type { OpenArchive } from './open-archive.ts';
import { traceSchema } from './state.ts';

/** In milliseconds since the epoch. */
const removedAt = z.number().optional();
const pointerSchema = z.object({ sessionId: z.string().nullable(), removedAt });
const tombstoneSchema = traceSchema.extend({ identity: z.string(), removedAt });

export type Tombstone = z.infer<typeof tombstoneSchema>;

export interface TextPointer {
  /** Null: it was removed, and stays so. */
  sessionId: string | null | undefined;
  removedAt?: number | undefined;
  version: string | null;
}

/** Which meeting a text was given to. */
export async function readTextPointer(store: Store, identity: string): Promise<TextPointer> {
  const pointer = await readReplaceable(store, KEYS.identity(identity), pointerSchema);
  return { sessionId: undefined, ...pointer?.value, version: pointer?.version ?? null };
}

/** The meeting that was cut short after this opening, and waits for its whole text. */
export const readCutPointer = async (store: Store, opening: string): Promise<string | null | undefined> =>
  (await unlessDamaged(readJson(store, KEYS.cutShort(opening), pointerSchema), null))?.sessionId;

/** The meeting that took in the one with this id. */
export const readMergePointer = async (store: Store, sessionId: string): Promise<string | null | undefined> =>
  SESSION_ID.test(sessionId)
    ? (await unlessDamaged(readJson(store, KEYS.merged(sessionId), pointerSchema), null))?.sessionId
    : undefined;

/** How many keys one request lists. */
const ONE_LISTING = 1000;

async function listTombstones(store: Store): Promise<{ keys: Set<string>; isWhole: boolean }> {
  const keys = new Set<string>();
  for await (const { key } of store.list(KEYS.tombstones)) if (keys.add(key).size === ONE_LISTING) break;
  return { keys, isWhole: keys.size < ONE_LISTING };
}

/** Few new files have a tombstone, so a batch's files share one listing of them for a second. */
const tombstonesOf = ({ store }: OpenArchive): LRUCache<string, Awaited<ReturnType<typeof listTombstones>>> =>
  new LRUCache({ max: 16, ttl: 1000, fetchMethod: () => listTombstones(store), ignoreFetchAbort: true });

export const readTombstoneNow = (store: Store, name: string): Promise<Tombstone | null> =>
  unlessDamaged(readJson(store, KEYS.tombstone(name), tombstoneSchema), null);

/** What was removed of the meeting that came from an origin, whose ledger may not have been written by then. */
export async function readTombstone(archive: OpenArchive, batchId: string, origin: string): Promise<Tombstone | null> {
  const { keys, isWhole } = await archive.keep(tombstonesOf).forceFetch(batchId);
  return isWhole && !keys.has(KEYS.tombstone(origin)) ? null : readTombstoneNow(archive.store, origin);
}

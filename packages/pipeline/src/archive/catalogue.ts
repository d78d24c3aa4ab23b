import { at, compareText, digest, groupBy, type ListedObject, type Store, sum } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { listKeys, readJson, unlessDamaged, writeJson } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import {
  AGENTS_GUIDE,
  INDEX_ROOM,
  lineTokens,
  periodPages,
  splitIndex,
  totalsOf,
  wholeIndex,
} from './catalogue-pages.ts';
import type { OpenArchive } from './open-archive.ts';
import { type Listing, listingSchema, makingSchema, readState } from './state.ts';

/** A meeting as of the state object with this stamp, and the tokens of its line. */
const rowSchema = z.object({
  stamp: z.string(),
  tokens: z.int(),
  listing: listingSchema,
  making: makingSchema.optional(),
});
const partSchema = z.array(rowSchema);
/** By period. Written last, so an interrupted update is done again. */
const headSchema = z.record(
  z.string(),
  z.object({ stamp: z.string(), meetings: z.int(), tokens: z.int(), series: z.record(z.string(), z.int()).optional() }),
);

export type CatalogueRow = z.infer<typeof rowSchema>;
export type CatalogueHead = z.infer<typeof headSchema>;

const HEADING_TOKENS = 10;

export const periodOf = (sessionId: string): string => sessionId.slice(0, 7);

export const readCatalogueHead = async (store: Store): Promise<CatalogueHead> =>
  (await unlessDamaged(readJson(store, KEYS.catalogueHead, headSchema), null)) ?? {};

export const readCataloguePart = async (store: Store, period: string): Promise<CatalogueRow[]> =>
  (await readJson(store, KEYS.cataloguePart(period), partSchema)) ?? [];

const stampOf = (objects: { stamp: string }[]): string => digest(objects.map(({ stamp }) => stamp).join());

/** Reads only the meetings whose state has changed since the part was written. */
async function refreshPart(store: Store, period: string, states: ListedObject[]): Promise<CatalogueRow[]> {
  const before = new Map(
    (await unlessDamaged(readCataloguePart(store, period), [])).map((row) => [row.listing.sessionId, row]),
  );
  const rowOf = async ({ key, stamp }: ListedObject): Promise<CatalogueRow | undefined> => {
    const sessionId = sessionOfKey(key);
    const old = before.get(sessionId);
    if (old?.stamp === stamp) return old;
    const [state, isFinished] = await Promise.all([
      readState(store, sessionId),
      store.has(KEYS.packetIndex(sessionId)),
    ]);
    if (state?.isRemoved) return undefined;
    if (!isFinished || !state?.written) return old;
    const { listing, by, attempt, options, versions, hasGaps } = state.written;
    return {
      stamp,
      tokens: lineTokens(listing),
      listing,
      making: { origin: state.origin, by, attempt, options, versions, hasGaps },
    };
  };
  const rows = (await pMap(states, rowOf, { concurrency: 16 })).filter((row) => row !== undefined);
  await (rows.length ? writeJson(store, KEYS.cataloguePart(period), rows) : store.delete([KEYS.cataloguePart(period)]));
  return rows;
}

async function writePages(store: Store, head: CatalogueHead, changed: Map<string, CatalogueRow[]>): Promise<void> {
  const periods = Object.entries(head).sort(([a], [b]) => compareText(b, a));
  const rowsOf = async (period: string): Promise<CatalogueRow[]> =>
    changed.get(period) ?? readCataloguePart(store, period);
  const listingsOf = async (period: string): Promise<Listing[]> => (await rowsOf(period)).map(({ listing }) => listing);
  // Only if there is none, because its owner may have written their own.
  await store.putIf(KEYS.agentsGuide, AGENTS_GUIDE, null);
  const existing = await listKeys(store, KEYS.cataloguePages);
  if (sum(periods.map(([, { tokens }]) => tokens + HEADING_TOKENS)) <= INDEX_ROOM) {
    const listings = await pMap(periods, ([period]) => listingsOf(period), { concurrency: 16 });
    await store.put(KEYS.catalogueIndex, wholeIndex(periods, listings));
    return store.delete(existing);
  }
  const pagesBefore = groupBy(existing, (key) => periodOf(key.slice(KEYS.cataloguePages.length)));
  const stale: string[] = [];
  for (const period of new Set([...changed.keys(), ...Object.keys(head).filter((name) => !pagesBefore.has(name))])) {
    const pages = periodPages(period, await rowsOf(period));
    // Backwards, so that no page links to a next one that is not there yet.
    for (const [key, text] of [...pages].reverse()) await store.put(key, text);
    stale.push(...(pagesBefore.get(period) ?? []).filter((key) => !pages.has(key)));
  }
  await store.put(KEYS.catalogueIndex, splitIndex(periods, await listingsOf(at(periods, 0)[0])));
  await store.delete(stale);
}

/** Brings the catalogue up to date with the meetings of some periods, or of all. It rewrites only what has changed. */
export function updateCatalogue(archive: OpenArchive, periods?: readonly string[]): Promise<void> {
  const { store } = archive;
  return archive.withLease('the catalogue', async (lease) => {
    const head = await readCatalogueHead(store);
    const objects: ListedObject[] = [];
    for (const prefix of periods ?? [''])
      for await (const object of store.list(KEYS.states + prefix)) objects.push(object);
    objects.sort((a, b) => compareText(sessionOfKey(a.key), sessionOfKey(b.key)));
    const byPeriod = groupBy(objects, ({ key }) => periodOf(sessionOfKey(key)));

    const changed = new Map<string, CatalogueRow[]>();
    for (const period of periods ?? new Set([...byPeriod.keys(), ...Object.keys(head)])) {
      const states = byPeriod.get(period) ?? [];
      if (head[period]?.stamp === stampOf(states)) continue;
      await lease.confirm();
      const rows = await refreshPart(store, period, states);
      changed.set(period, rows);
      head[period] = { stamp: stampOf(rows), ...totalsOf(rows) };
      if (!rows.length) delete head[period];
    }
    if (!changed.size && (await store.has(KEYS.catalogueIndex))) return;
    await lease.confirm();
    await writePages(store, head, changed);
    await writeJson(store, KEYS.catalogueHead, head);
  });
}

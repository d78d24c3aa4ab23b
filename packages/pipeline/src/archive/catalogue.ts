import { at, compareText, groupBy, type ListedObject, type Store, sum } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { Census, markOf } from '../store/census.ts';
import { listKeys, readJson, readReplaceable, unlessDamaged } from '../store/json.ts';
import { INDEX_FILE, KEYS, periodOf, sessionOfKey } from '../store/keys.ts';
import type { Lease } from '../store/lease.ts';
import {
  AGENTS_GUIDE,
  lineTokens,
  listsEveryMeeting,
  type Periods,
  periodPages,
  splitIndex,
  totalsOf,
  wholeIndex,
} from './catalogue-pages.ts';
import type { OpenArchive } from './open-archive.ts';
import { SeriesPages } from './series-pages.ts';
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

const MOST_ROWS_HELD = 50_000;
/** How many meetings' packets one request lists. */
const PACKETS_PER_LISTING = 60;

const newestFirst = (head: CatalogueHead): Periods => Object.entries(head).sort(([a], [b]) => compareText(b, a));

export const readCatalogueHead = async (store: Store): Promise<CatalogueHead> =>
  (await unlessDamaged(readJson(store, KEYS.catalogueHead, headSchema), null)) ?? {};

export const readCataloguePart = async (store: Store, period: string): Promise<CatalogueRow[]> =>
  (await readJson(store, KEYS.cataloguePart(period), partSchema)) ?? [];

export const meetingsIn = (head: CatalogueHead): number => sum(Object.values(head).map(({ meetings }) => meetings));

/** A period's stamp is the same in whatever order its states' are added, so a listing need not be held. */
const addStamp = (total: number, { stamp }: { stamp: string }): number => (total + markOf(stamp)) % 2 ** 52;

async function statesOf(store: Store, period: string): Promise<ListedObject[]> {
  const states: ListedObject[] = [];
  for await (const state of store.list(KEYS.states + period)) states.push(state);
  return states.sort((a, b) => compareText(sessionOfKey(a.key), sessionOfKey(b.key)));
}

/** The periods whose states are not those that the head stands for. */
async function stalePeriods(store: Store, head: CatalogueHead): Promise<string[]> {
  const stamps = new Map(Object.keys(head).map((period) => [period, 0]));
  for await (const state of store.list(KEYS.states)) {
    const period = periodOf(sessionOfKey(state.key));
    stamps.set(period, addStamp(stamps.get(period) ?? 0, state));
  }
  return [...stamps].flatMap(([period, stamp]) => (head[period]?.stamp === String(stamp) ? [] : period));
}

/** Conditional, so that a holder who stalls cannot write over its successor's page. */
async function putPage(store: Store, lease: Lease, key: string, text: string): Promise<void> {
  const found = await store.get(key);
  if (found?.bytes.toString() !== text) await lease.put(key, text, found?.version ?? null);
}

/**
 * Reads only the meetings whose state has changed since the part was written. `old` is null if the pages may show other
 * rows than the part had.
 */
async function refreshPart(
  store: Store,
  lease: Lease,
  period: string,
  states: ListedObject[],
): Promise<{ rows: CatalogueRow[]; old: CatalogueRow[] | null }> {
  let isRemovalRedone = false;
  const part = await readReplaceable(store, KEYS.cataloguePart(period), partSchema);
  const before = new Map(part?.value?.map((row) => [row.listing.sessionId, row]));
  const changed = states.filter(({ key, stamp }) => before.get(sessionOfKey(key))?.stamp !== stamp).length;
  const indexes =
    changed > 1 + states.length / PACKETS_PER_LISTING && (await Census.of(store, KEYS.packets + period, INDEX_FILE));
  const rowOf = async ({ key, stamp }: ListedObject): Promise<CatalogueRow | undefined> => {
    const sessionId = sessionOfKey(key);
    const old = before.get(sessionId);
    if (old?.stamp === stamp) return old;
    const [state, isFinished] = await Promise.all([
      readState(store, sessionId),
      indexes ? indexes.markAt(KEYS.packetIndex(sessionId)) !== undefined : store.has(KEYS.packetIndex(sessionId)),
    ]);
    isRemovalRedone ||= !!state?.isRemoved && !old;
    if (state?.isRemoved) return undefined;
    if (!isFinished || !state?.written) return old;
    const { listing, by, attempt, options, versions, hasGaps } = state.written;
    return {
      stamp,
      tokens: lineTokens(listing),
      listing,
      making: { origin: state.origin, identity: state.identity, by, attempt, options, versions, hasGaps },
    };
  };
  const rows = (await pMap(states, rowOf, { concurrency: 16 })).filter((row) => row !== undefined);
  const key = KEYS.cataloguePart(period);
  if (rows.length) await lease.put(key, JSON.stringify(rows), part?.version ?? null);
  else await lease.confirm().then(() => store.delete([key]));
  return { rows, old: isRemovalRedone ? null : (part?.value ?? []) };
}

/** `changed` names the periods whose rows have. */
async function writePages(
  store: Store,
  lease: Lease,
  head: CatalogueHead,
  changed: string[],
  rowsOf: (period: string) => Promise<CatalogueRow[]>,
): Promise<void> {
  const periods = newestFirst(head);
  const listingsOf = async (period: string): Promise<Listing[]> => (await rowsOf(period)).map(({ listing }) => listing);
  // Only if there is none, because its owner may have written their own.
  await store.putIf(KEYS.agentsGuide, AGENTS_GUIDE, null);
  const existing = await listKeys(store, KEYS.cataloguePages);
  if (listsEveryMeeting(periods)) {
    const listings = await pMap(periods, ([period]) => listingsOf(period), { concurrency: 16 });
    await putPage(store, lease, KEYS.catalogueIndex, wholeIndex(periods, listings));
    return store.delete(existing);
  }
  const pagesBefore = groupBy(existing, (key) => periodOf(key.slice(KEYS.cataloguePages.length)));
  const stale: string[] = [];
  for (const period of new Set([...changed, ...Object.keys(head).filter((name) => !pagesBefore.has(name))])) {
    const pages = periodPages(period, await rowsOf(period));
    // Backwards, so that no page links to a next one that is not there yet.
    for (const [key, text] of [...pages].reverse()) await putPage(store, lease, key, text);
    stale.push(...(pagesBefore.get(period) ?? []).filter((key) => !pages.has(key)));
  }
  await putPage(store, lease, KEYS.catalogueIndex, splitIndex(periods, await listingsOf(at(periods, 0)[0])));
  await store.delete(stale);
}

async function update(store: Store, lease: Lease, periods?: readonly string[]): Promise<void> {
  const found = await readReplaceable(store, KEYS.catalogueHead, headSchema);
  const head = found?.value ?? {};
  const changed = new Map<string, CatalogueRow[] | null>();
  const rowsOf = async (period: string): Promise<CatalogueRow[]> =>
    changed.get(period) ?? readCataloguePart(store, period);
  const series = new SeriesPages(store, newestFirst(head), rowsOf);
  let held = 0;
  // Without its head, a catalogue of some periods would pass for a whole one.
  for (const period of (found?.value && periods) || (await stalePeriods(store, head))) {
    const states = await statesOf(store, period);
    if (head[period]?.stamp === String(states.reduce(addStamp, 0))) continue;
    const { rows, old } = await refreshPart(store, lease, period, states);
    // An interrupted update leaves a part that is ahead of the head, and pages that may show either.
    const areShown = String(old?.reduce(addStamp, 0)) === (head[period]?.stamp ?? '0');
    series.note(period, old ?? [], rows, areShown);
    held += rows.length;
    changed.set(period, held <= MOST_ROWS_HELD ? rows : null);
    head[period] = { stamp: String(rows.reduce(addStamp, 0)), ...totalsOf(rows) };
    if (!rows.length) delete head[period];
  }
  const { wrote, stale } = await series.write(lease, newestFirst(head));
  const isLevel = !changed.size && !wrote && !stale.length;
  if (isLevel && (await store.has(KEYS.catalogueIndex)) && (await store.has(KEYS.agentsGuide))) return;
  await writePages(store, lease, head, [...changed.keys()], rowsOf);
  await store.delete(stale);
  await lease.put(KEYS.catalogueHead, JSON.stringify(head), found?.version ?? null);
}

/** Brings the catalogue up to date with the meetings of some periods, or of all. It rewrites only what has changed. */
export const updateCatalogue = (archive: OpenArchive, periods?: readonly string[]): Promise<void> =>
  archive.withLeaseKept('the catalogue', (lease) => update(archive.store, lease, periods));

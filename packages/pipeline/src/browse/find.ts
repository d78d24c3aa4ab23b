import type { FoundItem, Hit, ItemQuery, SearchQuery } from '@gistree/search/schema';
import type { Context } from '../batch/batch.ts';
import type { Finder, Indexing } from './finder.ts';

type Place = Pick<Context, 'store' | 'settings'>;

/** `indexing` is null unless meetings are still missing from the index, and so from the answer. */
export interface Answer<Row> {
  items: Row[];
  hasMore: boolean;
  indexing: Indexing | null;
}

/** A request waits this long for the index, and is then answered from what it has. */
const PATIENCE_MILLISECONDS = 5000;

const finders = new Map<string, Finder>();

/** One for each archive on each thread. SQLite is loaded only now. */
export async function finderOf({ store, settings }: Place): Promise<Finder> {
  const { Finder } = await import('./finder.ts');
  const key = `${settings.cacheFolder} ${store.location}`;
  const finder = finders.get(key) ?? new Finder(store, settings.cacheFolder);
  finders.set(key, finder);
  return finder;
}

export async function search(place: Place, query: SearchQuery): Promise<Answer<Hit> & { isCapped: boolean }> {
  const finder = await finderOf(place);
  const indexing = await finder.catchUp(PATIENCE_MILLISECONDS);
  return { ...(await finder.index.search(query)), indexing };
}

export async function findItems(place: Place, query: ItemQuery): Promise<Answer<FoundItem>> {
  const finder = await finderOf(place);
  const indexing = await finder.catchUp(PATIENCE_MILLISECONDS);
  return { ...(await finder.index.items(query)), indexing };
}

/** Keeps an index that exists level, so that searches are quick and removed meetings leave it. It never makes one. */
export async function tendIndex(place: Place): Promise<void> {
  const finder = await finderOf(place);
  if (finder.index.exists) await finder.catchUp(PATIENCE_MILLISECONDS);
}

import type { FoundItem, Hit, ItemQuery, SearchQuery } from '@gistree/search/schema';
import type { OpenArchive } from '../archive/open-archive.ts';
import { finderOf, type Indexing } from './finder.ts';

export const hasIndex = async (archive: OpenArchive): Promise<boolean> => archive.keep(finderOf).index.exists;

/**
 * Brings this machine's index level with the archive. Gives null when it is, and how far it is once `milliseconds` have
 * gone; the work then goes on.
 */
export async function levelIndex(
  archive: OpenArchive,
  milliseconds: number,
  mode?: 'rebuild',
): Promise<Indexing | null> {
  const finder = archive.keep(finderOf);
  if (mode === 'rebuild') finder.index.clear();
  return finder.catchUp(milliseconds);
}

export const search = (
  archive: OpenArchive,
  query: SearchQuery,
): Promise<{ items: Hit[]; hasMore: boolean; isCapped: boolean }> => archive.keep(finderOf).index.search(query);

export const findItems = (archive: OpenArchive, query: ItemQuery): Promise<{ items: FoundItem[]; hasMore: boolean }> =>
  archive.keep(finderOf).index.items(query);

import type { AskQuery, Hits, ItemQuery, Passages, SearchQuery } from '@gistree/search/schema';
import type { OpenArchive } from '../archive/open-archive.ts';
import { finderOf, type Indexing } from './finder.ts';
import { resolveScope } from './resolve.ts';
import type { ItemList } from './schema.ts';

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

export const search = async (archive: OpenArchive, query: SearchQuery): Promise<Hits> =>
  archive.keep(finderOf).index.search(await resolveScope(archive, query));

export const findPassages = async (archive: OpenArchive, query: AskQuery): Promise<Passages> =>
  archive.keep(finderOf).index.ask(await resolveScope(archive, query));

export const findItems = async (archive: OpenArchive, query: ItemQuery): Promise<ItemList> =>
  archive.keep(finderOf).index.items(await resolveScope(archive, query));

export const meetingsWith = (archive: OpenArchive, speaker: string): Promise<string[]> =>
  archive.keep(finderOf).index.meetingsWith(speaker);

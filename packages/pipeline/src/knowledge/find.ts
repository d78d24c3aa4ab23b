import { GistreeError, localDayOf } from '@gistree/core';
import type { AskQuery, Hits, ItemQuery, Passages, SearchQuery } from '@gistree/search/schema';
import type { OpenArchive } from '../archive/open-archive.ts';
import { finderOf, type Indexing } from './finder.ts';
import { checkPeriod, resolveScope } from './resolve.ts';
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

/** In the archive's own time zone. */
export const todayIn = async (archive: OpenArchive): Promise<string> =>
  localDayOf(new Date().toISOString(), (await archive.describe()).timezone);

export const daysBefore = (day: string, days: number): string =>
  new Date(Date.parse(day) - days * 86_400_000).toISOString().slice(0, 10);

export async function findItems(archive: OpenArchive, asked: ItemQuery): Promise<ItemList> {
  const query = await resolveScope(archive, asked);
  checkPeriod(query.dueFrom, query.dueBy);
  if (query.overdue) {
    if ((query.status ?? 'open') !== 'open') throw new GistreeError('usage', 'Only an open item can be overdue');
    const yesterday = daysBefore(await todayIn(archive), 1);
    Object.assign(query, { status: 'open', dueBy: query.dueBy && query.dueBy < yesterday ? query.dueBy : yesterday });
  }
  return archive.keep(finderOf).index.items(query);
}

export const meetingsWith = async (archive: OpenArchive, speaker: string, orTyped: boolean): Promise<string[]> =>
  archive.keep(finderOf).index.meetingsWith(speaker, (await resolveScope(archive, { speaker })).aliases ?? [], orTyped);

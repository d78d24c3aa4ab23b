import { parseValue, type Store } from '@gistree/core';
import type { SearchIndex } from '@gistree/search';
import { type FoundItem, itemQuerySchema } from '@gistree/search/schema';
import { type Configuration, type Flags, settingsOf } from './configuration.ts';
import { startProgress } from './output.ts';

const PROGRESS_MILLISECONDS = 300;

type Browse = typeof import('@gistree/pipeline/browse');

/** An archive that must exist, and the functions that read it, which are loaded only now. */
export async function openToBrowse(configuration: Configuration): Promise<{ store: Store; browse: Browse }> {
  const browse = await import('@gistree/pipeline/browse');
  return { store: (await browse.openArchive(configuration.store)).store, browse };
}

/** An archive's search index, which is first brought up to date. */
export async function openIndex(configuration: Configuration, flags: Flags): Promise<SearchIndex> {
  const { store, browse } = await openToBrowse(configuration);
  const finder = await browse.finderOf({ store, settings: settingsOf(configuration) });
  if (flags.rebuild) finder.index.clear();
  const progress = startProgress('meetings indexed');
  try {
    for (;;) {
      const state = await finder.catchUp(PROGRESS_MILLISECONDS);
      if (!state) return finder.index;
      progress.update(state.done, state.total);
    }
  } finally {
    progress.end();
  }
}

export async function itemsFor(
  configuration: Configuration,
  flags: Flags,
  limit: number,
): Promise<{ items: FoundItem[]; hasMore: boolean }> {
  // People write both "decision" and "decisions".
  const kind = String(flags.kind).replace(/s$/, '');
  const query = parseValue(itemQuerySchema, { ...flags, kind, limit, offset: 0 }, 'The filter', 'usage');
  return (await openIndex(configuration, flags)).items(query);
}

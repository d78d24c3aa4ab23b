import { plural } from '@gistree/core';
import type { Archive, ItemList, Wiring } from '@gistree/pipeline';
import { builtFile, type Configuration, type Flags, settingsOf } from './configuration.ts';
import { printNote, startProgress } from './output.ts';

/** Has the archive open for as long as `work` lasts. The pipeline is loaded only now. */
export async function withArchive<T>(
  configuration: Configuration,
  work: (archive: Archive) => Promise<T>,
  wiring: Wiring = {},
): Promise<T> {
  const { openArchive } = await import('@gistree/pipeline');
  const progress = startProgress('meetings indexed');
  const archive = await openArchive(configuration.store, settingsOf(configuration), {
    threadFile: builtFile('thread.js'),
    onIndexing: ({ done, total }) => progress.update(done, total),
    ...wiring,
  });
  try {
    return await work(archive);
  } finally {
    progress.end();
    await archive.close();
  }
}

export async function itemsFor(archive: Archive, flags: Flags, limit: number): Promise<ItemList> {
  // People write both "decision" and "decisions".
  const filter: Flags = { ...flags, kind: String(flags.kind).replace(/s$/, ''), limit };
  const list = await archive.items(filter);
  if (list.dueInWords) {
    const count = plural(list.dueInWords, 'item');
    printNote(`Not judged, because the date is kept as spoken: ${count}. --sort due, with no date filter, lists them.`);
  }
  return list;
}

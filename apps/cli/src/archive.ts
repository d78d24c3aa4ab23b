import type { Archive, ItemList, Wiring } from '@gistree/pipeline';
import { builtFile, type Configuration, type Flags, settingsOf } from './configuration.ts';
import { startProgress } from './output.ts';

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

export function itemsFor(archive: Archive, flags: Flags, limit: number): Promise<ItemList> {
  // People write both "decision" and "decisions".
  const filter: Flags = { ...flags, kind: String(flags.kind).replace(/s$/, ''), limit };
  return archive.items(filter);
}

import { plural, sum } from '@gistree/core';
import { openStore, parseBucketAddress } from '@gistree/storage';
import { readCatalogueHead } from './catalogue.ts';
import { inspectStore, probeStore } from './open.ts';

/** Says what is at a location, or throws what `run` would. It leaves nothing behind. */
export async function checkStore(location: string): Promise<string> {
  const store = await openStore(location);
  const isArchive = await inspectStore(store);
  if (isArchive || parseBucketAddress(location)) await probeStore(store);
  if (!isArchive) return `${store.location} is empty; the first run makes the archive`;
  const meetings = sum(Object.values(await readCatalogueHead(store)).map((period) => period.meetings));
  return `${store.location} is an archive of ${plural(meetings, 'meeting')}, and takes conditional writes`;
}

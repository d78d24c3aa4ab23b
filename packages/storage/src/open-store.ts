import type { Store } from '@gistree/core';
import { FolderStore } from './folder-store.ts';
import { parseBucketAddress } from './locations.ts';

/** Reads and writes nothing yet. The S3 SDK is loaded only for a bucket. */
export async function openStore(location: string): Promise<Store> {
  const address = parseBucketAddress(location);
  return address ? new (await import('./s3-store.ts')).S3Store(address) : new FolderStore(location);
}

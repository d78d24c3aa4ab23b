import { openStore } from '@gistree/storage';
import pMap from 'p-map';
import { listKeys } from '../../packages/pipeline/src/store/json.ts';

/** Every object of a folder or a bucket, as text. For a bucket, this process needs the AWS variables. */
export async function contentsOf(location: string): Promise<Map<string, string>> {
  const store = await openStore(location);
  const read = async (key: string) => [key, (await store.get(key))?.bytes.toString() ?? ''] as const;
  return new Map(await pMap(await listKeys(store, ''), read, { concurrency: 16 }));
}

export async function putAll(location: string, files: Iterable<[string, string | Uint8Array]>): Promise<string> {
  const store = await openStore(location);
  await pMap(files, ([key, body]) => store.put(key, body), { concurrency: 16 });
  return location;
}

export const copyTo = async (from: string, to: string) => putAll(to, await contentsOf(from));

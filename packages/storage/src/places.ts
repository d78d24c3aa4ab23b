import { GistreeError, hasCode, type Store } from '@gistree/core';
import { FolderStore } from './folder-store.ts';
import { type BucketSettings, parseBucketAddress } from './locations.ts';
import type { Buckets } from './s3-store.ts';
import { describeProblem, readLocalFile, type ScanRules, type Source, scanSources, walkSource } from './sources.ts';

/** The folders and buckets that one set of credentials reaches. The S3 SDK is loaded only for a bucket. */
export class Places {
  private buckets: Promise<Buckets> | undefined;

  constructor(private readonly settings: BucketSettings = {}) {}

  /** Reads and writes nothing yet. */
  async store(location: string): Promise<Store> {
    const address = parseBucketAddress(location);
    if (!address) return new FolderStore(location);
    this.buckets ??= import('./s3-store.ts').then(({ Buckets }) => new Buckets(this.settings));
    return (await this.buckets).open(address);
  }

  /** Every file at or below the locations, once, in the order of their places. It reads no file's content. */
  scan(locations: readonly string[], rules: ScanRules): Promise<Source[]> {
    return scanSources(locations, rules, (bucket) => this.store(`s3://${bucket}`));
  }

  /** The same for one location, as they are found, so that no list of them is held. */
  walk(location: string, rules: ScanRules): AsyncIterable<Source> {
    return walkSource(location, rules, (bucket) => this.store(`s3://${bucket}`));
  }

  /** With `roots`, a local file is read only if it lies under one of them as it is opened. */
  async fetch(place: string, roots?: readonly string[]): Promise<Buffer> {
    const address = parseBucketAddress(place);
    try {
      if (!address) return await readLocalFile(place, roots);
      const object = await (await this.store(`s3://${address.bucket}`)).get(address.key);
      if (!object) throw new Error('it no longer exists');
      return object.bytes;
    } catch (error) {
      if (hasCode(error, 'unavailable')) throw error;
      throw new GistreeError('unreadable', `it cannot be read: ${describeProblem(error)}`);
    }
  }

  async close(): Promise<void> {
    (await this.buckets)?.close();
  }
}

/** One store, with the environment's credentials. */
export const openStore = (location: string): Promise<Store> => new Places().store(location);

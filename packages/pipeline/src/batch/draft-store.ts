import { buffer } from 'node:stream/consumers';
import { digest, type ListedObject, type Store, type StoredObject } from '@gistree/core';

/** Reads through to a store, and keeps every change to itself. */
export class DraftStore implements Store {
  readonly location: string;
  /** Null: deleted. */
  private readonly changes = new Map<string, StoredObject | null>();

  constructor(private readonly base: Store) {
    this.location = base.location;
  }

  async get(key: string): Promise<StoredObject | null> {
    return this.current(key, this.changes.has(key) ? null : await this.base.get(key));
  }

  async has(key: string): Promise<boolean> {
    return this.changes.has(key) ? this.changes.get(key) !== null : this.base.has(key);
  }

  async *list(prefix: string): AsyncIterable<ListedObject> {
    for await (const object of this.base.list(prefix)) if (!this.changes.has(object.key)) yield object;
    for (const [key, object] of this.changes) {
      if (object && key.startsWith(prefix))
        yield { key, size: object.bytes.length, modified: 0, stamp: object.version };
    }
  }

  async put(key: string, body: string | Uint8Array): Promise<void> {
    this.changes.set(key, { bytes: Buffer.from(body), version: digest(body) });
  }

  async putStream(key: string, body: AsyncIterable<Uint8Array>): Promise<void> {
    await this.put(key, await buffer(body));
  }

  async putIf(key: string, body: string, version: string | null): Promise<string | null> {
    if ((this.current(key, await this.get(key))?.version ?? null) !== version) return null;
    await this.put(key, body);
    return digest(body);
  }

  async delete(keys: readonly string[]): Promise<void> {
    for (const key of keys) this.changes.set(key, null);
  }

  /** Looks again after a wait, in which the key may have been changed. */
  private current(key: string, read: StoredObject | null): StoredObject | null {
    return this.changes.has(key) ? (this.changes.get(key) ?? null) : read;
  }
}

export interface StoredObject {
  bytes: Buffer;
  /** What a conditional put names. */
  version: string;
}

export interface ListedObject {
  key: string;
  size: number;
  /** Milliseconds since the epoch. */
  modified: number;
  /** Changes whenever the content does. */
  stamp: string;
}

/** Only what a bucket offers. Keys use `/`, and a put is all or nothing. */
export interface Store {
  /** The folder's path or the bucket's `s3://` address. */
  readonly location: string;
  get(key: string): Promise<StoredObject | null>;
  has(key: string): Promise<boolean>;
  /** Every object whose key starts with `prefix`, in no promised order. */
  list(prefix: string): AsyncIterable<ListedObject>;
  put(key: string, body: string | Uint8Array): Promise<void>;
  /** Stores a body of unknown length without holding all of it. */
  putStream(key: string, body: AsyncIterable<Uint8Array>): Promise<void>;
  /**
   * Writes only if the object is at `version` (null: absent). Gives the new version, or null if another writer won. Older
   * MinIO releases also write if the object has been deleted.
   */
  putIf(key: string, body: string, version: string | null): Promise<string | null>;
  /** A missing key counts as deleted. */
  delete(keys: readonly string[]): Promise<void>;
}

import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setImmediate, setTimeout } from 'node:timers/promises';
import {
  digest,
  GistreeError,
  hasCode,
  type ListedObject,
  messageOf,
  type Store,
  type StoredObject,
} from '@gistree/core';

/** Unfinished writes live here, so that no reader meets one. Listings leave it out. */
const SCRATCH = '.gistree/tmp';
/** A conditional put holds its guard for microseconds; one this old belongs to a dead process. */
const DEAD_GUARD_MILLISECONDS = 3000;
const DEAD_SCRATCH_MILLISECONDS = 3_600_000;
const ABSENT = ['ENOENT', 'ENOTDIR', 'EISDIR', 'ENAMETOOLONG'];

export const describeFile = (key: string, stats: fs.Stats): ListedObject => ({
  key,
  size: stats.size,
  modified: Math.floor(stats.mtimeMs),
  stamp: `${stats.size}-${stats.mtimeMs}-${stats.ctimeMs}`,
});

const encoded = Buffer.allocUnsafeSlow(1 << 22);

/** A text as UTF-8, valid until the next call. `Buffer.from` takes three times as long, because it measures first. */
const borrowBytes = (text: string): Buffer =>
  3 * text.length > encoded.length ? Buffer.from(text) : encoded.subarray(0, encoded.write(text));

function unlessAbsent<T>(act: () => T): T | null {
  try {
    return act();
  } catch (error) {
    if (hasCode(error, ...ABSENT)) return null;
    throw error;
  }
}

/** Makes the folder only when it turns out to be missing, and again if a neighbour's delete has just pruned it. */
function inFolder<T>(path: string, write: () => T): T {
  for (let attempt = 0; ; attempt++) {
    try {
      if (attempt) fs.mkdirSync(dirname(path), { recursive: true });
      return write();
    } catch (error) {
      if (!hasCode(error, 'ENOENT') || attempt === 10) throw error;
    }
  }
}

/**
 * A folder that behaves as a bucket, also between processes. The calls are synchronous underneath: on small local
 * files that is several times cheaper than the thread pool. Each yields first, so that timers and requests get a turn.
 */
export class FolderStore implements Store {
  readonly location: string;
  private swept = false;

  constructor(folder: string) {
    this.location = resolve(folder);
  }

  get(key: string): Promise<StoredObject | null> {
    return this.attempt('read', key, (path) => {
      const bytes = unlessAbsent(() => fs.readFileSync(path));
      return bytes && { bytes, version: digest(bytes) };
    });
  }

  has(key: string): Promise<boolean> {
    return this.attempt('read', key, (path) => unlessAbsent(() => fs.statSync(path))?.isFile() ?? false);
  }

  async *list(prefix: string): AsyncIterable<ListedObject> {
    const folder = prefix.slice(0, prefix.lastIndexOf('/') + 1);
    const entries = await this.attempt('list', folder, (path) => {
      return unlessAbsent(() => fs.readdirSync(path, { withFileTypes: true })) ?? [];
    });
    for (const entry of entries) {
      const key = folder + entry.name;
      if (!key.startsWith(prefix) || key === SCRATCH) continue;
      if (entry.isDirectory()) yield* this.list(`${key}/`);
      else {
        const stats = unlessAbsent(() => fs.statSync(join(this.location, key)));
        if (stats?.isFile()) yield describeFile(key, stats);
      }
    }
  }

  put(key: string, body: string | Uint8Array): Promise<void> {
    return this.attempt('write', key, (path) => this.replace(path, body));
  }

  async putStream(key: string, body: AsyncIterable<Uint8Array>): Promise<void> {
    const draft = this.scratchPath(randomUUID());
    try {
      const fd = await this.attempt('write', key, () => inFolder(draft, () => fs.openSync(draft, 'wx')));
      await pipeline(body, fs.createWriteStream(draft, { fd }));
      await this.attempt('write', key, (path) => inFolder(path, () => fs.renameSync(draft, path)));
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw hasCode(error, 'ENOSPC', 'EDQUOT') ? this.failure('write', key, error) : error;
    }
  }

  async putIf(key: string, body: string, version: string | null): Promise<string | null> {
    const guard = this.scratchPath(`${digest(key)}.guard`);
    for (;;) {
      const result = await this.attempt('write', key, (path) => {
        const held = takeGuard(guard);
        if (held === null) return 'busy';
        // The guard is also the draft, so a writer that stalled until its guard was broken has nothing left to rename.
        const isHeld = (): boolean => fs.fstatSync(held).ino === fs.statSync(guard, { throwIfNoEntry: false })?.ino;
        let isRenamed = false;
        try {
          const current = fs.existsSync(path) ? unlessAbsent(() => fs.readFileSync(path)) : null;
          if ((current && digest(current)) !== version) return null;
          const bytes = borrowBytes(body);
          fs.writeFileSync(held, bytes);
          return inFolder(path, () => {
            if (!isHeld()) return 'busy';
            fs.renameSync(guard, path);
            isRenamed = true;
            return digest(bytes);
          });
        } finally {
          if (!isRenamed && isHeld()) fs.rmSync(guard, { force: true });
          fs.closeSync(held);
        }
      });
      if (result !== 'busy') return result;
      await setTimeout(2);
    }
  }

  async delete(keys: readonly string[]): Promise<void> {
    for (const key of keys) {
      await this.attempt('delete', key, (path) => {
        unlessAbsent(() => fs.unlinkSync(path));
        try {
          // A bucket has no empty folders. The first that is not empty ends this.
          for (let folder = dirname(path); folder !== this.location; folder = dirname(folder)) fs.rmdirSync(folder);
        } catch {}
      });
    }
  }

  private replace(path: string, body: string | Uint8Array): void {
    const draft = this.scratchPath(randomUUID());
    try {
      inFolder(draft, () => fs.writeFileSync(draft, body));
      inFolder(path, () => fs.renameSync(draft, path));
    } catch (error) {
      unlessAbsent(() => fs.unlinkSync(draft));
      throw error;
    }
    if (!this.swept) this.sweepScratch();
  }

  /** Clears what killed processes left half written. */
  private sweepScratch(): void {
    this.swept = true;
    for (const name of fs.readdirSync(this.scratchPath(''))) {
      const path = this.scratchPath(name);
      if (isOlderThan(path, DEAD_SCRATCH_MILLISECONDS)) fs.rmSync(path, { force: true });
    }
  }

  private scratchPath(name: string): string {
    return join(this.location, SCRATCH, name);
  }

  private async attempt<T>(verb: string, key: string, act: (path: string) => T): Promise<T> {
    if (key.split(/[/\\]/).includes('..') || key.includes('\0')) {
      throw new GistreeError('usage', `The path ${JSON.stringify(key)} leaves the store`);
    }
    await setImmediate();
    try {
      return act(join(this.location, key));
    } catch (error) {
      throw this.failure(verb, key, error);
    }
  }

  private failure(verb: string, key: string, error: unknown): GistreeError {
    const cause = hasCode(error, 'ENOSPC', 'EDQUOT') ? 'the disk is full' : messageOf(error);
    return new GistreeError('store_failed', `Cannot ${verb} ${join(this.location, key)}: ${cause}`, { cause: error });
  }
}

const isOlderThan = (path: string, milliseconds: number): boolean =>
  Math.abs(Date.now() - (unlessAbsent(() => fs.statSync(path))?.mtimeMs ?? Date.now())) > milliseconds;

/** Gives its file descriptor, or null if another writer has it. */
function takeGuard(path: string): number | null {
  try {
    return inFolder(path, () => fs.openSync(path, 'wx'));
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
    if (isOlderThan(path, DEAD_GUARD_MILLISECONDS)) fs.rmSync(path, { force: true });
    return null;
  }
}

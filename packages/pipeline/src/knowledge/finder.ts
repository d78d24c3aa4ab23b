import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { digest, ITEM_KINDS, type MeetingRecord, recordSchema, type Store } from '@gistree/core';
import { FILES } from '@gistree/packet';
import { type IndexedMeeting, type MeetingFiles, SearchIndex } from '@gistree/search';
import pMap from 'p-map';
import type { CatalogueRow } from '../archive/catalogue.ts';
import { type MeetingList, meetingListOf } from '../archive/meeting-list.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { listKeys, readJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';

const MEETINGS_AT_ONCE = 25;
/** Fewer items of a kind than this fit one file. */
const ITEMS_THAT_MAY_SPLIT = 25;

export interface Indexing {
  done: number;
  total: number;
}

async function filesOf(store: Store, record: MeetingRecord): Promise<MeetingFiles> {
  const packet = KEYS.packet(record.sessionId);
  const parts = new Map<string, string>();
  for (const kind of ITEM_KINDS.filter((name) => record[name].length >= ITEMS_THAT_MAY_SPLIT)) {
    for (const key of await listKeys(store, packet + FILES[kind].path.replace(/\.md$/, '-'))) {
      for (const [, id = ''] of String((await store.get(key))?.bytes).matchAll(/<a id="([^"]+)">/g)) parts.set(id, key);
    }
  }
  return {
    summary: packet + FILES.summary.path,
    topics: packet + FILES.topics.path,
    transcript: packet + FILES.transcript.path,
    item: (kind, id) => `${parts.get(id.toLowerCase()) ?? packet + FILES[kind].path}#${id.toLowerCase()}`,
  };
}

/** An archive's search index on this machine, and what keeps it level with the catalogue, whoever wrote that. */
class Finder {
  readonly index: SearchIndex;
  private readonly store: Store;
  private readonly list: MeetingList;
  private level: { rows: readonly CatalogueRow[]; generation: string } | undefined;
  private work: Promise<void> | undefined;
  private progress: Indexing = { done: 0, total: 0 };

  constructor(archive: OpenArchive) {
    const { store, settings } = archive;
    this.store = store;
    this.index = new SearchIndex(join(settings.cacheFolder, `search-${digest(store.location)}`, 'index.sqlite'));
    this.list = archive.keep(meetingListOf);
  }

  close(): void {
    this.index.close();
  }

  /** Waits at most `milliseconds`. Gives null when the index is level, and otherwise how far it is; the work then goes on. */
  async catchUp(milliseconds: number): Promise<Indexing | null> {
    const waiting = new AbortController();
    const late = setTimeout(milliseconds, true, waiting).catch(() => true);
    try {
      for (;;) {
        if (!this.work) {
          const [rows, generation] = [await this.list.rows(), await this.index.generation()];
          if (rows === this.level?.rows && generation === this.level.generation) return null;
          this.work ??= this.follow(rows, generation).finally(() => {
            this.work = undefined;
          });
        }
        if (await Promise.race([this.work, late])) return this.progress;
      }
    } finally {
      waiting.abort();
    }
  }

  private async follow(rows: readonly CatalogueRow[], generation: string): Promise<void> {
    const stamps = await this.index.stamps();
    const listed = new Set(rows.map(({ listing }) => listing.sessionId));
    await this.index.update(
      [],
      [...stamps.keys()].filter((sessionId) => !listed.has(sessionId)),
    );
    // The oldest first, which is the order of the index's own rows and by far the quickest to write.
    const stale = rows.filter(({ listing, stamp }) => stamps.get(listing.sessionId) !== stamp).reverse();
    for (let done = 0; done < stale.length; done += MEETINGS_AT_ONCE) {
      this.progress = { done, total: stale.length };
      const meetings = await pMap(stale.slice(done, done + MEETINGS_AT_ONCE), (row) => this.load(row));
      await this.index.update(meetings.flat(), []);
    }
    this.level = { rows, generation };
  }

  /** Nothing if it is being removed. A damaged record is an error, because a search that left it out would look whole. */
  private async load({ listing, stamp }: CatalogueRow): Promise<IndexedMeeting[]> {
    const record = await readJson(this.store, KEYS.record(listing.sessionId), recordSchema);
    return record ? [{ record, stamp, files: await filesOf(this.store, record) }] : [];
  }
}

export const finderOf = (archive: OpenArchive): Finder => new Finder(archive);

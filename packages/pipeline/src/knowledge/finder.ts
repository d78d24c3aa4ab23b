import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { digest, type Store } from '@gistree/core';
import { SearchIndex } from '@gistree/search';
import pMap from 'p-map';
import type { CatalogueRow } from '../archive/catalogue.ts';
import { type MeetingList, meetingListOf } from '../archive/meeting-list.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { stampsOfMarks } from '../told/marks.ts';
import { inTheirSeries, type Tracker, trackerOf } from './tracker.ts';

const MEETINGS_AT_ONCE = 25;

export interface Indexing {
  done: number;
  total: number;
}

/** An archive's search index on this machine, and what keeps it level with the catalogue, whoever wrote that. */
class Finder {
  readonly index: SearchIndex;
  private readonly store: Store;
  private readonly list: MeetingList;
  private readonly tracker: Tracker;
  private level: { rows: readonly CatalogueRow[]; generation: string; marks: string } | undefined;
  private work: Promise<void> | undefined;
  private progress: Indexing = { done: 0, total: 0 };

  constructor(archive: OpenArchive) {
    const { store, settings } = archive;
    this.store = store;
    this.index = new SearchIndex(join(settings.cacheFolder, `search-${digest(store.location)}`, 'index.sqlite'));
    this.list = archive.keep(meetingListOf);
    this.tracker = archive.keep(trackerOf);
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
          const marked = await stampsOfMarks(this.store);
          const marks = [...marked].sort().join();
          if (rows === this.level?.rows && generation === this.level.generation && marks === this.level.marks)
            return null;
          this.work ??= this.follow(rows, marked)
            .then(() => {
              this.level = { rows, generation, marks };
            })
            .finally(() => {
              this.work = undefined;
            });
        }
        if (await Promise.race([this.work, late])) return this.progress;
      }
    } finally {
      waiting.abort();
    }
  }

  private async follow(rows: readonly CatalogueRow[], marked: Map<string, string>): Promise<void> {
    const stamps = await this.index.stamps();
    const listed = new Set(rows.map(({ listing }) => listing.sessionId));
    await this.index.update(
      [],
      [...stamps.keys()].filter((sessionId) => !listed.has(sessionId)),
    );
    // The oldest first, which is the order of the index's own rows and by far the quickest to write.
    const stale = inTheirSeries(rows).flatMap((place) => {
      const { sessionId } = place.row.listing;
      const stamp = `${place.stamp} ${marked.get(sessionId) ?? ''}`;
      return stamps.get(sessionId) === stamp ? [] : [{ place, stamp, isMarked: marked.has(sessionId) }];
    });
    for (let done = 0; done < stale.length; done += MEETINGS_AT_ONCE) {
      this.progress = { done, total: stale.length };
      const meetings = await pMap(stale.slice(done, done + MEETINGS_AT_ONCE), async ({ place, stamp, isMarked }) => {
        const meeting = await this.tracker.load(place, isMarked);
        return meeting ? [{ ...meeting, stamp }] : [];
      });
      await this.index.update(meetings.flat(), []);
    }
  }
}

export const finderOf = (archive: OpenArchive): Finder => new Finder(archive);

import { compareText, type Store } from '@gistree/core';
import pMap from 'p-map';
import {
  type CatalogueHead,
  type CatalogueRow,
  meetingsIn,
  readCatalogueHead,
  readCataloguePart,
} from './catalogue.ts';
import type { OpenArchive } from './open-archive.ts';

type Period = [name: string, { stamp: string }];

const periodsIn = (head: CatalogueHead): Period[] => Object.entries(head).sort(([a], [b]) => compareText(a, b));

/** The catalogue's meetings, kept in memory. Each look costs one small read, and one more for each period that changed. */
export class MeetingList {
  private readonly parts = new Map<string, { stamp: string; rows: CatalogueRow[] }>();
  private current = { stamp: '', rows: [] as CatalogueRow[] };

  constructor(private readonly store: Store) {}

  /** The newest first. The array is the same object until something changes. */
  async rows(): Promise<readonly CatalogueRow[]> {
    const periods = periodsIn(await readCatalogueHead(this.store));
    const stamp = periods.map(([, period]) => period.stamp).join();
    if (stamp === this.current.stamp) return this.current.rows;
    const rows = (await this.rowsOf(periods)).reverse();
    this.current = { stamp, rows };
    return rows;
  }

  /** At least `count` of the newest that come before a session id, from no more periods than it takes. */
  async newest(count: number, before?: string): Promise<{ rows: CatalogueRow[]; total: number }> {
    const head = await readCatalogueHead(this.store);
    let rows: CatalogueRow[] = [];
    for (const period of periodsIn(head).reverse()) {
      if (rows.length >= count) break;
      if (before && period[0] > before) continue;
      const older = (await this.load(period)).filter(({ listing }) => !before || listing.sessionId < before);
      rows = rows.concat(older.reverse());
    }
    return { rows, total: meetingsIn(head) };
  }

  /** Of some of the head's periods. */
  async rowsOf(periods: Period[]): Promise<CatalogueRow[]> {
    return (await pMap(periods, (period) => this.load(period), { concurrency: 16 })).flat();
  }

  private async load([period, { stamp }]: Period): Promise<CatalogueRow[]> {
    const known = this.parts.get(period);
    const rows = known?.stamp === stamp ? known.rows : await readCataloguePart(this.store, period);
    this.parts.set(period, { stamp, rows });
    return rows;
  }
}

export const meetingListOf = ({ store }: OpenArchive): MeetingList => new MeetingList(store);

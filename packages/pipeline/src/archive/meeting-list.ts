import { compareText, type Store } from '@gistree/core';
import pMap from 'p-map';
import { type CatalogueRow, readCatalogueHead, readCataloguePart } from './catalogue.ts';
import type { OpenArchive } from './open-archive.ts';

/** The catalogue's meetings, kept in memory. Each look costs one small read, and one more for each period that changed. */
export class MeetingList {
  private readonly parts = new Map<string, { stamp: string; rows: CatalogueRow[] }>();
  private current = { stamp: '', rows: [] as CatalogueRow[] };

  constructor(private readonly store: Store) {}

  /** The newest first. The array is the same object until something changes. */
  async rows(): Promise<readonly CatalogueRow[]> {
    const periods = Object.entries(await readCatalogueHead(this.store)).sort(([a], [b]) => compareText(a, b));
    const stamp = periods.map(([, period]) => period.stamp).join();
    if (stamp === this.current.stamp) return this.current.rows;
    const load = async ([period, { stamp }]: (typeof periods)[number]): Promise<CatalogueRow[]> => {
      const known = this.parts.get(period);
      const rows = known?.stamp === stamp ? known.rows : await readCataloguePart(this.store, period);
      this.parts.set(period, { stamp, rows });
      return rows;
    };
    const rows = (await pMap(periods, load, { concurrency: 16 })).flat().reverse();
    this.current = { stamp, rows };
    return rows;
  }
}

export const meetingListOf = ({ store }: OpenArchive): MeetingList => new MeetingList(store);

import { groupBy, sum } from '@gistree/core';
import { type CatalogueRow, readCatalogueHead } from '../archive/catalogue.ts';
import { meetingListOf } from '../archive/meeting-list.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { periodOf } from '../store/keys.ts';
import { inTheirSeries, type Place } from './tracker.ts';

const seriesOf = ({ listing }: CatalogueRow): string => listing.series ?? '';

/**
 * Some meetings in their series, with at least `reach` more on each side where there are any, the oldest first. It reads
 * only the periods that hold those. Beyond `reach`, a place's `earlier` is not whole.
 */
export async function placesAround(archive: OpenArchive, sessionIds: string[], reach: number): Promise<Place[]> {
  const [list, head] = [archive.keep(meetingListOf), await readCatalogueHead(archive.store)];
  const totals = Object.entries(head).sort(([a], [b]) => a.localeCompare(b));
  const own = new Set(sessionIds.map(periodOf));
  const rows = await list.rowsOf(totals.filter(([period]) => own.has(period)));
  const wanted = rows.filter(({ listing }) => sessionIds.includes(listing.sessionId));
  const periods = new Set(own);
  for (const [name, meetings] of groupBy(wanted, seriesOf)) {
    const counts = totals.flatMap(([period, { meetings, series = {} }]) => {
      const count = name ? new Map(Object.entries(series)).get(name) : meetings - sum(Object.values(series));
      return count ? [{ period, count }] : [];
    });
    for (const start of new Set(meetings.map(({ listing }) => periodOf(listing.sessionId)))) {
      const sides = [
        counts.filter(({ period }) => period < start).reverse(),
        counts.filter(({ period }) => period > start),
      ];
      for (const side of sides) {
        let missing = reach;
        for (const { period, count } of side) {
          if (missing > 0) periods.add(period);
          missing -= count;
        }
      }
    }
  }
  const names = new Set(wanted.map(seriesOf));
  const all = await list.rowsOf(totals.filter(([period]) => periods.has(period)));
  return inTheirSeries(all.filter((row) => names.has(seriesOf(row))));
}

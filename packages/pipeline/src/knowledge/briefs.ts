import { briefEntries, briefOf, briefTop } from '@gistree/across/brief';
import { bySeries, digestPage } from '@gistree/across/digest';
import { Pen, pageOf, words } from '@gistree/across/page';
import type { Brief, briefFilterSchema, Digest, digestFilterSchema, Meeting } from '@gistree/across/schema';
import { at, dayOfSession, GistreeError } from '@gistree/core';
import { FILES } from '@gistree/packet';
import type { Scope, TrackedItem } from '@gistree/search/schema';
import { viewerLink } from '@gistree/search/tracking';
import pMap from 'p-map';
import type { z } from 'zod';
import type { OpenArchive } from '../archive/open-archive.ts';
import { loadRecord, peekRecord } from '../archive/records.ts';
import type { Listing } from '../archive/state.ts';
import { isBreakoutOf, KEYS } from '../store/keys.ts';
import { readAliases } from '../told/aliases.ts';
import { daysBefore, todayIn } from './find.ts';
import { finderOf } from './finder.ts';
import { listMeetings } from './list.ts';
import { checkPeriod, resolveScope, resolveSeries } from './resolve.ts';

const [MOST_OF_A_DAY, MOST_SUMMARIES] = [4, 30];

export const meetingOf = ({ sessionId, title, series = null, headline, status, actionItems }: Listing): Meeting => ({
  ...{ sessionId, title, date: dayOfSession(sessionId), series, headline },
  isPartial: status === 'partial',
  itemsSought: actionItems !== null,
  link: viewerLink(sessionId),
  file: KEYS.packet(sessionId) + FILES.summary.path,
});

/** Of every kind, sure or not. */
export async function itemsIn(archive: OpenArchive, scope: Scope, unsure = true): Promise<TrackedItem[]> {
  const query = { ...scope, kind: 'all', unsure, limit: 2 ** 30, offset: 0 } as const;
  return (await archive.keep(finderOf).index.items(query)).items;
}

export async function writeBrief(
  archive: OpenArchive,
  part: string,
  filter: z.infer<typeof briefFilterSchema>,
): Promise<Brief> {
  const [series, asOf] = [await resolveSeries(archive, part), filter.asOf ?? (await todayIn(archive))];
  const scope = { series, to: filter.asOf };
  const { items: listings } = await listMeetings(archive, scope);
  const meetings = listings.map(meetingOf);
  if (!meetings.length) throw new GistreeError('not_found', `The series ${series} had no meeting by ${asOf}`);
  const lastDay = listings.filter(({ sessionId }) => dayOfSession(sessionId) === at(meetings, 0).date);
  const isBreakout = ({ sessionId }: Listing): number =>
    Number(lastDay.some((one) => isBreakoutOf(sessionId, one.sessionId)));
  const mainFirst = lastDay.toSorted((a, b) => isBreakout(a) - isBreakout(b) || b.tokens - a.tokens);
  const latest = await pMap(mainFirst.slice(0, MOST_OF_A_DAY), async (listing) => {
    return { ...meetingOf(listing), summary: (await loadRecord(archive.store, listing.sessionId)).summary };
  });
  const [items, aliases] = [await itemsIn(archive, scope), await readAliases(archive.store)];
  const brief = briefOf({ series, meetings, latest, items, aliases }, asOf);
  const entries = briefEntries(brief, meetings, new Pen(filter.links));
  const wayToMore = "Ask for more tokens, or list the series' items.";
  return { ...brief, ...pageOf(briefTop(brief, meetings.length), entries, filter.maxTokens, wayToMore) };
}

export async function writeDigest(archive: OpenArchive, filter: z.infer<typeof digestFilterSchema>): Promise<Digest> {
  const to = filter.to ?? (await todayIn(archive));
  const from = filter.from ?? daysBefore(to, 6);
  checkPeriod(from, to);
  const scope = await resolveScope(archive, { from, to, series: filter.series });
  const meetings = await pMap(
    (await listMeetings(archive, scope)).items,
    async (listing, index) => {
      const record = index < MOST_SUMMARIES ? await peekRecord(archive.store, listing.sessionId) : null;
      return { ...meetingOf(listing), ...(record && { summary: record.summary }) };
    },
    { concurrency: 8 },
  );
  const settled = await archive.keep(finderOf).index.itemsSettledIn(scope);
  const series = bySeries(meetings, [...(await itemsIn(archive, scope, false)), ...settled]);
  const title = `Digest${scope.series ? ` of ${words(scope.series)}` : ''}: ${from} to ${to}`;
  return { from, to, series, ...digestPage(title, series, filter.maxTokens, new Pen(filter.links)) };
}

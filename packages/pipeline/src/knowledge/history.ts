import { compareText, groupBy } from '@gistree/core';
import { FILES } from '@gistree/packet';
import { viewerLink } from '@gistree/search/tracking';
import pMap from 'p-map';
import type { z } from 'zod';
import { historyPage, storyIn } from '../across/history.ts';
import { Pen } from '../across/page.ts';
import type { History, historyFilterSchema } from '../across/schema.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { peekRecord } from '../archive/records.ts';
import type { Listing } from '../archive/state.ts';
import { KEYS } from '../store/keys.ts';
import { itemsIn, meetingOf } from './briefs.ts';
import { finderOf } from './finder.ts';
import { listMeetings } from './list.ts';
import { resolveScope } from './resolve.ts';

const [MOST_MEETINGS, MOST_MENTIONS] = [2000, 60];

async function entryOf(
  archive: OpenArchive,
  q: string,
  listing: Listing,
  mentions: number,
): Promise<History['entries']> {
  const { sessionId: meeting } = listing;
  const record = await peekRecord(archive.store, meeting);
  if (!record) return [];
  const hits = await archive.keep(finderOf).index.search({ q, meeting, exact: true, limit: MOST_MENTIONS, offset: 0 });
  const byKind = groupBy(hits.items, ({ kind }) => kind === 'speech');
  const said = (byKind.get(true) ?? byKind.get(false) ?? []).map(({ first }) => first).sort((a, b) => a - b);
  const all = await itemsIn(archive, { meeting });
  const named = all.filter(({ link }) => hits.items.some((hit) => hit.link === link)).map(({ id }) => id);
  const { passages, items } = storyIn(record, said, all, new Set(named));
  const file = KEYS.packet(meeting) + FILES.transcript.path;
  const linked = passages.map((passage) => ({
    ...passage,
    link: viewerLink(meeting, `?u=${passage.utterance}`),
    file,
  }));
  return [{ ...meetingOf(listing), mentions, passages: linked, items }];
}

export async function tellHistory(
  archive: OpenArchive,
  subject: string,
  filter: z.infer<typeof historyFilterSchema>,
): Promise<History> {
  const { from, to, series } = await resolveScope(archive, filter);
  const query = { from, to, series, group: 'meeting', order: 'newest', limit: MOST_MEETINGS, offset: 0 } as const;
  const found = await archive.keep(finderOf).index.search({ ...query, q: subject });
  // A meeting that has only some of the words did not deal with the subject.
  const hits = found.fallback === 'partial' ? [] : found.items;
  const suggestion = found.fallback === 'spelling' ? found.suggestion : null;
  const chosen = hits.toSorted((a, b) => (b.matches ?? 0) - (a.matches ?? 0)).slice(0, filter.limit);
  const counts = new Map(chosen.map(({ sessionId, matches = 1 }) => [sessionId, matches]));
  const { items: listings } = await listMeetings(archive, {}, [...counts.keys()]);
  const entries = await pMap(
    listings.sort((a, b) => compareText(a.sessionId, b.sessionId)),
    (listing) => entryOf(archive, suggestion ?? subject, listing, counts.get(listing.sessionId) ?? 1),
    { concurrency: 8 },
  );
  const isCapped = hits.length > 0 && found.isCapped;
  const history = { subject, suggestion, total: hits.length, isCapped, entries: entries.flat() };
  return { ...history, ...historyPage(history, filter.maxTokens, new Pen(filter.links)) };
}

import { companionsOf, type Mentions } from '@gistree/across/discussion';
import { historyPage, storyIn } from '@gistree/across/history';
import { Pen } from '@gistree/across/page';
import type { History, historyFilterSchema } from '@gistree/across/schema';
import { compareText, groupBy } from '@gistree/core';
import { FILES } from '@gistree/packet';
import { viewerLink } from '@gistree/search/tracking';
import pMap from 'p-map';
import type { z } from 'zod';
import type { OpenArchive } from '../archive/open-archive.ts';
import { peekRecord } from '../archive/records.ts';
import type { Listing } from '../archive/state.ts';
import { KEYS } from '../store/keys.ts';
import { itemsIn, meetingOf } from './briefs.ts';
import { finderOf } from './finder.ts';
import { listMeetings } from './list.ts';
import { checkPeriod, resolveScope } from './resolve.ts';

const [MOST_MEETINGS, MOST_MENTIONS] = [2000, 60];

/** What goes with a subject is learned from this many meetings. */
const FOR_COMPANIONS = 8;

/** `links` are those of every hit. */
async function mentionsIn(
  archive: OpenArchive,
  q: string,
  meeting: string,
): Promise<(Mentions & { links: string[] }) | null> {
  const record = await peekRecord(archive.store, meeting);
  if (!record) return null;
  const hits = await archive.keep(finderOf).index.search({ q, meeting, exact: true, limit: MOST_MENTIONS, offset: 0 });
  const byKind = groupBy(hits.items, ({ kind }) => kind === 'speech');
  const said = (byKind.get(true) ?? byKind.get(false) ?? []).map(({ first }) => first).sort((a, b) => a - b);
  // The record may be newer than the index.
  const mentions = said.filter((index) => record.utterances[index]);
  return { record, mentions, subject: q, links: hits.items.map(({ link }) => link) };
}

async function entryOf(
  archive: OpenArchive,
  listing: Listing,
  found: Mentions & { links: string[] },
  companions: string[],
  mentions: number,
): Promise<History['entries']> {
  const { sessionId: meeting } = listing;
  const all = await itemsIn(archive, { meeting });
  const named = all.filter(({ link }) => found.links.includes(link)).map(({ id }) => id);
  const { passages, items } = storyIn(found, companions, all, new Set(named));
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
  checkPeriod(from, to);
  const query = { from, to, series, group: 'meeting', order: 'newest', limit: MOST_MEETINGS, offset: 0 } as const;
  const found = await archive.keep(finderOf).index.search({ ...query, q: subject });
  // A meeting that has only some of the words did not deal with the subject.
  const hits = found.fallback === 'partial' ? [] : found.items;
  const suggestion = found.fallback === 'spelling' ? found.suggestion : null;
  const chosen = hits.toSorted((a, b) => (b.matches ?? 0) - (a.matches ?? 0)).slice(0, filter.limit);
  const counts = new Map(chosen.map(({ sessionId, matches = 1 }) => [sessionId, matches]));
  const { items: listings } = await listMeetings(archive, {}, [...counts.keys()]);
  const look = (meeting: string): ReturnType<typeof mentionsIn> => mentionsIn(archive, suggestion ?? subject, meeting);
  const foremost = new Map(
    await pMap([...counts.keys()].slice(0, FOR_COMPANIONS), async (id) => [id, await look(id)] as const),
  );
  const companions = companionsOf([...foremost.values()].filter((found) => found !== null));
  const entries = await pMap(
    listings.sort((a, b) => compareText(a.sessionId, b.sessionId)),
    async (listing) => {
      const found = foremost.get(listing.sessionId) ?? (await look(listing.sessionId));
      return found ? entryOf(archive, listing, found, companions, counts.get(listing.sessionId) ?? 1) : [];
    },
    { concurrency: 8 },
  );
  const isCapped = hits.length > 0 && found.isCapped;
  const history = { subject, suggestion, total: hits.length, isCapped, entries: entries.flat() };
  return { ...history, ...historyPage(history, filter.maxTokens, new Pen(filter.links)) };
}

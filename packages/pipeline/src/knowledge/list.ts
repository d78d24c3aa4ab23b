import { at, dayOfSession, groupBy } from '@gistree/core';
import { folded } from '@gistree/search/names';
import { scopeSchema } from '@gistree/search/schema';
import { z } from 'zod';
import { meetingListOf } from '../archive/meeting-list.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { type Listing, listingSchema } from '../archive/state.ts';
import { resolveScope } from './resolve.ts';

export const meetingFilterSchema = z.object({
  q: z
    .string()
    .optional()
    .describe(
      "Words, each of which is in the title, the headline, the series or the session id, or is the month's name",
    ),
  ...scopeSchema.omit({ meeting: true }).shape,
  speaker: z.string().max(200).optional().describe('The start of any word of the name of someone who spoke'),
  person: z.string().max(200).optional().describe('In place of `speaker`: someone who spoke, or typed in the chat'),
  limit: z.int().positive().optional().describe('Default: all'),
  cursor: z.string().optional().describe("The previous page's `next`"),
});

export const meetingPageSchema = z.object({
  items: z.array(listingSchema),
  next: z.string().nullable().describe('The cursor of the next page; null on the last'),
  total: z.int(),
});

export const seriesSchema = z.object({
  name: z.string(),
  meetings: z.int(),
  from: z.string().describe('The day of its first meeting'),
  to: z.string().describe('That of its latest'),
});

export type Series = z.infer<typeof seriesSchema>;
export type MeetingFilter = z.infer<typeof meetingFilterSchema>;
export type MeetingPage = z.infer<typeof meetingPageSchema>;

const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const namesMonth = (word: string, day: string): boolean =>
  word.length >= 3 && Boolean(MONTHS[Number(day.slice(5, 7)) - 1]?.startsWith(word));

function matcherOf({ q = '', from, to, series }: MeetingFilter, among?: Set<string>): (listing: Listing) => boolean {
  const words = folded(q).split(/\s+/).filter(Boolean);
  return (listing) => {
    const { sessionId, title, headline } = listing;
    if ((series && listing.series !== series) || (among && !among.has(sessionId))) return false;
    const day = dayOfSession(sessionId);
    if ((from && day < from) || (to && day > to)) return false;
    return words.every(
      (word) =>
        namesMonth(word, day) || folded(`${sessionId} ${title} ${headline} ${listing.series ?? ''}`).includes(word),
    );
  };
}

const listingsOf = async (archive: OpenArchive): Promise<Listing[]> =>
  (await archive.keep(meetingListOf).rows()).map(({ listing }) => listing);

/** The largest first. */
export async function listSeries(archive: OpenArchive): Promise<Series[]> {
  const all = [...groupBy(await listingsOf(archive), ({ series }) => series)].flatMap(([name, own]) => {
    const dayAt = (index: number): string => dayOfSession(at(own, index).sessionId);
    return name ? [{ name, meetings: own.length, from: dayAt(own.length - 1), to: dayAt(0) }] : [];
  });
  return all.sort((a, b) => b.meetings - a.meetings);
}

/** The newest first. The catalogue knows no speakers, so the caller gives the meetings that `speaker` allows as `among`. */
export async function listMeetings(
  archive: OpenArchive,
  filter: MeetingFilter,
  among?: string[],
): Promise<MeetingPage> {
  const { cursor, limit = Infinity, ...narrowing } = filter;
  function pageOf(rest: Listing[], total: number): MeetingPage {
    const items = rest.slice(0, limit);
    return { items, next: rest.length > limit ? (items.at(-1)?.sessionId ?? null) : null, total };
  }
  // The total of a filtered list takes every period.
  if (filter.limit && !among && !Object.values(narrowing).some(Boolean)) {
    const { rows, total } = await archive.keep(meetingListOf).newest(limit + 1, cursor);
    return pageOf(
      rows.map(({ listing }) => listing),
      total,
    );
  }
  const matching = (await listingsOf(archive)).filter(
    matcherOf(await resolveScope(archive, filter), among && new Set(among)),
  );
  return pageOf(cursor ? matching.filter(({ sessionId }) => sessionId < cursor) : matching, matching.length);
}

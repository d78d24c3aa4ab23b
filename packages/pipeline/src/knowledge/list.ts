import { dayOfSession } from '@gistree/core';
import { z } from 'zod';
import { meetingListOf } from '../archive/meeting-list.ts';
import type { OpenArchive } from '../archive/open-archive.ts';
import { type Listing, listingSchema } from '../archive/state.ts';

export const meetingFilterSchema = z.object({
  q: z.string().optional().describe('Words that the title, the headline or the session id must all hold'),
  from: z.iso.date().optional().describe('Meetings on or after this day'),
  to: z.iso.date().optional().describe('Meetings on or before this day'),
  limit: z.int().positive().optional().describe('Default: all'),
  cursor: z.string().optional().describe("The previous page's `next`"),
});

export const meetingPageSchema = z.object({
  items: z.array(listingSchema),
  next: z.string().nullable().describe('The cursor of the next page; null on the last'),
  total: z.int(),
});

export type MeetingFilter = z.infer<typeof meetingFilterSchema>;
export type MeetingPage = z.infer<typeof meetingPageSchema>;

function matcherOf({ q = '', from, to }: MeetingFilter): (listing: Listing) => boolean {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ sessionId, title, headline }) => {
    const day = dayOfSession(sessionId);
    if ((from && day < from) || (to && day > to)) return false;
    return words.every((word) => `${sessionId} ${title} ${headline}`.toLowerCase().includes(word));
  };
}

/** The newest first. */
export async function listMeetings(archive: OpenArchive, filter: MeetingFilter): Promise<MeetingPage> {
  const { cursor, limit = Infinity } = filter;
  const matching = (await archive.keep(meetingListOf).rows()).map(({ listing }) => listing).filter(matcherOf(filter));
  const rest = cursor ? matching.filter(({ sessionId }) => sessionId < cursor) : matching;
  const items = rest.slice(0, limit);
  return { items, next: rest.length > limit ? (items.at(-1)?.sessionId ?? null) : null, total: matching.length };
}

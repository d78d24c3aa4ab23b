import { compareText, groupBy, plural } from '@gistree/core';
import type { TrackedItem } from '@gistree/search/schema';
import { isClear, settles } from '@gistree/search/tracking';
import { type Entry, ownerLead, type Pen, pageOf, paragraphsOf, words } from './page.ts';
import type { Digest, Page } from './schema.ts';

const [AFTER_ITEMS, PARAGRAPH_CHARACTERS] = [1000, 400];

type Meeting = Digest['series'][number]['meetings'][number];

/** `items` has those of the meetings, and any earlier ones that they may have settled. */
export function bySeries(meetings: readonly Meeting[], items: readonly TrackedItem[]): Digest['series'] {
  const shown = [...new Map(items.map((item) => [item.key, item])).values()]
    .filter((item) => isClear(item) && item.status !== 'dismissed')
    .sort((a, b) => compareText(a.sessionId, b.sessionId));
  const oldestFirst = meetings.toSorted((a, b) => compareText(a.sessionId, b.sessionId));
  const itemsOf = groupBy(shown, ({ series }) => series);
  return [...groupBy(oldestFirst, ({ series }) => series)]
    .map(([name, own]) => {
      const [ids, all] = [new Set(own.map(({ sessionId }) => sessionId)), itemsOf.get(name) ?? []];
      const ofKind = (kind: TrackedItem['kind']): TrackedItem[] =>
        all.filter((item) => item.kind === kind && ids.has(item.sessionId));
      const updates = all.filter(
        ({ sessionId, followUps }) =>
          !ids.has(sessionId) && followUps.some((one) => settles(one) && ids.has(one.sessionId)),
      );
      return { name, meetings: own, decisions: ofKind('decision'), actions: ofKind('action'), updates };
    })
    .sort((a, b) => Number(!a.name) - Number(!b.name) || compareText(a.name ?? '', b.name ?? ''));
}

/** Every series gets its first line before any gets its second. The room that is left goes to summaries, evenly. */
export function digestPage(title: string, series: Digest['series'], maxTokens: number, pen: Pen): Page {
  const entries = series.flatMap(({ name, meetings, decisions, actions, updates }): Entry[] => {
    const heading = name ? words(name) : 'Other meetings';
    const part = (below: string, items: TrackedItem[], first: number): Entry[] =>
      items.map((item, index) => {
        return {
          headings: [heading, below],
          text: pen.item(item, ownerLead(item)),
          rank: first + items.length - index,
        };
      });
    return [
      ...meetings.flatMap(({ summary = '', ...meeting }, index) => {
        const [headings, rank] = [[heading], (meetings.length - index - 1) / 2];
        const below = paragraphsOf({ ...meeting, summary }, PARAGRAPH_CHARACTERS).map((text, place) => {
          return { headings, text: `  - ${text}`, rank: AFTER_ITEMS * (place + 1) + rank };
        });
        return [{ headings, text: `- ${pen.meeting(meeting)}`, rank }, ...below];
      }),
      ...part('Decisions', decisions, 0),
      ...part('Action items', actions, 1),
      ...part('Earlier items', updates, 0.5),
    ];
  });
  const count = series.reduce((all, { meetings }) => all + meetings.length, 0);
  const top = `# ${title}\n\n${count ? plural(count, 'meeting') : 'No meetings'}.`;
  return pageOf(top, entries, maxTokens, 'Ask for a shorter period, one series or more tokens.');
}

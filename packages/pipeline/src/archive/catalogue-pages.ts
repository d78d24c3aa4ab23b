import { clip, countTokens, escapeMarkdown, formatCount, formatDuration, groupBy, plural, sum } from '@gistree/core';
import { KEYS } from '../store/keys.ts';
import type { Listing } from './state.ts';

/** The limit of 31,500 tokens, less room for the headings and the guide. */
export const PAGE_ROOM = 30_000;
const MOST_PERIOD_LINES = 400;

const GUIDE = [
  'Read from the top, and stop when you know enough:',
  '',
  "1. Each line here gives a meeting's session id, what it was about, and what it costs to read.",
  "2. The link opens the meeting's packet. Its index has every file's token count; `01-summary.md` comes first.",
  '3. Every decision, action item and question links to the words in the transcript.',
  '4. `gistree show SESSION_ID` gives the top of the summary tree, `--node 2.3` one branch, and `--utterances 120-140` exact words.',
  '5. `gistree search WORDS` and `gistree actions` work across meetings. Programs read `records/` and `trees/`.',
].join('\n');

function lineOf(listing: Listing, root: string): string {
  const { sessionId, title, headline, duration, decisions, actionItems } = listing;
  const facts = [
    ...(listing.status === 'partial' ? [listing.cutShort ? 'PARTIAL: cut short' : 'PARTIAL'] : []),
    ...(listing.date ? [] : ['date guessed']),
    ...(duration === null ? [] : [`${formatDuration(duration)} long`]),
    ...(listing.speakers ? [plural(listing.speakers, 'speaker')] : []),
    ...(decisions === null || actionItems === null
      ? []
      : [plural(decisions, 'decision'), plural(actionItems, 'action')]),
  ];
  const about = headline === title ? '' : `: ${escapeMarkdown(headline)}`;
  const cost = `summary ${formatCount(listing.summaryTokens)} of ${plural(listing.tokens, 'token')}`;
  const name = `[${sessionId}](${root}${KEYS.packetIndex(sessionId)}) ${escapeMarkdown(clip(title, 100))}`;
  return `- ${name}${about} (${[facts.join(', '), cost].filter(Boolean).join('; ')})\n`;
}

/** What a meeting's line costs on any page. */
export const lineTokens = (listing: Listing): number => countTokens(lineOf(listing, '../'));

const pageName = (period: string, index: number): string => `${period}${index ? `-part-${index + 1}` : ''}.md`;

/** A period's pages by key. */
export function periodPages(period: string, rows: { listing: Listing; tokens: number }[]): Map<string, string> {
  const pages: Listing[][] = [];
  let used = Infinity;
  for (const { listing, tokens } of rows) {
    if (used + tokens > PAGE_ROOM) {
      pages.push([]);
      used = 0;
    }
    pages.at(-1)?.push(listing);
    used += tokens;
  }
  return new Map(
    pages.map((listings, index) => {
      const links = [
        '[All periods](../index.md)',
        ...(index > 0 ? [`[Previous](./${pageName(period, index - 1)})`] : []),
        ...(index < pages.length - 1 ? [`[Next](./${pageName(period, index + 1)})`] : []),
      ];
      const part = pages.length > 1 ? `, part ${index + 1} of ${pages.length}` : '';
      const lines = listings.map((listing) => lineOf(listing, '../')).join('');
      return [
        KEYS.cataloguePages + pageName(period, index),
        `# Meetings of ${period}${part}\n\n${links.join(' · ')}\n\n${lines}`,
      ];
    }),
  );
}

const indexPage = (meetings: number, body: string): string =>
  `# Meeting archive\n\n${plural(meetings, 'meeting')}. ${GUIDE}\n${body && `\n${body}`}`;

/** The index of a small archive: every meeting, the newest period first. */
export function wholeIndex(periods: (readonly [string, Listing[]])[]): string {
  const sections = periods.map(
    ([period, listings]) => `## ${period}\n\n${listings.map((l) => lineOf(l, './')).join('')}`,
  );
  return indexPage(sum(periods.map(([, listings]) => listings.length)), sections.join('\n'));
}

/** The index of a large archive: its periods, the newest first. */
export function splitIndex(periods: [string, { meetings: number; tokens: number }][]): string {
  const link = (period: string, text: string): string => `[${text}](${KEYS.cataloguePages}${pageName(period, 0)})`;
  const lines =
    periods.length <= MOST_PERIOD_LINES
      ? periods.map(([period, { meetings, tokens }]) => {
          return `- ${link(period, period)}: ${plural(meetings, 'meeting')}, listed in about ${plural(tokens, 'token')}\n`;
        })
      : [...groupBy(periods, ([period]) => period.slice(0, 4))].map(([year, months]) => {
          return `- ${year}: ${months.map(([period]) => link(period, period.slice(5))).join(' ')}\n`;
        });
  return indexPage(sum(periods.map(([, { meetings }]) => meetings)), `## Periods\n\n${lines.join('')}`);
}

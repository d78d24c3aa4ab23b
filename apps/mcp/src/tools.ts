import { at, durationOf, groupBy, plural, recordSchema, spanSchema } from '@gistree/core';
import {
  itemFilterSchema,
  listingSchema,
  meetingFilterSchema,
  searchFilterSchema,
  seriesSchema,
  shownNodeSchema,
} from '@gistree/pipeline';
import {
  askQuerySchema,
  filtersSchema,
  followUpSchema,
  hitSchema,
  hitsSchema,
  MOST_PASSAGES,
  passageSchema,
  passagesSchema,
  searchQuerySchema,
  trackedItemSchema,
} from '@gistree/search/schema';
import { isClear } from '@gistree/search/tracking';
import { z } from 'zod';
import { quoted, quotedSchema, quotedTurns } from './quoted.ts';
import { packetIndexUri } from './resources.ts';
import { lean, limitOf, offset, rest } from './rows.ts';
import { type Tool, tool } from './tool.ts';

const [MOST_SERIES, MOST_SPEAKERS, MOST_UTTERANCES, MOST_FOLLOW_UPS] = [20, 15, 2000, 2];

const sessionId = z.string().min(1).max(200).describe('A session id, or a unique part of one');
const index = z.int().min(0).max(1e7);

/** The tools that find and read what was said. */
export const TOOLS: Record<string, Tool> = {
  ask: tool({
    title: 'Ask the archive',
    description:
      'Start here for any question about what was said. Gives the passages, of up to 200 words, that answer it best; you write the answer. Name the subject in the words that people would have used, and a speaker or series if you know one. Relevance decides, not date: for the latest word, add `from`.',
    input: filtersSchema.extend({
      question: askQuerySchema.shape.q,
      limit: z.int().min(1).max(20).default(5),
      offset: offset
        .unwrap()
        .max(MOST_PASSAGES - 20)
        .default(0),
    }),
    output: passagesSchema
      .pick({ missing: true, suggestion: true })
      .partial()
      .extend({
        passages: z.array(
          passageSchema.pick({ sessionId: true, topic: true, first: true, last: true }).extend({ text: quotedSchema }),
        ),
      }),
    async run(archive, { question, limit, offset, ...filters }) {
      const found = await archive.ask(question, { ...filters, limit: offset + limit });
      const passages = found.passages.slice(offset).map((one) => ({ ...one, text: quotedTurns(one.utterances) }));
      const page = { ...found, hasMore: passages.length === limit && offset + limit <= MOST_PASSAGES - 20 };
      return {
        rows: passages.length,
        take: (count) => ({
          ...lean({ missing: found.missing.length ? found.missing : null, suggestion: found.suggestion }),
          passages: passages.slice(0, count),
        }),
        more: (count) => rest(page, passages.length, count, offset),
      };
    },
  }),

  search: tool({
    title: 'Search for words',
    description:
      'Use for a name, an identifier or exact words, and to learn when something first or last came up (`order`) or in which meetings (`group`). Searches speech, chat, summaries and items, and gives short snippets. If `fallback` is set, nothing matched as typed.',
    input: searchFilterSchema.extend({ query: searchQuerySchema.shape.q, limit: limitOf(10), offset }),
    output: hitsSchema
      .pick({ fallback: true, suggestion: true, isCapped: true })
      .partial()
      .extend({
        items: z.array(
          hitSchema
            .pick({ speaker: true, owner: true, channel: true, unsure: true, matches: true })
            .partial()
            .extend(hitSchema.pick({ kind: true, sessionId: true, first: true, last: true, snippet: true }).shape),
        ),
      }),
    async run(archive, { query, ...filter }) {
      const found = await archive.search(query, filter);
      const { fallback, suggestion, isCapped } = found;
      const items = found.items.map((hit) =>
        lean({ ...hit, channel: hit.channel === 'talk' ? null : hit.channel, snippet: quoted(hit.snippet) }),
      );
      return {
        rows: items.length,
        take: (count) => ({ ...lean({ fallback, suggestion, isCapped }), items: items.slice(0, count) }),
        more: (count) => rest(found, items.length, count, filter.offset),
      };
    },
  }),

  get_utterances: tool({
    title: 'Read the transcript',
    description:
      'Gives the exact words of a stretch of one meeting. Use it to read on from a passage or a hit, since an outcome often follows its question, and to check a quote.',
    input: z.object({ sessionId, first: index, last: index.optional().describe('Default: 20 utterances in all') }),
    output: spanSchema.extend({
      sessionId: z.string(),
      total: z.int().describe('How many utterances the meeting has'),
      text: quotedSchema,
    }),
    async run(archive, { sessionId, first, last = first + 19 }) {
      const range = `${first}-${Math.min(last, first + MOST_UTTERANCES)}`;
      const shown = await archive.show(await archive.resolve(sessionId), { utterances: range });
      const said = shown.utterances.map((utterance) => ({ ...utterance, time: utterance.start }));
      return {
        rows: said.length,
        take: (count) => ({ ...shown, first, last: first + count - 1, text: quotedTurns(said.slice(0, count)) }),
        more: (count) =>
          first + count <= Math.min(last, shown.total - 1) && `The rest: call again with first ${first + count}.`,
      };
    },
  }),

  list_meetings: tool({
    title: 'List meetings',
    description:
      "Use to see what the archive holds, to learn its series' names, or to find a meeting by date, series, speaker or title. The newest first; a session id starts with its meeting's date.",
    input: meetingFilterSchema.extend({ limit: limitOf(15) }),
    output: z.object({
      total: z.int(),
      series: z.array(seriesSchema).optional().describe('The largest; only on the first page of the whole archive'),
      items: z.array(listingSchema.pick({ sessionId: true, title: true, series: true, headline: true, status: true })),
    }),
    async run(archive, filter) {
      const { items, total, next, indexing } = await archive.list(filter);
      const { limit: _, ...narrowing } = filter;
      const series = Object.keys(narrowing).length ? undefined : (await archive.series()).slice(0, MOST_SERIES);
      return {
        rows: items.length,
        take: (count) => ({ total, series, items: items.slice(0, count).map(lean) }),
        more: (count) =>
          next || count < items.length
            ? `There are more: call again with cursor "${at(items, count - 1).sessionId}".`
            : rest({ hasMore: false, indexing }, count, count, 0),
      };
    },
  }),

  get_meeting: tool({
    title: 'Outline a meeting',
    description:
      "Use to learn what one meeting was about: its summary, who spoke most, and its topics with the utterances that each spans. These are an engine's notes; get_utterances has the words.",
    input: z.object({ sessionId, offset: offset.describe('How many topics to skip') }),
    output: recordSchema
      .pick({ sessionId: true, title: true, date: true, series: true, status: true, summary: true })
      .extend({
        duration: z.number().nullable().describe('Seconds'),
        speakers: z.array(z.string()).describe(`The ${MOST_SPEAKERS} with most utterances`),
        packet: z.string().describe("The resource that lists the meeting's files"),
        topics: z.array(spanSchema.extend({ title: z.string() })),
      }),
    async run(archive, { sessionId, offset }) {
      const record = await archive.meeting(await archive.resolve(sessionId));
      const speakers = [...groupBy(record.utterances, ({ speaker }) => speaker)]
        .sort(([, a], [, b]) => b.length - a.length)
        .flatMap(([speaker]) => speaker ?? []);
      const facts = { duration: durationOf(record.utterances), packet: packetIndexUri(record.sessionId) };
      const topics = record.topics.slice(offset);
      const others = speakers.length - MOST_SPEAKERS;
      return {
        rows: topics.length,
        take: (count) => ({
          ...record,
          ...facts,
          speakers: speakers.slice(0, MOST_SPEAKERS),
          topics: topics.slice(0, count),
        }),
        more: (count) =>
          `${others > 0 ? `The packet names ${plural(others, 'more speaker')}. ` : ''}${rest({ hasMore: false }, topics.length, count, offset)}`.trim(),
      };
    },
  }),

  get_node: tool({
    title: "Walk a meeting's tree",
    description:
      "Use to go through a long meeting from the top when you have no word to search for. A node gives its summary and its subnodes' headlines and sizes; a leaf gives its exact words as `body`.",
    input: z.object({ sessionId, node: z.string().max(100).default('root').describe('Such as 2.3') }),
    output: shownNodeSchema,
    async run(archive, { sessionId, node }) {
      const shown = await archive.show(await archive.resolve(sessionId), { node });
      return { rows: 0, take: () => shown };
    },
  }),

  list_items: tool({
    title: 'List action items and decisions',
    description:
      "Use for who owes what, what was decided, or what is still unanswered, across meetings or in one; the newest first, each with its quote. `status` is a person's word; `suggested` and `followUps` are what later meetings seem to say. An engine found them and misses some, so use ask before you say that there is none.",
    input: itemFilterSchema.omit({ sessionId: true }).extend({ limit: limitOf(20), offset }),
    output: z.object({
      items: z.array(
        trackedItemSchema
          .pick({ owner: true, due: true, answer: true, speaker: true, suggested: true, note: true })
          .extend({
            unsure: hitSchema.shape.unsure,
            isLost: z.boolean().describe('It was marked, and its meeting no longer has it'),
            followUps: z.array(followUpSchema.pick({ relation: true, sessionId: true, utterance: true, quote: true })),
          })
          .partial()
          .extend(trackedItemSchema.pick({ kind: true, id: true, key: true, status: true, text: true }).shape)
          .extend(trackedItemSchema.pick({ quote: true, sessionId: true, utterance: true }).shape),
      ),
    }),
    async run(archive, filter) {
      const found = await archive.items(filter);
      const items = found.items.map((item) => {
        const latest = item.followUps.slice(-MOST_FOLLOW_UPS).map((one) => ({ ...one, quote: quoted(one.quote) }));
        const flags = { unsure: !isClear(item), isLost: !item.isFound };
        return lean({ ...item, ...flags, quote: quoted(item.quote), followUps: latest.length ? latest : null });
      });
      const unjudged = found.dueInWords
        ? ` Not judged, because their date is kept as spoken: ${plural(found.dueInWords, 'item')}. Sort by due, with no date filter, to see them.`
        : '';
      return {
        rows: items.length,
        take: (count) => ({ items: items.slice(0, count) }),
        more: (count) => (rest(found, items.length, count, filter.offset) + unjudged).trim(),
      };
    },
  }),
};

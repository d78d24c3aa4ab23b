import { optionsSchema } from '@gistree/core';
import { askFilterSchema, askResultSchema, shownNodeSchema, shownUtterancesSchema } from '@gistree/pipeline';
import {
  askQuerySchema,
  hitSchema,
  hitsSchema,
  itemQuerySchema,
  searchQuerySchema,
  trackedItemSchema,
  trackedItemsSchema,
} from '@gistree/search/schema';
import { z } from 'zod';
import { settleOptions } from '../intake.ts';
import { indexing, numberedCursor, pageOf, pageQuery } from '../paging.ts';
import type { Routes } from '../service.ts';
import { warningsField } from '../unknown-parameters.ts';

const params = z.object({ id: z.string().describe('A session id') });
const paging = { limit: true, offset: true } as const;
const question = askFilterSchema.extend({ q: askQuerySchema.shape.q });
const answered = { 200: askResultSchema.extend({ indexing }) };
const yesOrNo = z.enum(['true', 'false']).optional();

const TENDING_MILLISECONDS = 30_000;

/** Finding, reading and removing. The heavy part of each runs on the reading thread. */
export const browseRoutes: Routes = (app, service) => {
  const { archive, log } = service;
  const nextOf = (hasMore: boolean, { cursor, limit }: { cursor: number; limit: number }): string | null =>
    hasMore ? String(cursor + limit) : null;

  // An index that exists is kept level, so that searches are quick and removed meetings leave it.
  const tending = setInterval(async () => {
    // Asked on this thread, so that a server where nobody searches never starts another.
    if (!(await archive.here.hasIndex())) return;
    await archive.reader.levelIndex(0).catch((error) => log.warn({ code: error.code }, 'the search index must wait'));
  }, TENDING_MILLISECONDS);
  app.addHook('onClose', async () => clearInterval(tending));

  app.get(
    '/v1/search',
    {
      schema: {
        summary: 'Search speech, summaries and items; the best first',
        querystring: searchQuerySchema.omit(paging).extend({
          exact: yesOrNo.describe('Never fall back to another spelling or to partial matches'),
          limit: z.coerce.number().int().min(1).max(100).default(20),
          cursor: numberedCursor,
        }),
        response: {
          200: pageOf(hitSchema).extend({
            indexing,
            ...hitsSchema.omit({ items: true, hasMore: true }).shape,
            ...warningsField,
          }),
        },
      },
    },
    async ({ query }) => {
      const found = await archive.search(query.q, { ...query, exact: query.exact === 'true', offset: query.cursor });
      return { indexing: null, ...found, next: nextOf(found.hasMore, query) };
    },
  );

  app.get(
    '/v1/ask',
    {
      schema: {
        summary: 'The passages that answer a question best; no model is asked',
        querystring: question.extend({ limit: z.coerce.number().pipe(askQuerySchema.shape.limit).optional() }),
        response: answered,
      },
    },
    async ({ query }) => ({ indexing: null, ...(await archive.ask(query.q, query)) }),
  );

  app.post(
    '/v1/ask',
    {
      schema: {
        summary: "The same, with an answer by the model of `options`, or else of the server's own",
        body: z.strictObject({ ...question.shape, options: optionsSchema.optional() }),
        response: answered,
      },
    },
    async ({ body }) => {
      const options = await settleOptions(service, body.options);
      return { indexing: null, ...(await archive.ask(body.q, { ...body, ...options })) };
    },
  );

  app.get(
    '/v1/actions',
    {
      schema: {
        summary: 'Action items, decisions or open questions across meetings; the newest first',
        querystring: itemQuerySchema.omit(paging).extend({
          kind: itemQuerySchema.shape.kind.default('action'),
          unsure: yesOrNo.describe('Include the items that the engine is unsure of'),
          overdue: yesOrNo.describe('Only open items that were due before today'),
          limit: pageQuery.limit,
          cursor: numberedCursor,
        }),
        response: {
          200: pageOf(trackedItemSchema).extend({
            indexing,
            dueInWords: trackedItemsSchema.shape.dueInWords,
            ...warningsField,
          }),
        },
      },
    },
    async ({ query }) => {
      const found = await archive.items({
        ...query,
        unsure: query.unsure === 'true',
        overdue: query.overdue === 'true',
        offset: query.cursor,
      });
      return { indexing: null, ...found, next: nextOf(found.hasMore, query) };
    },
  );

  app.get(
    '/v1/meetings/:id/nodes/:node',
    {
      schema: {
        summary: 'One node of the tree: root, or such as 2.3',
        params: params.extend({ node: z.string() }),
        response: { 200: shownNodeSchema },
      },
    },
    ({ params }) => archive.show(params.id, { node: params.node }),
  );

  app.get(
    '/v1/meetings/:id/utterances/:range',
    {
      schema: {
        summary: 'A piece of the transcript, such as 120-140',
        params: params.extend({ range: z.string() }),
        response: { 200: shownUtterancesSchema },
      },
    },
    ({ params }) => archive.show(params.id, { utterances: params.range }),
  );

  app.get(
    '/v1/meetings/:id/export.html',
    {
      schema: {
        summary: 'The whole meeting as one file',
        params,
        response: { 200: { content: { 'text/html': { schema: z.string() } } } },
      },
    },
    async ({ params }, reply) => {
      const page = await archive.reader.exportPage(params.id);
      return reply.type('text/html; charset=utf-8').header('content-disposition', 'attachment').send(page);
    },
  );

  app.delete(
    '/v1/meetings/:id',
    { schema: { summary: 'Remove a meeting for good', params, response: { 204: z.null() } } },
    async ({ params }, reply) => {
      await archive.remove(params.id);
      return reply.status(204).send(null);
    },
  );
};

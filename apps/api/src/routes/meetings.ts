import { recordSchema, treeSchema } from '@gistree/core';
import { meetingFilterSchema, meetingPageSchema, seriesSchema } from '@gistree/pipeline';
import { z } from 'zod';
import { indexing, pageQuery } from '../paging.ts';
import type { Routes } from '../service.ts';
import { warningsField } from '../unknown-parameters.ts';

const params = z.object({ id: z.string().describe('A session id') });

export const meetingRoutes: Routes = (app, { archive }) => {
  app.get(
    '/v1/meetings',
    {
      schema: {
        summary: 'List meetings, the newest first',
        querystring: meetingFilterSchema.extend(pageQuery),
        response: { 200: meetingPageSchema.extend({ indexing: indexing.optional(), ...warningsField }) },
      },
    },
    ({ query }) => archive.list(query),
  );

  app.get(
    '/v1/series',
    {
      schema: {
        summary: 'List series, the largest first',
        response: { 200: z.object({ items: z.array(seriesSchema) }) },
      },
    },
    async () => ({ items: await archive.series() }),
  );

  app.get(
    '/v1/meetings/:id',
    { schema: { summary: "A meeting's record", params, response: { 200: recordSchema } } },
    ({ params }) => archive.meeting(params.id),
  );

  app.get(
    '/v1/meetings/:id/tree',
    { config: { isVerbatim: true }, schema: { summary: "A meeting's tree", params, response: { 200: treeSchema } } },
    ({ params }) => archive.tree(params.id),
  );

  const text = { schema: z.string() };
  app.get(
    '/v1/meetings/:id/packet/*',
    {
      schema: {
        summary: "A file of a meeting's packet",
        params: params.extend({ '*': z.string().describe('Such as 00-index.md or 04-entities/decisions.md') }),
        response: { 200: { content: { 'text/markdown': text, 'text/plain': text } } },
      },
    },
    async ({ params: { id, '*': path } }, reply) => {
      const file = await archive.packetFile(id, path);
      return reply.type(`text/${path.endsWith('.md') ? 'markdown' : 'plain'}; charset=utf-8`).send(file);
    },
  );
};

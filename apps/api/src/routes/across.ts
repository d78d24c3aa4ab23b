import {
  briefFilterSchema,
  briefSchema,
  digestFilterSchema,
  digestSchema,
  historyFilterSchema,
  historySchema,
  markedItemSchema,
  markSchema,
  mergeSchema,
  peopleFilterSchema,
  peopleSchema,
  splitSchema,
} from '@gistree/pipeline';
import { searchQuerySchema } from '@gistree/search/schema';
import { z } from 'zod';
import { indexing } from '../paging.ts';
import type { Routes } from '../service.ts';
import { warningsField } from '../unknown-parameters.ts';

/** Keys have no names, so this stands for a caller who gives none. */
const BY = 'api';

const remarks = { indexing, ...warningsField };
const numberFor = (field: z.ZodDefault<z.ZodInt>): z.ZodType<number | undefined> =>
  z.coerce
    .number()
    .pipe(field.unwrap())
    .optional()
    .describe(field.description ?? '');

/** Marks, people, history, briefs and digests. */
export const acrossRoutes: Routes = (app, { archive }) => {
  app.patch(
    '/v1/actions/:key',
    {
      schema: {
        summary: "Set an item's status, or correct it",
        params: z.object({ key: z.string() }),
        body: markSchema,
        response: { 200: markedItemSchema },
      },
    },
    ({ params, body }) => archive.mark(params.key, { by: BY, ...body }),
  );

  app.get(
    '/v1/people',
    {
      schema: {
        summary: 'Each person once, and the pairs who may be one',
        querystring: peopleFilterSchema,
        response: { 200: peopleSchema.extend(remarks) },
      },
    },
    async ({ query }) => ({ indexing: null, ...(await archive.people(query)) }),
  );

  app.post(
    '/v1/people/merge',
    { schema: { summary: 'Say that some labels are one person', body: mergeSchema, response: { 200: peopleSchema } } },
    ({ body }) => archive.mergePeople(body.names, { by: body.by ?? BY }),
  );

  app.post(
    '/v1/people/split',
    { schema: { summary: 'Say that labels are different people', body: splitSchema, response: { 200: peopleSchema } } },
    ({ body }) => archive.splitPeople(body.names, { by: body.by ?? BY }),
  );

  app.get(
    '/v1/history',
    {
      schema: {
        summary: "A subject's story, meeting by meeting",
        querystring: historyFilterSchema.extend({
          q: searchQuerySchema.shape.q,
          limit: numberFor(historyFilterSchema.shape.limit),
          maxTokens: numberFor(historyFilterSchema.shape.maxTokens),
        }),
        response: { 200: historySchema.extend(remarks) },
      },
    },
    async ({ query }) => ({ indexing: null, ...(await archive.history(query.q, query)) }),
  );

  app.get(
    '/v1/brief',
    {
      schema: {
        summary: "What to know before a series' next meeting",
        querystring: briefFilterSchema.extend({
          series: z.string().describe("A series' name, or a unique part of it"),
          maxTokens: numberFor(briefFilterSchema.shape.maxTokens),
        }),
        response: { 200: briefSchema.extend(remarks) },
      },
    },
    async ({ query }) => ({ indexing: null, ...(await archive.brief(query.series, query)) }),
  );

  app.get(
    '/v1/digest',
    {
      schema: {
        summary: 'What happened in a period, by series',
        querystring: digestFilterSchema.extend({ maxTokens: numberFor(digestFilterSchema.shape.maxTokens) }),
        response: { 200: digestSchema.extend(remarks) },
      },
    },
    async ({ query }) => ({ indexing: null, ...(await archive.digest(query)) }),
  );
};

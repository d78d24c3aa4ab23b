// What callers ask and get. It imports little, so that a command or a route can be declared without the code behind it.
import { spanSchema, utteranceSchema } from '@gistree/core';
import { foundItemSchema, hitSchema, itemQuerySchema, searchQuerySchema } from '@gistree/search/schema';
import { z } from 'zod';

const { limit, offset } = searchQuerySchema.shape;

export const searchFilterSchema = searchQuerySchema
  .omit({ q: true })
  .extend({ limit: limit.default(10), offset: offset.default(0) });

export const itemFilterSchema = itemQuerySchema.extend({
  kind: itemQuerySchema.shape.kind.default('action'),
  limit: limit.default(100),
  offset: offset.default(0),
});

export const searchResultSchema = z.object({
  items: z.array(hitSchema),
  hasMore: z.boolean(),
  isCapped: z.boolean().describe('So much matched that only the newest was ranked'),
});

export const itemListSchema = z.object({ items: z.array(foundItemSchema), hasMore: z.boolean() });

const branchSchema = z.object({
  node: z.string().describe("Such as 2.3; 'root' for the top"),
  headline: z.string(),
  words: z.int(),
  tokens: z.int().describe('What its exact words cost to read'),
  utterances: spanSchema,
});

export const shownNodeSchema = branchSchema.extend({
  sessionId: z.string(),
  summary: z.string(),
  subnodes: z.array(branchSchema).optional(),
  body: z.string().optional(),
});

export const shownUtterancesSchema = z.object({
  sessionId: z.string(),
  total: z.int().describe('How many utterances the meeting has'),
  utterances: z.array(utteranceSchema.extend({ index: z.int() })),
});

export type SearchFilter = z.input<typeof searchFilterSchema>;
export type ItemFilter = z.input<typeof itemFilterSchema>;
export type SearchResult = z.infer<typeof searchResultSchema>;
export type ItemList = z.infer<typeof itemListSchema>;
export type Branch = z.infer<typeof branchSchema>;
export type ShownNode = z.infer<typeof shownNodeSchema>;
export type ShownUtterances = z.infer<typeof shownUtterancesSchema>;

// What callers ask and get. It imports little, so that a command or a route can be declared without the code behind it.
import { spanSchema, usageSchema, utteranceSchema } from '@gistree/core';
import {
  askQuerySchema,
  hitSchema,
  hitsSchema,
  itemQuerySchema,
  passagesSchema,
  searchQuerySchema,
  trackedItemsSchema,
} from '@gistree/search/schema';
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

export const searchResultSchema = hitsSchema;

export const askFilterSchema = askQuerySchema.omit({ q: true }).extend({
  limit: askQuerySchema.shape.limit.optional().describe('How many passages. Default: 5, or 10 for a model.'),
});

const citationSchema = hitSchema
  .pick({ sessionId: true, utterance: true, speaker: true, time: true, link: true })
  .extend({
    passage: z.int().describe("Its passage's number, from 1, as the answer's text gives it"),
    quote: z.string().describe("An exact part of the utterance's text"),
  });

export const askResultSchema = passagesSchema.extend({
  answer: z.object({ text: z.string(), citations: z.array(citationSchema) }).nullable(),
  outcome: z
    .enum(['passages_only', 'answered', 'not_said', 'withheld', 'failed'])
    .describe(
      'No model was asked; it answered; the passages do not say; none of its quotes was true; it gave no reply',
    ),
  warnings: z.array(z.string()).optional(),
  usage: usageSchema.optional(),
});

export const itemListSchema = trackedItemsSchema;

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
export type AskFilter = z.input<typeof askFilterSchema>;
export type AskResult = z.infer<typeof askResultSchema>;
export type Citation = z.infer<typeof citationSchema>;
export type ItemFilter = z.input<typeof itemFilterSchema>;
export type SearchResult = z.infer<typeof searchResultSchema>;
export type ItemList = z.infer<typeof itemListSchema>;
export type Branch = z.infer<typeof branchSchema>;
export type ShownNode = z.infer<typeof shownNodeSchema>;
export type ShownUtterances = z.infer<typeof shownUtterancesSchema>;

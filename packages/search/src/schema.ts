import { z } from 'zod';

const ITEM_KIND_NAMES = ['action', 'decision', 'question', 'idea'] as const;
export const hitKindSchema = z.enum(['speech', 'summary', 'topic', ...ITEM_KIND_NAMES]);

const period = {
  from: z.iso.date().optional().describe('Meetings on or after this day'),
  to: z.iso.date().optional().describe('Meetings on or before this day'),
};
const page = { limit: z.number().int().positive(), offset: z.number().int().nonnegative() };

export const searchQuerySchema = z.object({
  q: z.string().min(1).max(500).describe('Words that must all occur; also "a phrase", prefix*, -not and OR'),
  speaker: z.string().max(200).optional().describe("Words of the speaker's name"),
  kind: hitKindSchema.optional(),
  ...period,
  ...page,
});

export const itemQuerySchema = z.object({
  kind: z.enum([...ITEM_KIND_NAMES, 'all']).describe('`question` gives the open ones; `all` gives every item'),
  owner: z.string().max(200).optional().describe('The start of any word of the name of who owns, decided or asked it'),
  dueBy: z.iso.date().optional().describe('Due on or before this day'),
  dueFrom: z.iso.date().optional().describe('Due on or after this day'),
  unsure: z.boolean().optional().describe('Include the items that the engine is unsure of'),
  sessionId: z.string().optional(),
  ...period,
  ...page,
});

const place = {
  sessionId: z.string(),
  title: z.string(),
  date: z.string().describe("The meeting's day"),
  speaker: z.string().nullable(),
  time: z.number().nullable().describe('Seconds into the recording'),
  utterance: z.int(),
  link: z.string().describe('The place in the viewer, below the address of gistree serve'),
  file: z.string().describe('The packet file that holds it, below the archive'),
};

export const hitSchema = z.object({
  kind: hitKindSchema,
  ...place,
  snippet: z.string(),
  highlights: z
    .array(z.object({ from: z.int(), to: z.int() }))
    .describe('The matches in the snippet, in UTF-16 code units'),
});

export const foundItemSchema = z.object({
  kind: z.enum(ITEM_KIND_NAMES),
  id: z.string(),
  text: z.string(),
  owner: z.string().nullable().describe('Who owns, decided or asked it'),
  due: z.string().nullable(),
  answer: z.string().nullable(),
  confidence: z.number(),
  quote: z.string(),
  ...place,
});

export type HitKind = z.infer<typeof hitKindSchema>;
export type SearchQuery = z.infer<typeof searchQuerySchema>;
export type ItemQuery = z.infer<typeof itemQuerySchema>;
export type Hit = z.infer<typeof hitSchema>;
export type FoundItem = z.infer<typeof foundItemSchema>;

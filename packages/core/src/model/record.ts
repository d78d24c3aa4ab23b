import { z } from 'zod';
import { conversationSchema, offsetsSchema, spanSchema } from './conversation.ts';
import { itemsSchema, remarkSchema } from './items.ts';

export const FORMAT_VERSION = 1;

const topicSchema = z.object({ title: z.string(), summary: z.string(), ...spanSchema.shape });

/** A stretch whose notes the offline engine wrote, because the model could not. */
export const gapSchema = spanSchema.extend({ reason: z.string() });

export const recordSchema = z.object({
  formatVersion: z.int(),
  sessionId: z.string(),
  status: z.enum(['complete', 'partial']),
  engine: z.string(),
  model: z.string().nullable(),
  summary: z.string(),
  topics: z.array(topicSchema),
  itemsSought: z.boolean().describe('False when the engine does not know the language: empty lists then mean nothing'),
  ...itemsSchema.shape,
  sentiment: z.array(remarkSchema).nullable().describe('Null when the engine cannot judge the language'),
  gaps: z.array(gapSchema),
  ...conversationSchema.shape,
  sourceWarnings: z.int().describe('How many of the warnings, from the first, come from reading the source'),
  offsets: offsetsSchema,
  sourceDate: z.string().optional().describe("The date with the source's own offset, if that is another day there"),
  sourceLabels: z.array(z.string().nullable()).optional().describe("Each utterance's own label, if any was renamed"),
});

export type Topic = z.infer<typeof topicSchema>;
export type Gap = z.infer<typeof gapSchema>;
export type MeetingRecord = z.infer<typeof recordSchema>;

/** The day with which a session id starts: the meeting's own, or else a guess. */
export const dayOfSession = (sessionId: string): string => sessionId.slice(0, 10);

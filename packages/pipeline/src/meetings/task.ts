import { meetingNotesSchema, noteOptionsSchema, outlineSchema, remarkSchema, transcriptSchema } from '@gistree/core';
import { z } from 'zod';

/** A conversation, wherever it was read from. */
const subjectSchema = z.object({
  /** What reports call it. */
  source: z.string(),
  identity: z.string(),
  origin: z.string(),
  /** When its text was taken from its source. */
  readAt: z.number().default(0),
  transcript: transcriptSchema,
  /** The identity of each of its files alone, if it has several. */
  pieces: z.array(z.string()).optional(),
});

/** One that has its session id and needs work. */
export const taskSchema = subjectSchema.extend({
  sessionId: z.string(),
  options: noteOptionsSchema,
  /** When the meeting had last been written as this task was made; a later write may have done the work already. */
  basedOn: z.string().nullable(),
  /** The model's notes in the archive still hold, so no engine runs. */
  reusesAnalysis: z.boolean(),
});

/** All that the engine made of a meeting. With the transcript, it is enough to write every file. */
export const analysisSchema = z.object({
  identity: z.string(),
  engineKey: z.string(),
  /** Of the stages that made it. */
  versions: z.record(z.string(), z.int()),
  outline: outlineSchema,
  /** With a note for every node. */
  notes: meetingNotesSchema,
  sentiment: z.array(remarkSchema).nullable(),
});

export type Subject = z.infer<typeof subjectSchema>;
export type Task = z.infer<typeof taskSchema>;
export type Analysis = z.infer<typeof analysisSchema>;

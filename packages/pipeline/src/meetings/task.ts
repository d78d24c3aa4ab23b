import {
  meetingNotesSchema,
  noteOptionsSchema,
  outlineSchema,
  remarkSchema,
  sourceRoleSchema,
  transcriptSchema,
} from '@gistree/core';
import { z } from 'zod';

/** One of a meeting's files, as it reads alone. */
export const pieceSchema = z.object({
  role: sourceRoleSchema,
  origin: z.string(),
  identity: z.string(),
  transcript: transcriptSchema,
});

/** A conversation, wherever it was read from. */
const subjectSchema = z.object({
  /** What reports call it. */
  source: z.string(),
  identity: z.string(),
  origin: z.string(),
  /** When its text was taken from its source. */
  readAt: z.number().default(0),
  transcript: transcriptSchema,
  /** If it has several files. */
  pieces: z.array(pieceSchema).optional(),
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

export type Piece = z.infer<typeof pieceSchema>;
export type Subject = z.infer<typeof subjectSchema>;
export type Task = z.infer<typeof taskSchema>;
export type Analysis = z.infer<typeof analysisSchema>;

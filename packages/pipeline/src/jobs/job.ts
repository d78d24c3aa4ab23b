import { outcomeSchema } from '@gistree/core';
import { z } from 'zod';
import { judgedSchema } from '../knowledge/judged.ts';
import { uploadSchema } from '../sources/input.ts';
import { isUnderWay, type JobKind, jobSchema } from './public.ts';

export const JOB_ID = /^[0-9a-z]{9}-[0-9a-f]{10}$/;

/** An outcome, with the input that it came from. */
export const placedOutcomeSchema = outcomeSchema.extend({ place: z.string() });

/** How far one try of a batch has come. The batch's own ticks are its only writer. */
export const progressSchema = z.object({
  plan: z.string(),
  attempt: z.int(),
  timezone: z.string(),
  roots: z.array(z.string()).optional(),
  /** How many inputs planning settled, less those that were put off, which the cursor passes twice. */
  settled: z.int().default(0),
  /** Inputs that need work are numbered; those before the cursor are done or in flight. */
  inputs: z.int(),
  cursor: z.int(),
  inFlight: z.array(z.int()),
  /** Those that are to be added again at the end, each with the meeting that it would make. */
  putOff: z.array(z.object({ index: z.int(), sessionId: z.string() })).default([]),
  hasLeftovers: z.boolean(),
  /** How many outcomes planning gave, for inputs that needed no work. They come first, in large pages. */
  known: z.int().default(0),
  /** The other outcomes fill pages of a fixed size, and wait in the tail until there are enough for one. */
  outcomePages: z.int(),
  tail: z.array(placedOutcomeSchema),
  periods: z.array(z.string()),
  judged: judgedSchema.optional(),
  /** Uploads whose outcomes are safely noted, and that are yet to be deleted. */
  spentUploads: z.array(z.string()),
});

export const storedJobSchema = jobSchema.extend({
  uploadId: z.string().nullable(),
  progress: progressSchema.nullable(),
});

/** What a batch was asked to read. It can be long, so it is kept apart from the job, which is read at every poll. */
export const batchRequestSchema = z.object({
  uploadId: z.string().optional(),
  uploads: z.array(uploadSchema).optional(),
  /** The source roots of the server that accepted it. Workers follow no link out of them. */
  roots: z.array(z.string()).optional(),
});

/** Names one try of one job. It is all that the queue knows of it. */
export interface Ticket {
  id: string;
  attempt: number;
  kind: JobKind;
}

export type StoredJob = z.infer<typeof storedJobSchema>;
export type Progress = z.infer<typeof progressSchema>;
export type PlacedOutcome = z.infer<typeof placedOutcomeSchema>;

export const ticketOf = ({ id, attempt, kind }: Ticket): Ticket => ({ id, attempt, kind });

/** Whether work under this ticket should go no further. */
export const isStopping = (job: StoredJob | null, { attempt }: Ticket): boolean =>
  !job || job.attempt !== attempt || !isUnderWay(job) || job.cancelRequested || job.error !== null;

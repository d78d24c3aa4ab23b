import { countsSchema, failureSchema, optionsSchema, outcomeSchema, timeZoneSchema, usageSchema } from '@gistree/core';
import { interpretationSchema } from '@gistree/hierarchy/schema';
import { z } from 'zod';

// Jobs and schedules as clients see them. It imports little, because every client does import it.

export const jobKindSchema = z.enum(['meetings', 'dialogue', 'hierarchy']);
const jobStatusSchema = z.enum(['queued', 'running', 'needs_input', 'completed', 'partial', 'failed', 'cancelled']);

export const fileStageSchema = z.enum(['chunk', 'summarize', 'combine', 'assemble']);

export const webhookSchema = z
  .string()
  .max(2048)
  .describe("Called when the job ends or needs input. It must be one of the server's GISTREE_WEBHOOK_URLS.");

const eventSchema = z.object({
  type: z.string().describe('job. and its status'),
  timestamp: z.string(),
  data: z.object({
    id: z.string(),
    kind: jobKindSchema,
    status: jobStatusSchema,
    attempt: z.int(),
    schedule: z.string().nullable(),
    counts: countsSchema.extend({ total: z.int() }),
    newFailures: z.int(),
    errorCode: z.string().nullable(),
    links: z.record(z.string(), z.string()),
  }),
});

const deliverySchema = z.object({
  id: z.string().describe('Its webhook-id, which is the same at every try'),
  status: z.enum(['pending', 'delivered', 'failed']),
  tries: z.int(),
  nextTry: z.string().nullable(),
  lastResult: z.string().nullable(),
  event: eventSchema,
});

export const jobSchema = z.object({
  id: z.string(),
  kind: jobKindSchema,
  status: jobStatusSchema,
  counts: countsSchema.extend({ total: z.int() }).describe('Of items. A file that is still to be read counts as one.'),
  usage: usageSchema,
  stages: z
    .object({
      waiting: z.int(),
      chunk: z.int(),
      summarize: z.int(),
      combine: z.int(),
      assemble: z.int(),
      done: z.int(),
    })
    .describe('How many files are at each stage'),
  created: z.string(),
  finished: z.string().nullable(),
  attempt: z.int().describe('1, and one more for each retry'),
  cancelRequested: z.boolean(),
  source: z.string().nullable().describe('Null for an upload'),
  schedule: z.string().nullable(),
  digest: z.boolean().optional().describe('It writes a digest if it takes anything in; `results` then names the route'),
  options: optionsSchema,
  error: failureSchema.nullable().describe('What stopped the whole job'),
  failures: z.array(outcomeSchema).describe('The first failed items; the items route has all'),
  newFailures: z.int().describe('Failed items that had not failed the same way before'),
  title: z.string().optional().describe("What it is about: an upload's files, a dialogue's id, a hierarchy's subject"),
  name: z.string().optional().describe('Of the hierarchy that it made'),
  questions: z.array(z.string()).optional(),
  interpretations: z.array(interpretationSchema).optional(),
  results: z.record(z.string(), z.string()).describe('Routes that give what the job made'),
  webhook: z.string().nullable().default(null),
  deliveries: z
    .array(deliverySchema)
    .default([])
    .describe("The webhook's calls: one for each time that the job ended or needed input"),
});

export const serverLimitsSchema = optionsSchema
  .pick({ maxFileBytes: true, maxUnpackedBytes: true, maxWords: true, maxJsonDepth: true, maxEntities: true })
  .required()
  .extend({ maxUploadBytes: z.int().describe('the largest request') })
  .strip();

export const scheduleNameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'use up to 64 letters, digits, dots, hyphens or underscores');

export const scheduleOrderSchema = z.strictObject({
  cron: z.string().min(1).max(200).describe('Five fields, or six with seconds first'),
  timezone: timeZoneSchema.default('UTC').describe('The zone of the cron line'),
  source: z.string().min(1),
  options: optionsSchema.default({}),
  webhook: webhookSchema.optional(),
  digest: z.boolean().optional().describe('Each run that takes in meetings writes a digest of them, in `digests/`'),
});

const runSchema = z.object({ jobId: z.string(), at: z.string(), status: jobStatusSchema });

export const scheduleSchema = z.object({
  name: z.string(),
  ...scheduleOrderSchema.shape,
  nextRun: z.string(),
  lastRun: runSchema.nullable(),
  lastSuccess: z.string().nullable().describe('When a run last got through its whole source'),
  newFailures: z.int().describe('Items that failed in the last finished run, and had not failed so before'),
});

export type Job = z.infer<typeof jobSchema>;
export type Delivery = z.infer<typeof deliverySchema>;
export type JobKind = z.infer<typeof jobKindSchema>;
export type FileStage = z.infer<typeof fileStageSchema>;
export type Schedule = z.infer<typeof scheduleSchema>;

export const isUnderWay = ({ status }: Pick<Job, 'status'>): boolean => status === 'queued' || status === 'running';

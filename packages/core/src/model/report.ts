import { z } from 'zod';

export const usageSchema = z.object({
  calls: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  costUsd: z.number().nullable().describe('Null when the price is unknown'),
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = Object.freeze({ calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 });

export const addUsage = (a: Usage, b: Usage): Usage => ({
  calls: a.calls + b.calls,
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  costUsd: a.costUsd === null || b.costUsd === null ? null : Number((a.costUsd + b.costUsd).toFixed(9)),
});

export const failureSchema = z.object({ code: z.string(), message: z.string() });

export const outcomeStatusSchema = z.enum(['completed', 'partial', 'unchanged', 'failed', 'skipped', 'pending']);

/** What became of one conversation, or of a file that gave none. */
export const outcomeSchema = z.object({
  source: z.string(),
  status: outcomeStatusSchema,
  sessionId: z.string().optional(),
  warnings: z.array(z.string()).optional(),
  error: failureSchema.optional(),
  known: z.boolean().optional().describe('It failed the same way before'),
  reason: z.string().optional().describe('Why it was skipped or is pending'),
  duplicateOf: z.string().optional().describe('The better export of the same meeting'),
  partOf: z.string().optional().describe('The session id of the meeting that the file is a part of'),
  regroupable: z.boolean().optional().describe('`refresh` would make one meeting of it and other files'),
  absorbed: z.array(z.string()).optional().describe('The session ids that now lead to this meeting'),
  planned: z
    .object({ title: z.string(), series: z.string().nullable(), date: z.string().nullable() })
    .optional()
    .describe('In a dry run, what the meeting would be'),
  cutShort: z.boolean().optional().describe('It is partial because its source broke off'),
  outdated: z.boolean().optional().describe('An older gistree wrote it'),
  usage: usageSchema.optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export const countsSchema = z.object({
  completed: z.int(),
  partial: z.int(),
  unchanged: z.int(),
  failed: z.int(),
  skipped: z.int(),
  pending: z.int(),
});
export type Counts = z.infer<typeof countsSchema>;

export function countOutcomes(outcomes: readonly Outcome[], before?: Counts): Counts {
  const counts = { completed: 0, partial: 0, unchanged: 0, failed: 0, skipped: 0, pending: 0, ...before };
  for (const { status } of outcomes) counts[status]++;
  return counts;
}

export const runReportSchema = z.object({
  dryRun: z.literal(true).optional(),
  counts: countsSchema,
  items: z.array(outcomeSchema),
  usage: usageSchema,
  server: z.string().optional().describe('Where a dry run would have sent the transcripts'),
  error: failureSchema.optional().describe('What stopped the batch early, or kept its catalogue from being written'),
});
export type RunReport = z.infer<typeof runReportSchema>;

export const isAllDone = (counts: Counts): boolean => counts.failed + counts.partial + counts.pending === 0;

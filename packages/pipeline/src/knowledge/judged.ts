import { type Failure, failureSchema, plural } from '@gistree/core';
import { z } from 'zod';

/** How far a batch has come in judging follow-ups. */
export const judgedSchema = z.object({
  /** The last meeting that was looked at. Null once none waits. */
  cursor: z.string().nullable(),
  /** For how many meetings the model gave no answer, and why not for the first. */
  failed: z.int(),
  cause: failureSchema.optional(),
});

export type Judged = z.infer<typeof judgedSchema>;

export const failureOfJudging = ({ failed, cause }: Judged): Failure | undefined =>
  cause && {
    code: cause.code,
    message: `The model did not judge the follow-ups of ${plural(failed, 'meeting')}: ${cause.message}. The rules stand in, and the next run with this engine tries again.`,
  };

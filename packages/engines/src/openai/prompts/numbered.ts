import type { Note, TopicNote } from '@gistree/core';
import { z } from 'zod';
import { upTo } from './common.ts';

export type NumberedNote = Note & { number: number; smallTalk: boolean };

/** A note as the engine gives it. */
export const noteOf = (note?: NumberedNote): TopicNote => ({
  headline: note?.headline ?? '',
  summary: note?.summary ?? '',
  ...(note?.smallTalk && { isSmallTalk: true }),
});

/** The notes for 1 to `count`: by their numbers or, if those are muddled and the count is right, by their order. */
export function inOrder(notes: readonly NumberedNote[], count: number): (NumberedNote | undefined)[] {
  const numbered = Array.from({ length: count }, (_, index) => notes.find(({ number }) => number === index + 1));
  return numbered.includes(undefined) && notes.length === count ? [...notes] : numbered;
}

/** The server is told the exact count. Where it does not enforce that, extra notes are harmless and missing ones are not. */
export const numberedNotesSchema = (count: number): z.ZodType<NumberedNote[]> =>
  z
    .array(
      z.object({ number: z.int(), headline: upTo(100), summary: upTo(500), smallTalk: z.boolean().default(false) }),
    )
    .superRefine((notes, context) => {
      const missing = inOrder(notes, count).flatMap((note, index) => (note?.summary.trim() ? [] : index + 1));
      if (missing.length) context.addIssue({ code: 'custom', message: `no summary for number ${missing.join(', ')}` });
    })
    .meta({ minItems: count, maxItems: count });

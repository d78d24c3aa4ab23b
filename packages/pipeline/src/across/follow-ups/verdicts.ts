import type { MeetingRecord } from '@gistree/core';
import { relationSchema } from '@gistree/search/schema';
import { z } from 'zod';
import type { Link } from './find.ts';
import type { Subject } from './subjects.ts';

/** What a model made of one meeting's words on earlier items. It holds no word of those items. */
export const verdictsSchema = z.object({
  /** Of the meeting's text and of the earlier items. */
  basis: z.string(),
  /** By the item's key; null where the model saw no link. */
  links: z.record(z.string(), z.object({ relation: relationSchema, utterance: z.int(), quote: z.string() }).nullable()),
});

export type Verdicts = z.infer<typeof verdictsSchema>;

/** The model's word replaces that of the rules, as long as its quote is still where it was. */
export function withVerdicts(
  byRules: readonly Link[],
  subjects: readonly Subject[],
  { links }: Verdicts,
  { utterances }: MeetingRecord,
): Link[] {
  return subjects.flatMap((subject): Link[] => {
    const verdict = links[subject.key];
    if (verdict === null) return [];
    return verdict && utterances[verdict.utterance]?.text.includes(verdict.quote)
      ? [{ ...verdict, subject, judgedBy: 'model' }]
      : byRules.filter((link) => link.subject === subject);
  });
}

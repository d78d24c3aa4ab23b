// What a model is shown of a meeting, and how its word replaces that of the rules.
import { at, digest, type MeetingRecord, sum } from '@gistree/core';
import { relationSchema } from '@gistree/search/schema';
import { z } from 'zod';
import { findLinks, type Link, Talk } from './find.ts';
import { type Subject, sentencesOf } from './subjects.ts';

const MOST_PLACES = 2;
/** These bound what one meeting costs. One that has no more characters is shown whole, since it may use other words. */
export const MOST_CHARACTERS = 8000;
const MOST_CANDIDATES = 30;

/** What a model made of one meeting's words on earlier items. It holds no word of those items. */
export const verdictsSchema = z.object({
  /** Of the meeting's text and the model. */
  basis: z.string(),
  /** Null where the model saw no link. */
  links: z.record(z.string(), z.object({ relation: relationSchema, utterance: z.int(), quote: z.string() }).nullable()),
});

export type Verdicts = z.infer<typeof verdictsSchema>;

/** An item that is worded anew is judged anew. */
export const verdictKeyOf = ({ key, text }: Subject): string => `${key} ${digest(text).slice(0, 6)}`;

/**
 * The items that the meeting most likely speaks of, each with the utterances around its likeliest sentences. What the
 * rules would link comes first, so that the model can overrule them.
 */
export function candidatesIn(
  { utterances }: MeetingRecord,
  subjects: readonly Subject[],
): { subject: Subject; utterances: number[] }[] {
  const talk = new Talk(sentencesOf(utterances));
  const byRules = new Map(findLinks(subjects, talk).map((link) => [link.subject, link]));
  const ranked = subjects
    .toReversed()
    .map((subject) => {
      const likely = talk.about(subject.terms).filter(({ weight }) => weight >= 1);
      const best = likely.sort((a, b) => b.weight - a.weight).slice(0, MOST_PLACES);
      const link = byRules.get(subject);
      const middles = [
        ...(link ? [link.utterance] : []),
        ...best.map(({ index }) => at(talk.sentences, index).utterance),
      ];
      const around = middles.flatMap((middle) => [middle - 1, middle, middle + 1]).filter((index) => utterances[index]);
      const lead = link ? (link.relation === 'mentioned' ? 10 : 100) : 0;
      return {
        subject,
        utterances: [...new Set(around)],
        score: lead + (best[0]?.weight ?? 0) + Number(subject.isSure),
      };
    })
    .sort((a, b) => b.score - a.score);
  const lengthOf = (indexes: Iterable<number>): number =>
    sum(Array.from(indexes, (index) => at(utterances, index).text.length));
  if (lengthOf(utterances.keys()) <= MOST_CHARACTERS)
    return ranked.slice(0, MOST_CANDIDATES).map(({ subject }) => ({ subject, utterances: [...utterances.keys()] }));
  let shown = new Set<number>();
  const chosen: typeof ranked = [];
  for (const next of ranked) {
    const more = new Set([...shown, ...next.utterances]);
    if (!next.utterances.length || chosen.length === MOST_CANDIDATES || lengthOf(more) > MOST_CHARACTERS) continue;
    shown = more;
    chosen.push(next);
  }
  return chosen;
}

/** A verdict holds as long as its quote is still where it was. */
export function withVerdicts(
  byRules: readonly Link[],
  subjects: readonly Subject[],
  { links }: Verdicts,
  { utterances }: MeetingRecord,
): Link[] {
  return subjects.flatMap((subject): Link[] => {
    const verdict = links[verdictKeyOf(subject)];
    if (verdict === null) return [];
    return verdict && utterances[verdict.utterance]?.text.includes(verdict.quote)
      ? [{ ...verdict, subject, judgedBy: 'model' }]
      : byRules.filter((link) => link.subject === subject);
  });
}

import type { Remark } from '@gistree/core';
import { anyCueOf } from '../cues/any-cue.ts';
import type { Cues } from '../cues/cues.ts';
import { evidenceOf, type Sentence } from '../reading/sentences.ts';

/** The sentences that clearly praise or complain. A bare "Great." only takes the floor, and a mixed one is left out. */
export function findRemarks(sentences: readonly Sentence[], { feelings, talk }: Cues): Remark[] {
  const anyCue = anyCueOf(feelings.words);
  const feels = ({ text, words, mark }: Sentence): boolean => words.length > 1 && mark !== '?' && anyCue.test(text);
  return sentences.filter(feels).flatMap((sentence) => {
    const { text } = sentence;
    const felt = feelings.words.flatMap(([pattern, score]) => {
      const match = pattern.exec(text);
      const lead = match ? text.slice(0, match.index) : '';
      if (!match || talk.condition.test(lead)) return [];
      // "Not great" is a mild complaint, but "not worried" is no praise.
      if (feelings.negation.test(lead.slice(-30))) return score > 0 ? [{ word: match[0], score: -0.5 }] : [];
      return [{ word: match[0], score }];
    });
    const [first] = felt;
    if (!first || felt.some(({ score }) => score * first.score < 0)) return [];
    const evidence = evidenceOf(sentence);
    const quoted = evidence.find(({ quote }) => quote.includes(first.word)) ?? evidence[0];
    return quoted ? [{ ...quoted, score: first.score }] : [];
  });
}

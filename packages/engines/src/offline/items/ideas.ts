import type { Finding } from '@gistree/core';
import { anyCueOf } from '../cues/any-cue.ts';
import { polished } from '../notes/summaries.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { termsOf } from '../reading/reading.ts';
import { evidenceOf, type Sentence } from '../reading/sentences.ts';
import type { Context } from './context.ts';

const LEAST_CONFIDENCE = 0.5;

/** Suggestions that name something. No corpus labels them, so the confidence is the cue's, less for halting speech. */
export function findIdeas(sentences: readonly Sentence[], context: Context): Finding[] {
  const { choices, talk } = context.cues;
  const anyCue = anyCueOf(choices.ideas);
  const hasCue = ({ text, words }: Sentence): boolean => words.length > 4 && anyCue.test(text);
  return sentences.filter(hasCue).flatMap((sentence) => {
    const { text, words } = sentence;
    const [cue, strength = 0] = choices.ideas.find(([pattern]) => pattern.test(text)) ?? [];
    if (!cue || termsOf(sentence).length < 2 || sentence.transition) return [];
    const lead = text.slice(0, text.search(cue));
    if (talk.unreal.test(lead) || talk.smallTalk.test(text)) return [];
    const isClear =
      lead.length < 30 && words.length < 35 && words.some(({ kind }) => kind === 'noun' || kind === 'either');
    const confidence = Number((strength * fluencyOf(sentence, context) ** 0.5 * (isClear ? 1 : 0.7)).toFixed(2));
    return confidence < LEAST_CONFIDENCE
      ? []
      : [{ text: polished(sentence, context), confidence, evidence: evidenceOf(sentence) }];
  });
}

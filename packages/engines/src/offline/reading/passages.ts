import type { Utterance } from '@gistree/core';
import { languageOf, memoised } from '@gistree/core/language';
import { type Reading, readingOf } from './reading.ts';

const SENTENCE = /[^.?!。？！]+[.?!。？！]*\s*/g;
/** By language: a quick test that most of its sentences pass, and few of any other's. */
const SIGNS = { en: /\b(?:the|i'll|we'll|i will|let's|you|to|and|that)\b/i, bg: /[а-я]{2} [а-я]{2}/ };

/** From the first sentence that passes to the last, in one piece, so that a quote from it is a part of its utterance. */
const passageIn = (sentences: string[], passes: (sentence: string) => boolean): string =>
  sentences.slice(Math.max(0, sentences.findIndex(passes)), sentences.findLastIndex(passes) + 1).join('');

/**
 * A meeting with nothing left but its sentences in a second language that has cues: Bulgarian in an English meeting, and
 * English in any other. Utterances keep their places. Null if there are no such sentences.
 */
export const secondLanguageOf = memoised((utterances: readonly Utterance[]): Reading | null => {
  const code = readingOf(utterances).lexicon.code === 'en' ? 'bg' : 'en';
  const isIn = (sentence: string): boolean => SIGNS[code].test(sentence) && languageOf(sentence) === code;
  if (!utterances.some(({ text }) => SIGNS[code].test(text))) return null;
  const kept = utterances.map((utterance) => ({
    ...utterance,
    text: passageIn(utterance.text.match(SENTENCE) ?? [], isIn),
  }));
  const reading = readingOf(kept);
  return reading.lexicon.code === code ? reading : null;
});

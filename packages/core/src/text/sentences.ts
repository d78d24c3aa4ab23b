import { oneLine, segmentsOf } from './words.ts';

const ABBREVIATION =
  /(?<![\p{L}'’])(\p{L}|Mr|Mrs|Ms|Mme|Dr|Prof|Rt|Hon|hon|Sen|Rep|Gov|St|No|Fig|vs|cf|approx|etc|Inc|Jr|Sr|Lib)\.$/u;

const INNER_STOP = /\p{Sentence_Terminal}(?!$)/gu;

let sentenceBreaks: Intl.Segmenter | undefined;

/**
 * Sentences as `Intl.Segmenter` finds them, except that none ends after an initial or a common abbreviation, or before
 * a lower-case letter. They join to the text.
 */
export function splitSentences(text: string): string[] {
  sentenceBreaks ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  const sentences: string[] = [];
  let previous = '';
  for (const { segment } of segmentsOf(sentenceBreaks, text, 4000)) {
    const continues = ABBREVIATION.test(previous.trimEnd().slice(-8)) || /^\p{Ll}/u.test(segment);
    if (sentences.length && continues) sentences[sentences.length - 1] += segment;
    else sentences.push(segment);
    previous = segment;
  }
  return sentences;
}

const saysSomething = (sentence: string): boolean => /[\p{L}\p{N}]/u.test(sentence);

export const countSentences = (text: string): number => splitSentences(text).filter(saysSomething).length;

/** The first `most` sentences, on one line. */
export function firstSentences(text: string, most: number): string {
  // Splitting is slow, and a text has at most one sentence more than it has stops before its end.
  if ((text.match(INNER_STOP)?.length ?? 0) < most) return oneLine(text);
  let seen = 0;
  const kept = splitSentences(oneLine(text)).filter((sentence) => {
    if (saysSomething(sentence)) seen++;
    return seen <= most;
  });
  return kept.join('').trim();
}

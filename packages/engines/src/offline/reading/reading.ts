import { floorIndex, type Span, type Utterance } from '@gistree/core';
import { type Lexicon, memoised, speechOf, stemOf } from '@gistree/core/language';
import type { Cues } from '../cues/cues.ts';
import { CUES } from '../cues/index.ts';
import { type People, peopleOf } from './people.ts';
import { isVerbatim, type Sentence, sentencesOf } from './sentences.ts';

/** A whole meeting, analysed. Every window is read against it, so nothing is missed at a window's edge. */
export interface Reading {
  utterances: readonly Utterance[];
  lexicon: Lexicon;
  /** Null for a language that has no table. */
  cues: Cues | null;
  /** Whether the transcript keeps every false start. */
  isRough: boolean;
  people: People;
  sentences: Sentence[];
  /** For each term: how often it is said. */
  counts: Int32Array;
  /** For each sentence, and then for the end: how many words come before it. */
  wordsBefore: number[];
  /** The sentences that start in a span. */
  within(span: Span): Sentence[];
}

export const readingOf = memoised((utterances: readonly Utterance[]): Reading => {
  const speech = speechOf(utterances);
  const { lexicon } = speech;
  const cues = lexicon.code && CUES[lexicon.code];
  const isRough = isVerbatim(speech);
  const sentences = sentencesOf(utterances, speech, cues?.talk, isRough);
  const counts = new Int32Array(speech.terms);
  const wordsBefore = [0];
  for (const { words, index } of sentences) {
    for (const { term } of words) if (term >= 0) counts[term] = (counts[term] ?? 0) + 1;
    wordsBefore.push((wordsBefore[index] ?? 0) + words.length);
  }
  const starts = [-1, ...sentences.map(({ utterance }) => utterance)];
  const within = ({ first, last }: Span): Sentence[] =>
    sentences.slice(floorIndex(starts, first - 1), floorIndex(starts, last));
  return { utterances, lexicon, cues, isRough, people: peopleOf(utterances), sentences, counts, wordsBefore, within };
});

/** The distinct content words of a sentence. */
export function termsOf({ words }: Pick<Sentence, 'words'>): number[] {
  const terms: number[] = [];
  for (const { term } of words) if (term >= 0 && !terms.includes(term)) terms.push(term);
  return terms;
}

/** How many of a sentence's words name something: figures and dates count too. */
export const substanceOf = ({ words }: Sentence): number =>
  words.filter(({ term, kind }) => term >= 0 || kind === 'number' || kind === 'vague').length;

/** The stems of the content words of any text, such as an item that a model wrote. */
export function stemsOf(text: string, lexicon: Lexicon): Set<string> {
  const stems = new Set<string>();
  for (const word of text.slice(0, 1000).match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}'-]*/gu) ?? []) {
    const stem = stemOf(word, lexicon);
    if (stem !== null) stems.add(stem);
  }
  return stems;
}

export function sharedCount<T>(some: Iterable<T>, others: ReadonlySet<T>): number {
  let shared = 0;
  for (const one of some) if (others.has(one)) shared++;
  return shared;
}

export const capitalised = (text: string): string =>
  text.replace(/^\P{L}?\p{Ll}(?!\p{Lu})/u, (start) => start.toUpperCase());

/** Without the punctuation at its end. */
export function unstopped(text: string): string {
  let end = text.length;
  while (end && ' .,;:!?…—–。！？、-'.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

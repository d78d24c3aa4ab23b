import { floorIndex, type Span, sum, type Utterance } from '@gistree/core';
import { type Lexicon, memoised, speechOf, stemOf, talkOf, type Word } from '@gistree/core/language';
import type { Cues } from '../cues/cues.ts';
import { CUES } from '../cues/index.ts';
import type { Style } from './grouping.ts';
import { type People, peopleOf } from './people.ts';
import { type Sentence, sentencesOf, styleOf } from './sentences.ts';
import { type Spellings, spellingsOf } from './spellings.ts';
import { type Odds, scorerOf } from './wording.ts';

/** A whole meeting, analysed. Every window is read against it, so nothing is missed at a window's edge. */
export interface Reading {
  utterances: readonly Utterance[];
  lexicon: Lexicon;
  /** Null for a language that has no table. */
  cues: Cues | null;
  style: Style;
  /** Whether people ramble, halt or make speeches, so that a sentence with the grammar of an item is seldom one. */
  isLoose: boolean;
  /** From 0 to 1: how far they think aloud together, in short turns that are full of fillers. */
  halting: number;
  people: People;
  spellings: Spellings;
  sentences: Sentence[];
  /** For each term: how often it is said. */
  counts: Int32Array;
  /** The terms of the utterances that are not read: of the chat and the notes, which nobody misheard. */
  written: Set<number>;
  /** For each sentence, and then for the end: how many words come before it. */
  wordsBefore: number[];
  /** The sentences that start in a span. */
  within(span: Span): Sentence[];
}

/** In words. A shorter meeting is always plain, and a longer one never is. */
const PLAIN = { always: 500, never: 7000, longestTurns: 50 };

function mannerOf(
  sentences: readonly Sentence[],
  spoken: readonly Word[][],
  style: Style,
  cues: Cues | null,
): Pick<Reading, 'isLoose' | 'halting'> {
  const words = sum(spoken.map(({ length }) => length));
  const turns = sentences.filter(({ speaker }, index) => speaker !== sentences[index - 1]?.speaker).length;
  const mended = sentences.filter(({ repairs }) => repairs).length / (sentences.length + 1);
  const isRough = style !== 'edited' || mended > 0.12 || (turns > 1 && words / turns > PLAIN.longestTurns);
  const isLoose =
    cues?.talk.wording !== undefined &&
    words > PLAIN.always / (style === 'captioned' ? 4 : 1) &&
    (isRough || words > PLAIN.never);
  return { isLoose, halting: style === 'verbatim' ? Math.max(0, Math.min(1, (40 - words / turns) / 20)) : 0 };
}

/** The utterances that `isRead` leaves out still show how names are spelt. */
function read(utterances: readonly Utterance[], isRead: (index: number) => boolean): Reading {
  const speech = speechOf(utterances);
  const { lexicon } = speech;
  const cues = lexicon.code && CUES[lexicon.code];
  const spoken = speech.words.map((words, index) => (isRead(index) ? words : []));
  const style = styleOf(spoken, cues?.talk);
  const people = peopleOf(utterances, isRead);
  const spellings = spellingsOf(speech, people);
  const sentences = sentencesOf(utterances, spoken, spellings, cues?.talk, style, lexicon);
  const counts = new Int32Array(speech.terms);
  const wordsBefore = [0];
  for (const { words, index } of sentences) {
    for (const { term } of words) if (term >= 0) counts[term] = (counts[term] ?? 0) + 1;
    wordsBefore.push((wordsBefore[index] ?? 0) + words.length);
  }
  const written = new Set(speech.words.filter((_, index) => !isRead(index)).flatMap((words) => termsOf({ words })));
  const starts = [-1, ...sentences.map(({ utterance }) => utterance)];
  const within = ({ first, last }: Span): Sentence[] =>
    sentences.slice(floorIndex(starts, first - 1), floorIndex(starts, last));
  const manner = mannerOf(sentences, spoken, style, cues);
  return {
    utterances,
    lexicon,
    cues,
    style,
    ...manner,
    people,
    spellings,
    sentences,
    counts,
    written,
    wordsBefore,
    within,
  };
}

/** The talk of a meeting, without its chat and its written notes. */
export const readingOf = memoised((utterances: readonly Utterance[]) => read(utterances, talkOf(utterances)));

/** The rest, for the stretches in which nobody talks. */
export const writingOf = memoised((utterances: readonly Utterance[]) => {
  const isTalk = talkOf(utterances);
  return read(utterances, (index) => !isTalk(index));
});

const UNLIKELY = -9;

/** By role, for each sentence: the log odds, by its wording alone, that it is a task, is a decision, or is fit for a summary. */
export const oddsOf = memoised(({ sentences, cues }: Reading): Odds => {
  const unlikely = (): Float64Array => new Float64Array(sentences.length).fill(UNLIKELY);
  const odds = { actionItems: unlikely(), decisions: unlikely(), summary: unlikely() };
  if (cues?.talk.wording) scorerOf(cues.talk.wording)(sentences, odds);
  return odds;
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

import { at, type Evidence, type Utterance } from '@gistree/core';
import type { Kind, Speech, Word } from '@gistree/core/language';
import type { TalkCues } from '../cues/cues.ts';
import { leadInLength, tidy } from './tidy.ts';

/** The words of a sentence that lie in one utterance. */
interface Piece {
  utterance: number;
  words: Word[];
}

/** A sentence may run over several cues, with other people's interjections between them. */
export interface Sentence {
  index: number;
  speaker: string | null;
  /** Where it starts. */
  utterance: number;
  pieces: Piece[];
  /** Tidied. */
  said: string;
  /** Tidied, and without a lead-in such as "Okay, so". */
  text: string;
  /** The words of `text`. */
  words: Word[];
  /** The punctuation with which it ended. */
  mark: Word['mark'];
  /** How many words tidying took out. */
  repairs: number;
  /** Negative until `fluencyOf` has worked it out. */
  fluency: number;
}

const MOST_WORDS = 70;
const MOST_INTERJECTIONS = 3;
const ABBREVIATION = /^(?:Mrs?|Ms|Mme|Dr|Prof|Rt|[Hh]on|St|vs|approx|e\.g|i\.e|[ap]\.m|г|гр|напр|т\.е)$/;
const FUNCTION_WORDS = new Set<Kind>(['subject', 'conjunction', 'determiner', 'auxiliary', 'response', 'filler']);
const isUpper = (word: Word): boolean => word.bare[0] !== word.lower[0];
const isLower = ({ bare }: Word): boolean => bare.charAt(0) !== bare.charAt(0).toUpperCase();

function endsSentence(word: Word, next: Word, rough: boolean): boolean {
  if (next.kind === 'mark' && next.mark) return false;
  if (word.mark === '?') return true;
  if (word.mark === '.') return !isLower(next) && !ABBREVIATION.test(word.bare) && !/^[A-HJ-Z]\. $/.test(word.text);
  // In a verbatim transcript, a capital is all that marks a fresh start after a broken sentence.
  return (
    rough && isUpper(next) && FUNCTION_WORDS.has(next.kind) && !/^I\b|^A$|^OK$/.test(next.bare) && word.kind !== 'mark'
  );
}

/** Whether an utterance goes on with a sentence that its speaker left open. */
function continues(open: readonly Piece[], words: readonly Word[], talk: TalkCues | undefined): boolean {
  const [piece, first] = [at(open, open.length - 1), words.find(({ kind }) => kind !== 'filler')];
  const last = piece.words.findLast(({ kind }) => kind !== 'filler');
  if (!first || !last || last.mark === '.' || last.mark === '?' || last.kind === 'response') return false;
  if (open.reduce((total, { words }) => total + words.length, words.length) > MOST_WORDS) return false;
  if (!talk) return !isUpper(first) && (last.mark === ',' || isLower(first));
  if (isUpper(first) && first.kind !== 'noun' && !/^I\b/.test(first.bare)) return false;
  const opening = at(open, 0).words.find(({ lower, kind }) => kind !== 'filler' && !talk.leadIns.has(lower));
  if (open.length === 1 && talk.subordinators.has(opening?.lower ?? '')) return true;
  if (talk.subordinators.has(first.lower)) return last.kind !== 'conjunction';
  if (FUNCTION_WORDS.has(first.kind))
    return (
      !last.mark &&
      first.kind !== 'response' &&
      (last.term < 0 || first.kind === 'determiner') &&
      first.kind !== 'conjunction'
    );
  return true;
}

function groupPieces(
  utterances: readonly Utterance[],
  speech: Speech,
  talk: TalkCues | undefined,
  rough: boolean,
): Piece[][] {
  const sentences: Piece[][] = [];
  const latest = new Map<string | null, Piece[]>();
  let lastSubstance = -1;
  speech.words.forEach((words, utterance) => {
    const { speaker } = at(utterances, utterance);
    let open = latest.get(speaker);
    const left = open?.at(-1)?.utterance ?? -1;
    if (open && (utterance - left > MOST_INTERJECTIONS || lastSubstance > left || !continues(open, words, talk)))
      open = undefined;
    for (let [from, to] = [0, 1]; to <= words.length; to++) {
      const [word, next] = [words[to - 1] as Word, words[to]];
      const isLong = to - from >= (word.mark || next?.kind === 'conjunction' ? MOST_WORDS - 20 : MOST_WORDS);
      if (next && !isLong && !endsSentence(word, next, rough)) continue;
      const pieces = open ?? [];
      if (!open) sentences.push(pieces);
      pieces.push({ utterance, words: to - from === words.length ? words : words.slice(from, to) });
      latest.set(speaker, pieces);
      [open, from] = [undefined, to];
    }
    if (words.length > 3) lastSubstance = utterance;
  });
  return sentences;
}

export function textOf(words: readonly Word[]): string {
  let text = '';
  for (const { shown } of words) text += shown;
  return text.trimEnd();
}

/** The question mark of a "you know?" or a "huh?" goes with it. */
function markOf(spoken: readonly Word[], tidied: readonly Word[]): Word['mark'] {
  const last = spoken.findLast(
    ({ kind, mark }) => mark === '?' || mark === '.' || (kind !== 'filler' && kind !== 'mark'),
  );
  return last?.mark === '?' && !tidied.includes(last) && /^(?:know|huh|eh|hmm?)$/.test(last.lower)
    ? '.'
    : (last?.mark ?? '');
}

/** Whether a transcript is verbatim English, with every false start kept. */
export function isVerbatim(speech: Speech): boolean {
  let [count, fillers] = [0, 0];
  for (const words of speech.words) {
    count += words.length;
    for (const { kind } of words) if (kind === 'filler') fillers++;
  }
  return speech.lexicon.code === 'en' && fillers > count / 100;
}

export function sentencesOf(
  utterances: readonly Utterance[],
  speech: Speech,
  talk: TalkCues | undefined,
  rough: boolean,
): Sentence[] {
  const sentences: Sentence[] = [];
  for (const pieces of groupPieces(utterances, speech, talk, rough)) {
    const { utterance, words: first } = at(pieces, 0);
    const spoken = pieces.length > 1 ? pieces.flatMap(({ words }) => words) : first;
    const tidied = tidy(spoken, talk, rough);
    if (!tidied.length) continue;
    const words = tidied.slice(leadInLength(tidied, talk));
    const said = textOf(tidied);
    sentences.push({
      index: sentences.length,
      speaker: at(utterances, utterance).speaker,
      utterance,
      pieces,
      said,
      text: words.length === tidied.length ? said : textOf(words),
      words,
      mark: markOf(spoken, tidied),
      repairs: spoken.length - tidied.length,
      fluency: -1,
    });
  }
  return sentences;
}

/** The exact words of a sentence. Pieces that add no substance are left out. */
export function evidenceOf({ pieces }: Pick<Sentence, 'pieces'>): Evidence[] {
  const telling = pieces.filter(({ words }) => words.length > 3 || words.some(({ term }) => term >= 0));
  return (telling.length ? telling : pieces.slice(0, 1)).map(({ utterance, words }) => ({
    utterance,
    quote: words
      .map(({ text }) => text)
      .join('')
      .trim(),
  }));
}

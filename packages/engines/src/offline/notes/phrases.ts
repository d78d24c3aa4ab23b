import { at } from '@gistree/core';
import { type Kind, memoised, type Word } from '@gistree/core/language';
import { isBrokenOff } from '../reading/fluency.ts';
import type { Reading } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';

/** One mention of a noun phrase. */
export interface Phrase {
  /** Equal for the forms of one phrase. That of a single word is its term. */
  key: number;
  words: Word[];
  sentence: Sentence;
  /** "The" or the like, if it came before. */
  determiner: string | null;
  opensSentence: boolean;
  /** False for a part of a longer phrase. */
  whole: boolean;
}

const LONGEST_PHRASE = 3;
/** A web or mail address, or a key such as "x7Kq2Lm9Pa4Zt8Rb". */
const ADDRESS = /:\/\/|^www\.|@|^(?=.{16})(?:\S*?\p{L}\d+(?=\p{L})){2}/u;
const BEFORE_NOUN = new Set<Kind | undefined>(['determiner', 'adjective', 'participle', 'preposition', 'number']);
const AFTER_VERB = new Set<Kind | undefined>(['determiner', 'pronoun', 'subject', 'number', 'adjective']);
const BEFORE_VERB =
  /^(?:to|i|we|you|they|can|could|should|would|will|might|must|don't|didn't|can't|not|just|gonna|wanna|да|ще)$|'ll$/;
const PRONOUN_TOO = /^(?:that|this|these|those|all|both|each|much|like|to|as|than)$/;

export const isAddress = ({ bare }: Word): boolean => bare.length > 8 && ADDRESS.test(bare.slice(0, 60));

/** What a word is in its place: the possible head of a noun phrase, a word that can only lead up to one, or neither. */
function roleOf(words: readonly Word[], index: number, inPhrase: boolean): 'head' | 'modifier' | null {
  const word = words[index] as Word;
  const before = words[index - 1]?.mark ? undefined : words[index - 1];
  const after = word.mark ? undefined : words[index + 1];
  const introduced = before !== undefined && BEFORE_NOUN.has(before.kind) && !PRONOUN_TOO.test(before.lower);
  switch (word.kind) {
    case 'noun':
      if (word.bare === word.lower && BEFORE_VERB.test(before?.lower ?? '')) return null;
      return word.lower.endsWith("'s") ? 'modifier' : 'head';
    case 'either':
    case 'gerund': {
      const takesObject = AFTER_VERB.has(after?.kind) && after?.lower !== 'that';
      if (before?.kind === 'determiner' && introduced) return 'head';
      if (takesObject || (word.kind === 'gerund' && after?.kind === 'preposition' && inPhrase)) return null;
      if (inPhrase) return /[^s']s$/.test(before?.lower ?? '') ? null : 'head';
      return introduced || (!before && (!after || after.kind === 'noun' || after.kind === 'auxiliary')) ? 'head' : null;
    }
    case 'vague':
      return inPhrase &&
        before?.kind !== 'adjective' &&
        word.lower.length > 1 &&
        (word.bare === word.lower || (before?.bare !== before?.lower && !word.lower.endsWith('day')))
        ? 'head'
        : null;
    case 'number': {
      // "DevNet 5" and "RFC 4417" are names, but "Lisbon 5 times" is not.
      const counts = after !== undefined && (after.kind === 'vague' || (after.term >= 0 && after.lower.endsWith('s')));
      // So is a long number that counts nothing: "4417 is merged".
      if (word.bare !== word.lower || (word.term >= 0 && !counts && !/^[$€£]/.test(word.shown))) return 'head';
      const isNamed = inPhrase && before?.kind === 'noun' && (before.isRare || before.bare !== before.lower);
      return isNamed && !counts && /^\d[\d.]*$/.test(word.bare) ? 'head' : null;
    }
    case 'adjective':
      return 'modifier';
    case 'participle':
      return introduced && !inPhrase ? 'modifier' : null;
    default:
      return null;
  }
}

/** The key of a word that is put before a phrase, or before none (-1). */
type KeyOf = (word: Word, rest: number) => number;

/** The noun phrases of a sentence, and the shorter ones inside them. People's names and web addresses are not subjects. */
function findPhrases(sentence: Sentence, reading: Reading, keyOf: KeyOf): Phrase[] {
  const { words } = sentence;
  const { people, cues } = reading;
  const phrases: Phrase[] = [];
  let heads: boolean[] = [];
  function close(end: number): void {
    const start = end - heads.length;
    const last = start + heads.lastIndexOf(true);
    for (let to = start; to <= last; to++) {
      if (!heads[to - start]) continue;
      let key = -1;
      for (let from = to; from >= Math.max(start, to - LONGEST_PHRASE + 1); from--) {
        const word = at(words, from);
        key = keyOf(word, key);
        if (from < to && word.term === at(words, to).term) break;
        if (word.kind === 'vague' || (word.kind === 'number' && word.term < 0)) continue;
        const determiner = words[start - 1]?.kind === 'determiner' ? at(words, start - 1).lower : null;
        const whole = to === last && (from === start || at(words, from - 1).kind === 'adjective');
        phrases.push({ key, words: words.slice(from, to + 1), sentence, determiner, opensSentence: from === 0, whole });
      }
    }
    heads = [];
  }
  words.forEach((word, index) => {
    const skipped =
      (word.term < 0 && word.kind !== 'vague' && word.kind !== 'number') ||
      word.bare.length > 40 ||
      isAddress(word) ||
      people.isName(word) ||
      (reading.isLoose && word.bare === word.lower && cues?.talk.slight.has(word.lower)) ||
      isBrokenOff(word, reading) ||
      (word.bare !== word.lower &&
        (/^M(?:rs?|s)\./.test(word.text) || /^M(?:rs?|s)$/.test(words[index - 1]?.bare ?? '')));
    const role = skipped
      ? null
      : cues
        ? roleOf(words, index, heads.length > 0)
        : word.kind === 'number'
          ? null
          : 'head';
    if (heads.length && (!role || (role === 'modifier' && heads.at(-1)) || !word.shown.startsWith(word.bare)))
      close(index);
    if (role) heads.push(role === 'head');
    if (role && (word.mark || word.kind === 'number')) close(index + 1);
  });
  if (heads.length) close(words.length);
  return phrases;
}

/** For each sentence of the meeting. */
export const phrasesOf = memoised((reading: Reading): Phrase[][] => {
  const keys = new Map<number, number>();
  const slight = new Map<string, number>();
  const { length } = reading.counts;
  const keyOf: KeyOf = ({ term, lower }, rest) => {
    if (rest < 0 && term >= 0) return term;
    if (term < 0 && !slight.has(lower)) slight.set(lower, length + slight.size);
    const pair = (rest + 1) * 2 ** 20 + (term < 0 ? (slight.get(lower) ?? 0) : term);
    if (!keys.has(pair)) keys.set(pair, length + keys.size);
    return keys.get(pair) ?? -1;
  };
  return reading.sentences.map((sentence) => findPhrases(sentence, reading, keyOf));
});

/** By key: the mentions of each phrase in some sentences. */
export function mentionsIn(sentences: readonly Sentence[], reading: Reading): Map<number, Phrase[]> {
  const phrases = phrasesOf(reading);
  const mentions = new Map<number, Phrase[]>();
  for (const { index } of sentences) {
    for (const phrase of at(phrases, index))
      if (!mentions.get(phrase.key)?.push(phrase)) mentions.set(phrase.key, [phrase]);
  }
  return mentions;
}

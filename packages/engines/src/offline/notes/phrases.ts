import { type Kind, memoised, type Word, wordTest } from '@gistree/core/language';
import { isBrokenOff } from '../reading/fluency.ts';
import type { Reading } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';

/** One mention of a noun phrase. */
export interface Phrase {
  /** Equal for the forms of one phrase. That of a single word is its term. */
  key: number;
  sentence: Sentence;
  /** Where it starts among the sentence's words, and how many it has. */
  from: number;
  length: number;
  /** Whether "the" or the like came before. */
  isDetermined: boolean;
  isNumbered: boolean;
  /** False for a part of a longer phrase. */
  whole: boolean;
  /** The index of the sentence that has the mention before this one, or -1. */
  lastSaid: number;
  /** The mention after this one. */
  next: Phrase | null;
}

/** The noun phrases of a meeting. */
interface Phrases {
  /** In the order in which they were said. */
  all: Phrase[];
  /** For each sentence, and then for the end: how many mentions come before it. */
  starts: number[];
  /** By key: the first mention. */
  firsts: (Phrase | null)[];
}

export const wordsIn = ({ sentence, from, length }: Phrase): Word[] => sentence.words.slice(from, from + length);

const LONGEST_PHRASE = 3;
/** A web or mail address, or a key such as "x7Kq2Lm9Pa4Zt8Rb". */
const ADDRESS = /:\/\/|^www\.|@|^(?=.{16})(?:\S*?\p{L}\d+(?=\p{L})){2}/u;
const BEFORE_NOUN = new Set<Kind | undefined>(['determiner', 'adjective', 'participle', 'preposition', 'number']);
const AFTER_VERB = new Set<Kind | undefined>(['determiner', 'pronoun', 'subject', 'number', 'adjective']);
const BEFORE_VERB =
  /^(?:to|i|we|you|they|can|could|should|would|will|might|must|don't|didn't|can't|not|just|gonna|wanna|да|ще)$|'ll$/;
const PRONOUN_TOO = /^(?:that|this|these|those|all|both|each|much|like|to|as|than)$/;

export const isAddress = ({ bare }: Pick<Word, 'bare'>): boolean => bare.length > 8 && ADDRESS.test(bare.slice(0, 60));

const introduces = wordTest(({ kind, lower }) => BEFORE_NOUN.has(kind) && !PRONOUN_TOO.test(lower));
const precedesVerb = wordTest(({ lower }) => BEFORE_VERB.test(lower));
const isTitle = wordTest(({ bare }) => /^M(?:rs?|s)$/.test(bare));

/** Gives a test for the words that are in no phrase, wherever they stand. In loose talk, those include the slight ones. */
const neverNamesTest = memoised((slight: ReadonlySet<string>) =>
  wordTest(
    (word) =>
      word.bare.length > 40 ||
      isAddress(word) ||
      (word.isCased ? /^M(?:rs?|s)\./.test(word.text) : slight.has(word.lower)),
  ),
);
const NO_WORDS: ReadonlySet<string> = new Set();

/** What a word is in its place: the possible head of a noun phrase, a word that can only lead up to one, or neither. */
function roleOf(words: readonly Word[], index: number, inPhrase: boolean): 'head' | 'modifier' | null {
  const word = words[index] as Word;
  const before = !index || words[index - 1]?.mark ? undefined : words[index - 1];
  const after = word.mark ? undefined : words[index + 1];
  const introduced = before !== undefined && introduces(before);
  switch (word.kind) {
    case 'noun':
      if (!word.isCased && before && precedesVerb(before)) return null;
      return word.form === "NOUN's" ? 'modifier' : 'head';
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
        (!word.isCased || (before?.isCased && !word.lower.endsWith('day')))
        ? 'head'
        : null;
    case 'number': {
      // "DevNet 5" and "RFC 4417" are names, but "Lisbon 5 times" is not.
      const counts = after !== undefined && (after.kind === 'vague' || (after.term >= 0 && after.lower.endsWith('s')));
      // So is a long number that counts nothing: "4417 is merged".
      if (word.isCased || (word.term >= 0 && !counts && !/^[$€£]/.test(word.shown))) return 'head';
      const isNamed = inPhrase && before?.kind === 'noun' && (before.isRare || before.isCased);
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

/** The noun phrases of each sentence, and the shorter ones inside them. People's names and web addresses are not subjects. */
function findPhrases(reading: Reading): Phrases {
  const { people, cues, counts, isLoose, sentences } = reading;
  const neverNames = neverNamesTest(isLoose && cues ? cues.talk.slight : NO_WORDS);
  const { all, starts, firsts }: Phrases = { all: [], starts: [0], firsts: new Array(counts.length).fill(null) };
  const lasts = [...firsts];
  const keys = new Map<number, number>();
  const slight = new Map<string, number>();

  /** The key of a word that is put before a phrase, or before none (-1). */
  function keyOf({ term, lower }: Word, rest: number): number {
    if (rest < 0 && term >= 0) return term;
    if (term < 0 && !slight.has(lower)) slight.set(lower, counts.length + slight.size);
    const pair = (rest + 1) * 2 ** 20 + (term < 0 ? (slight.get(lower) ?? 0) : term);
    const known = keys.get(pair);
    if (known !== undefined) return known;
    keys.set(pair, firsts.length);
    lasts.push(null);
    return firsts.push(null) - 1;
  }

  /** By place in the sentence in hand: whether a word can be the last of a phrase. */
  const heads: boolean[] = [];

  function addPhrases(sentence: Sentence, start: number, end: number): void {
    const { words } = sentence;
    const isDetermined = start > 0 && words[start - 1]?.kind === 'determiner';
    let last = end - 1;
    while (last >= start && !heads[last]) last--;
    for (let to = start; to <= last; to++) {
      if (!heads[to]) continue;
      let key = -1;
      let isNumbered = false;
      for (let from = to; from >= start && from > to - LONGEST_PHRASE; from--) {
        const word = words[from] as Word;
        key = keyOf(word, key);
        isNumbered ||= word.hasDigit || word.kind === 'number';
        if (from < to && word.term === words[to]?.term) break;
        if (word.kind === 'vague' || (word.kind === 'number' && word.term < 0)) continue;
        const whole = to === last && (from === start || words[from - 1]?.kind === 'adjective');
        const earlier = lasts[key];
        const lastSaid = earlier ? earlier.sentence.index : -1;
        const length = to - from + 1;
        const phrase: Phrase = { key, sentence, from, length, isDetermined, isNumbered, whole, lastSaid, next: null };
        if (earlier) earlier.next = phrase;
        else firsts[key] = phrase;
        lasts[key] = phrase;
        all.push(phrase);
      }
    }
  }

  function search(sentence: Sentence): void {
    const { words } = sentence;
    // The words from here on may still grow into a phrase.
    let start = 0;
    for (let index = 0; index < words.length; index++) {
      const word = words[index] as Word;
      const isSkipped =
        (word.term < 0 && word.kind !== 'vague' && word.kind !== 'number') ||
        neverNames(word) ||
        (word.isCased && (people.isName(word) || (index > 0 && isTitle(words[index - 1] as Word)))) ||
        isBrokenOff(word, reading);
      const role = isSkipped
        ? null
        : cues
          ? roleOf(words, index, start < index)
          : word.kind === 'number'
            ? null
            : 'head';
      heads[index] = role === 'head';
      if (start < index && (!role || (role === 'modifier' && heads[index - 1]) || word.hasLead)) {
        addPhrases(sentence, start, index);
        start = index;
      }
      if (role && !word.mark && word.kind !== 'number') continue;
      if (role) addPhrases(sentence, start, index + 1);
      start = index + 1;
    }
    if (start < words.length) addPhrases(sentence, start, words.length);
  }

  for (const sentence of sentences) {
    search(sentence);
    starts.push(all.length);
  }
  return { all, starts, firsts };
}

export const phrasesOf = memoised(findPhrases);

/** The mentions in the sentences from index `first` to `last`. */
export function phrasesIn(first: number, last: number, reading: Reading): Phrase[] {
  const { all, starts } = phrasesOf(reading);
  return all.slice(starts[first], starts[last + 1]);
}

/** A mention, and the later ones of its phrase as far as the sentence with index `last`. */
export function mentionsFrom(first: Phrase, last: number): Phrase[] {
  const mentions = [first];
  for (let { next } = first; next && next.sentence.index <= last; next = next.next) mentions.push(next);
  return mentions;
}

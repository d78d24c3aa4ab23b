import { at, highest } from '@gistree/core';
import { memoised, type Word } from '@gistree/core/language';
import { proseOf } from '../cues/index.ts';
import { type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import fitted from '../weights.json' with { type: 'json' };
import { type Naming, nameOf, speakersOf, squashed, usageOf, usualNameOf, wholeAmong, worthOf } from './names.ts';
import { isAddress, mentionsFrom, type Phrase, phrasesIn, phrasesOf, wordsIn } from './phrases.ts';

/** Something that a stretch of talk is about. */
export interface Subject {
  /** A noun phrase without its article, in the case that it has inside a sentence. */
  name: string;
  /** Whether it is spoken of with "the". */
  definite: boolean;
  terms: number[];
  /** Whether it only came up in passing. */
  isPassing: boolean;
  score: number;
}

const MOST_SUBJECTS = 6;
const LONGEST_ANNOUNCEMENT = 7;
/** So many phrases of a stretch are looked at closely. */
const SHORTLIST = 14;
/** A subject is brought up within so many words of a stretch's start. */
const OPENING_WORDS = 120;
/** In loose talk, a phrase with less chance than this is not worth naming. */
const LEAST_CHANCE = 0.06;

/** The subject that a sentence turns to, in the speaker's own words: "Let's move on to the launch in Portugal." */
export function announcedBy(sentence: Sentence, reading: Reading): Subject | null {
  const match = sentence.transition;
  if (!match) return null;
  let left = sentence.said.length - match.index - match[0].length;
  const from = sentence.words.findLastIndex(({ shown }) => {
    left -= shown.length;
    return left <= 0;
  });
  if (from < 0) return null;
  const definite = sentence.words[from]?.kind === 'determiner';
  const words: Word[] = [];
  for (const word of sentence.words.slice(from + Number(definite))) {
    const links = /^(?:of|in|on|for|and|the|на|за|в|и)$/.test(word.lower) && words.length > 0;
    const names = (word.term >= 0 && word.kind !== 'verb') || word.kind === 'vague' || word.kind === 'number';
    if (!(links || names) || isAddress(word) || reading.people.isName(word) || /^M(?:rs?|s)\b/.test(word.bare)) break;
    words.push(word);
    if (word.mark) break;
  }
  if (words.length > LONGEST_ANNOUNCEMENT)
    words.length = Math.max(
      0,
      words.findIndex(({ term }) => term < 0),
    );
  const canEnd = ({ kind, bare, lower }: Word): boolean =>
    (/^(?:noun|either|gerund|vague)$/.test(kind) && !lower.endsWith("'s")) || /\d/.test(bare);
  while (words.length && !canEnd(at(words, words.length - 1))) words.pop();
  if (!words.some(({ kind, term }) => term >= 0 && /^(?:noun|either|gerund|number)$/.test(kind))) return null;
  const name = nameOf(words, false, reading);
  // An agenda lists these, but they are not what anybody talks about.
  const { opening, closing } = proseOf(reading.cues);
  if ([opening, closing].some((bookend) => bookend?.toLowerCase() === name.toLowerCase())) return null;
  return {
    name,
    definite,
    terms: termsOf({ words }),
    isPassing: false,
    score: Infinity,
  };
}

/** More the oftener a word is said in a stretch, and the less it is said elsewhere. */
export const weightOf = (here: number, inAll: number): number => Math.cbrt((here * here * here) / (inAll + 1));

const isModifier = ({ kind }: Word): boolean => kind === 'adjective' || kind === 'participle';

/** By key: how often a stretch has a phrase, has it whole, and has it after "the" or the like. All are 0 between uses. */
const talliesOf = memoised((reading: Reading) => {
  const { length } = phrasesOf(reading).firsts;
  return { said: new Int32Array(length), whole: new Int32Array(length), determined: new Int32Array(length) };
});

function scoreOf(phrase: Phrase, tallies: ReturnType<typeof talliesOf>, { counts, isLoose }: Reading): number {
  const { key, sentence, from, length } = phrase;
  const said = tallies.said[key] as number;
  const whole = tallies.whole[key] as number;
  let score = 0;
  for (let index = from; index < from + length; index++) {
    const word = sentence.words[index] as Word;
    // Only a word's uses as a noun count: "I think" says nothing about "thinking".
    const uses = word.term < 0 ? said : Math.max(said, tallies.said[word.term] as number);
    const weight = word.term < 0 ? 0.5 : weightOf(uses, counts[word.term] as number);
    score += weight * (uses === said ? 1 : Math.cbrt(said / uses)) * (isModifier(word) ? 0.15 : 1);
  }
  if (length === 1) {
    // A word that never follows "the", or never stands alone, may well not be a noun.
    const alone = (0.6 + (0.4 * whole) / said) * ((sentence.words[from] as Word).bare.length < 4 ? 0.7 : 1);
    score *= (said / (said + 1)) * alone * (said > 1 ? 1 : 0.5);
  } else score *= said > 1 ? 0.9 : length > 2 ? 0.3 : 0.45;
  if (phrase.isNumbered) score *= isLoose ? 3 : 1.2;
  else if (length > 1) score *= isLoose ? 2 : 1.15;
  return score * (tallies.determined[key] ? 1 : 0.8) * (whole ? 1 : 0.6);
}

/** Names and plurals mostly go without "the". Any other noun needs it, unless people also use it bare. */
function takesArticle(name: string, mentions: readonly Phrase[]): boolean {
  if (/\d$/.test(name)) return false;
  const share = mentions.filter(({ isDetermined }) => isDetermined).length / mentions.length;
  return share >= (/[^s]s$|^\p{Lu}\p{Ll}|children|people/u.test(name) ? 0.75 : 0.45);
}

interface Ranked {
  mentions: Phrase[];
  score: number;
}

/** Of the phrases of some consecutive sentences, the `most` that set them furthest apart, best first. */
function rankedIn(sentences: readonly Sentence[], most: number, reading: Reading): Ranked[] {
  const start = sentences[0]?.index ?? 0;
  const end = start + sentences.length - 1;
  const tallies = talliesOf(reading);
  const { said, whole, determined } = tallies;
  const firsts: Phrase[] = [];
  for (const phrase of phrasesIn(start, end, reading)) {
    const { key } = phrase;
    if (phrase.lastSaid < start) firsts.push(phrase);
    said[key] = (said[key] as number) + 1;
    whole[key] = (whole[key] as number) + +phrase.whole;
    determined[key] = (determined[key] as number) + +phrase.isDetermined;
  }
  // Among so many phrases, one that is said only once has no chance.
  const likely = firsts.length <= 200 ? firsts : firsts.filter(({ key, isNumbered }) => isNumbered || said[key] !== 1);
  const scored = likely.map((first) => ({ first, score: scoreOf(first, tallies, reading) }));
  for (const { key } of firsts) said[key] = whole[key] = determined[key] = 0;
  return highest(scored, most, ({ score }) => score).map(({ first, score }) => ({
    mentions: mentionsFrom(first, end),
    score,
  }));
}

/** Loose talk repeats its commonest nouns so often that counting is not enough. It matters who says a phrase, and when. */
export function namingsOf(sentences: readonly Sentence[], reading: Reading): Naming[] {
  const { wordsBefore } = reading;
  const start = at(wordsBefore, sentences[0]?.index ?? 0);
  const length = at(wordsBefore, (sentences.at(-1)?.index ?? -1) + 1) - start + 1;
  const placeOf = ({ sentence }: Phrase): number => (wordsBefore[sentence.index] as number) - start;
  const ranked = rankedIn(sentences, SHORTLIST, reading);
  return ranked.map(({ mentions, score }) => {
    const first = mentions[0] as Phrase;
    const usage = usageOf(first, reading);
    const features = {
      apart: Math.log(score / at(ranked, 0).score),
      here: Math.log(mentions.length),
      onlyHere: mentions.length / usage.count,
      speakers: Math.log(speakersOf(mentions)),
      spread: (placeOf(at(mentions, mentions.length - 1)) - placeOf(first)) / length,
      early: +(placeOf(first) < OPENING_WORDS),
      short: +(length < 250),
    };
    return { mentions, features, usage: usage.features };
  });
}

/** One word seldom tells a topic apart, and nor does a name that runs through the whole call. */
const aptnessOf = (naming: Naming): number =>
  worthOf(fitted.subjects, naming) * (naming.usage.word ? 0.6 : 1) * (naming.features.onlyHere ?? 1) ** 0.35;

const isNumberedPart = (part: string, name: string): boolean =>
  /\d/.test(part) && squashed(name).includes(squashed(part));

/** The noun phrases of a stretch, best first. No two share a word. */
export function subjectsOf(sentences: readonly Sentence[], reading: Reading): Subject[] {
  const ranked = reading.isLoose
    ? namingsOf(sentences, reading)
        .map((naming) => ({ mentions: naming.mentions, score: aptnessOf(naming) }))
        .sort((a, b) => b.score - a.score)
    : rankedIn(sentences, Infinity, reading);
  const subjects: Subject[] = [];
  const used = new Set<number>();
  for (const { mentions, score } of ranked) {
    const terms = termsOf({ words: wordsIn(at(mentions, 0)) });
    if (terms.some((term) => used.has(term))) continue;
    for (const term of terms) used.add(term);
    const name = usualNameOf(mentions, reading);
    if (subjects.some((other) => isNumberedPart(name, other.name) || isNumberedPart(other.name, name))) continue;
    const definite = takesArticle(name, wholeAmong(mentions));
    const isPassing = reading.isLoose ? score < LEAST_CHANCE : mentions.length === 1 && terms.length === 1;
    if (subjects.push({ name, definite, terms, isPassing, score }) === MOST_SUBJECTS) break;
  }
  return subjects;
}

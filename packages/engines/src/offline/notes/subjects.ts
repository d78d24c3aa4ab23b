import { at } from '@gistree/core';
import type { Word } from '@gistree/core/language';
import { proseOf } from '../cues/index.ts';
import { type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import fitted from '../weights.json' with { type: 'json' };
import {
  allMentionsOf,
  isNumbered,
  type Naming,
  nameOf,
  speakersOf,
  squashed,
  usageOf,
  usualNameOf,
  worthOf,
} from './names.ts';
import { isAddress, mentionsIn, type Phrase } from './phrases.ts';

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
  const name = nameOf({ words, opensSentence: false }, reading);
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

function scoreOf(all: readonly Phrase[], mentions: Map<number, Phrase[]>, reading: Reading): number {
  const { counts } = reading;
  const { words } = all[0] as Phrase;
  let [score, whole] = [0, 0];
  for (const mention of all) whole += +mention.whole;
  for (const word of words) {
    // Only a word's uses as a noun count: "I think" says nothing about "thinking".
    const uses = Math.max(all.length, mentions.get(word.term)?.length ?? 0);
    const weight = word.term < 0 ? 0.5 : weightOf(uses, counts[word.term] ?? 0);
    score += weight * Math.cbrt(all.length / uses) * (isModifier(word) ? 0.15 : 1);
  }
  // A word that never follows "the", or never stands alone, may well not be a noun.
  const alone = (0.6 + (0.4 * whole) / all.length) * ((words[0] as Word).bare.length < 4 ? 0.7 : 1);
  if (words.length === 1) score *= (all.length / (all.length + 1)) * alone * (all.length > 1 ? 1 : 0.5);
  else score *= all.length > 1 ? 0.9 : words.length > 2 ? 0.3 : 0.45;
  if (isNumbered(at(all, 0))) score *= reading.isLoose ? 3 : 1.2;
  else if (words.length > 1) score *= reading.isLoose ? 2 : 1.15;
  return score * (all.some(({ determiner }) => determiner) ? 1 : 0.8) * (whole ? 1 : 0.6);
}

/** Names and plurals mostly go without "the". Any other noun needs it, unless people also use it bare. */
function takesArticle(name: string, mentions: readonly Phrase[]): boolean {
  if (/\d$/.test(name)) return false;
  const share = mentions.filter(({ determiner }) => determiner).length / mentions.length;
  return share >= (/[^s]s$|^\p{Lu}\p{Ll}|children|people/u.test(name) ? 0.75 : 0.45);
}

interface Ranked {
  mentions: Phrase[];
  score: number;
}

/** The phrases of a stretch, by how far they set it apart. */
function rankedIn(sentences: readonly Sentence[], reading: Reading): Ranked[] {
  const all = mentionsIn(sentences, reading);
  const ranked: Ranked[] = [];
  for (const mentions of all.values()) {
    // Among so many phrases, one that is said only once has no chance.
    if (mentions.length > 1 || all.size <= 200 || isNumbered(at(mentions, 0)))
      ranked.push({ mentions, score: scoreOf(mentions, all, reading) });
  }
  return ranked.sort((a, b) => b.score - a.score);
}

/** Loose talk repeats its commonest nouns so often that counting is not enough. It matters who says a phrase, and when. */
export function namingsOf(sentences: readonly Sentence[], reading: Reading): Naming[] {
  const { wordsBefore } = reading;
  const start = at(wordsBefore, sentences[0]?.index ?? 0);
  const length = at(wordsBefore, (sentences.at(-1)?.index ?? -1) + 1) - start + 1;
  const placeOf = ({ sentence }: Phrase): number => at(wordsBefore, sentence.index) - start;
  const ranked = rankedIn(sentences, reading).slice(0, SHORTLIST);
  return ranked.map(({ mentions, score }) => {
    const first = at(mentions, 0);
    const features = {
      apart: Math.log(score / at(ranked, 0).score),
      here: Math.log(mentions.length),
      onlyHere: mentions.length / (allMentionsOf(reading).get(first.key)?.length ?? 1),
      speakers: Math.log(speakersOf(mentions)),
      spread: (placeOf(at(mentions, mentions.length - 1)) - placeOf(first)) / length,
      early: +(placeOf(first) < OPENING_WORDS),
      short: +(length < 250),
    };
    return { mentions, features, usage: usageOf(first, reading) };
  });
}

/** One word seldom tells a topic apart, and nor does a name that runs through the whole call. */
const aptnessOf = (naming: Naming): number =>
  worthOf(fitted.subjects, naming) * (naming.usage.word ? 0.6 : 1) * (naming.features.onlyHere ?? 1) ** 0.35;

/** The noun phrases of a stretch, best first. No two share a word. */
export function subjectsOf(sentences: readonly Sentence[], reading: Reading): Subject[] {
  const ranked = reading.isLoose
    ? namingsOf(sentences, reading)
        .map((naming) => ({ mentions: naming.mentions, score: aptnessOf(naming) }))
        .sort((a, b) => b.score - a.score)
    : rankedIn(sentences, reading);
  const subjects: Subject[] = [];
  const used = new Set<number>();
  for (const { mentions, score } of ranked) {
    const terms = termsOf(at(mentions, 0));
    if (terms.some((term) => used.has(term))) continue;
    for (const term of terms) used.add(term);
    const name = usualNameOf(mentions, reading);
    const repeats = (other: Subject): boolean =>
      [squashed(name), squashed(other.name)].some(
        (one, index, both) => /\d/.test(one) && both[1 - index]?.includes(one),
      );
    if (subjects.some(repeats)) continue;
    const whole = mentions.filter(({ whole }) => whole);
    const definite = takesArticle(name, whole.length ? whole : mentions);
    const isPassing = reading.isLoose ? score < LEAST_CHANCE : mentions.length === 1 && terms.length === 1;
    if (subjects.push({ name, definite, terms, isPassing, score }) === MOST_SUBJECTS) break;
  }
  return subjects;
}

import { at, groupBy } from '@gistree/core';
import { transitionIn, type Word } from '@gistree/core/language';
import { proseOf } from '../cues/index.ts';
import { type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { type Phrase, phrasesOf } from './phrases.ts';

/** Something that a stretch of talk is about. */
export interface Subject {
  /** A noun phrase without its article, in the case that it has inside a sentence. */
  name: string;
  /** Whether it is spoken of with "the". */
  definite: boolean;
  terms: number[];
  /** Whether it is only a word that somebody said once. */
  isPassing: boolean;
  score: number;
}

const MOST_SUBJECTS = 6;
const LONGEST_ANNOUNCEMENT = 7;

export function nameOf({ words, opensSentence }: Pick<Phrase, 'words' | 'opensSentence'>, reading: Reading): string {
  const spelled = words.map((word, index) => (opensSentence && !index ? reading.spellings.inside(word) : word.bare));
  return spelled.map((word, index) => (words[index - 1]?.shown.endsWith(' ') ? ` ${word}` : word)).join('');
}

/** How well a phrase picks out one thing: best with a number, then as a compound or a name, and least as a common word. */
export function tellingOf({ words, determiner, opensSentence }: Phrase, { cues }: Reading): number {
  const { bare, lower, isRare } = at(words, 0);
  if (words.some((word) => /\d/.test(word.bare))) return 2.2;
  if (words.length > 1) return words.some((word) => word.kind === 'vague' || word.kind === 'adjective') ? 0.8 : 1.4;
  if (cues?.talk.furniture.has(lower)) return 0.1;
  const isName = (isRare || (bare !== lower && !opensSentence)) && !determiner && !bare.endsWith('s');
  return isName ? 0.6 : 0.3;
}

/** The subject that a sentence turns to, in the speaker's own words: "Let's move on to the launch in Portugal." */
export function announcedBy(sentence: Sentence, reading: Reading): Subject | null {
  const match = transitionIn(sentence.said, sentence.words, reading.lexicon);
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
    if (!(links || names) || reading.people.isName(word) || /^M(?:rs?|s)\b/.test(word.bare)) break;
    words.push(word);
    if (word.mark) break;
  }
  if (words.length > LONGEST_ANNOUNCEMENT)
    words.length = Math.max(
      0,
      words.findIndex(({ term }) => term < 0),
    );
  const canEnd = ({ kind, bare }: Word): boolean => /^(?:noun|either|gerund|vague)$/.test(kind) || /\d/.test(bare);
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
  // Loose talk repeats its commonest nouns so often that they would win every time.
  score *= tellingOf(all[0] as Phrase, reading) ** (reading.isLoose ? 0.6 : 0.1);
  return score * (all.some(({ determiner }) => determiner) ? 1 : 0.8) * (whole ? 1 : 0.6);
}

/** Names and plurals mostly go without "the". Any other noun needs it, unless people also use it bare. */
function takesArticle(name: string, mentions: readonly Phrase[]): boolean {
  if (/\d$/.test(name)) return false;
  const share = mentions.filter(({ determiner }) => determiner).length / mentions.length;
  return share >= (/[^s]s$|^\p{Lu}\p{Ll}|children|people/u.test(name) ? 0.75 : 0.45);
}

/** The noun phrases of a stretch, best first. No two share a word. */
export function subjectsOf(sentences: readonly Sentence[], reading: Reading): Subject[] {
  const phrases = phrasesOf(reading);
  const mentions = new Map<number, Phrase[]>();
  for (const { index } of sentences) {
    for (const phrase of phrases[index] ?? [])
      if (!mentions.get(phrase.key)?.push(phrase)) mentions.set(phrase.key, [phrase]);
  }
  // Among so many phrases, one that is said only once has no chance.
  const least = mentions.size > 200 ? 2 : 1;
  const ranked: { all: Phrase[]; score: number }[] = [];
  for (const all of mentions.values())
    if (all.length >= least) ranked.push({ all, score: scoreOf(all, mentions, reading) });

  const subjects: Subject[] = [];
  const used = new Set<number>();
  for (const { all, score } of ranked.sort((a, b) => b.score - a.score)) {
    const terms = termsOf(at(all, 0));
    if (terms.some((term) => used.has(term))) continue;
    for (const term of terms) used.add(term);
    const whole = all.filter(({ whole }) => whole);
    const spellings = groupBy((whole.length ? whole : all).slice(0, 5), (mention) => nameOf(mention, reading));
    const [name] = [...spellings].reduce((best, next) => (next[1].length > best[1].length ? next : best));
    const definite = takesArticle(name, whole.length ? whole : all);
    if (
      subjects.push({ name, definite, terms, isPassing: all.length === 1 && terms.length === 1, score }) ===
      MOST_SUBJECTS
    )
      break;
  }
  return subjects;
}

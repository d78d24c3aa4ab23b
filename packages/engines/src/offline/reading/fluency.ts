import { isSameWord, type Kind, memoised, type Word } from '@gistree/core/language';
import { trailsOff } from './grouping.ts';
import type { Reading } from './reading.ts';
import { formsOf, type SeamWeights, seamScorer } from './seams.ts';
import type { Sentence } from './sentences.ts';

const CANNOT_END = new Set<Kind>(['determiner', 'preposition', 'conjunction', 'auxiliary', 'subject']);
/** Added to the log odds of a break. Edited speech has few, and a sentence that tidying had to mend has many. */
const SUSPICION = { edited: -1.5, mended: 0.5, unstopped: 2 };
/** Any place has some chance of a break, which should not count against a long sentence. */
const LEAST_CHANCE = 0.12;
const RESTART_REACH = 6;

const scorerOf = memoised(seamScorer);

function smoothnessOf({ words, mark, repairs }: Sentence, seams: SeamWeights, isRough: boolean): number {
  const scores = scorerOf(seams)(formsOf(words));
  const suspicion = isRough ? (repairs ? SUSPICION.mended : 0) : SUSPICION.edited;
  const end = scores.length - 2;
  let smoothness = 1;
  for (let index = 3; index <= end; index++) {
    const odds = (scores[index] ?? 0) + suspicion + (index === end && !mark ? SUSPICION.unstopped : 0);
    if (odds > -2) smoothness *= Math.min(1, 1 / (1 + Math.exp(odds)) / (1 - LEAST_CHANCE));
  }
  return smoothness;
}

/** "We have after lunch we have an hour": words that come again so soon mark a fresh start. */
function restartsAt(words: readonly Word[], index: number): boolean {
  const word = words[index] as Word;
  const { term, kind } = word;
  for (let earlier = index - 2; earlier >= Math.max(0, index - RESTART_REACH); earlier--) {
    const link = words[earlier + 1] as Word;
    if (link.kind === 'conjunction' || link.mark) return false;
    if (!isSameWord(words[earlier] as Word, word)) continue;
    const isNext = earlier === index - 2 && link.kind !== 'preposition' && (term >= 0 || kind !== 'preposition');
    if (isNext || (link.lower === words[index + 1]?.lower && kind !== 'preposition')) return true;
  }
  return false;
}

/** A word that no dictionary has, and that nobody says again, was probably broken off: "anybo". */
export const isBrokenOff = (word: Word, { style, counts }: Reading): boolean =>
  word.isRare &&
  style === 'verbatim' &&
  (word.term < 0 || (counts[word.term] ?? 0) <= 2) &&
  word.bare.slice(1) === word.lower.slice(1);

function measure(sentence: Sentence, reading: Reading): number {
  const { words, mark, repairs } = sentence;
  const last = words.at(-1);
  if (!last) return 0;
  const isRough = reading.style !== 'edited';
  const seams = reading.cues?.talk.seams;
  let fluency = 0.95 ** repairs * (mark ? 1 : 0.85);
  if (seams) fluency *= smoothnessOf(sentence, seams, isRough);
  else if (CANNOT_END.has(last.kind)) fluency *= mark === '.' || mark === '?' ? 0.75 : 0.1;
  for (let index = 0; isRough && index < words.length; index++) {
    const word = words[index] as Word;
    const couldBeName = index > 0 && word.isCased;
    const breaks = index < words.length - 1 && trailsOff(word);
    if (breaks || restartsAt(words, index) || (!couldBeName && isBrokenOff(word, reading))) fluency *= 0.45;
  }
  return fluency;
}

/** From 0 to 1: how whole and fluent a sentence is. */
export function fluencyOf(sentence: Sentence, reading: Reading): number {
  if (sentence.fluency < 0) sentence.fluency = measure(sentence, reading);
  return sentence.fluency;
}

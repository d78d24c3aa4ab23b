import { at, TREE_RULES } from '@gistree/core';
import { type Kind, memoised, transitionIn, type Word } from '@gistree/core/language';
import type { TalkCues } from '../cues/cues.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { type Reading, termsOf } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import type { Stretch } from './stretch.ts';
import { weightOf } from './subjects.ts';

const OPENS_STATEMENT = new Set<Kind>([
  'determiner',
  'subject',
  'noun',
  'adjective',
  'number',
  'vague',
  'either',
  'gerund',
]);
const FINITE = new Set<Kind>(['auxiliary', 'verb', 'participle']);
const NOT_IN_SUBJECT = /^(?:which|who|what|where|that|whether|because|but)$/;
const OPENING_WORDS = 70;

/** Whether some words start with a subject and go on to its verb, as a phrase or a hanging clause does not. */
export function opensWithClause(words: readonly Word[]): boolean {
  for (const [index, { kind, lower }] of words.slice(0, 12).entries()) {
    const before = words[index - 1];
    if (kind === 'subject' && lower.includes("'")) return index < 2;
    if (
      before &&
      (NOT_IN_SUBJECT.test(lower) || (kind === 'subject' && before.kind !== 'preposition' && before.kind !== 'adverb'))
    )
      return false;
    const followsSubject =
      before !== undefined &&
      before.kind !== 'determiner' &&
      before.kind !== 'preposition' &&
      before.kind !== 'adjective';
    const actsAsVerb =
      kind === 'either' &&
      (before?.kind === 'subject' || (words[index + 1]?.term === -1 && words[index + 1]?.kind !== 'auxiliary'));
    if (FINITE.has(kind) || actsAsVerb) {
      if (followsSubject) return !/^(?:be|been|being|having)$/.test(lower);
      if (!before) return false;
    }
    if (/'s$/.test(lower) && words[index + 1]?.term === -1) return true;
  }
  return false;
}

/** From 0 to 1: how well a sentence can be understood by someone who heard nothing else. */
function independenceOf({ words, text }: Sentence, talk: TalkCues, lexicon: Reading['lexicon']): number {
  const first = at(words, 0);
  const comma = words.findIndex(({ mark }) => mark === ',');
  const isPrefaced =
    comma >= 0 && (comma < 7 || talk.subordinators.has(first.lower)) && !OPENS_STATEMENT.has(first.kind);
  // Bulgarian leaves subjects out, and orders its words freely.
  const isClause =
    lexicon.code !== 'en' ||
    (isPrefaced
      ? opensWithClause(words.slice(comma + 1))
      : first.kind !== 'conjunction' && first.kind !== 'preposition' && opensWithClause(words));
  let independence = isClause ? 1 : 0.3;
  // An "if" that never reaches its "then".
  if (talk.subordinators.has(first.lower) && !isClause) independence *= 0.3;
  if (talk.dangling.test(text)) independence *= 0.15;
  if (talk.smallTalk.test(text) || transitionIn(text, words, lexicon)) independence *= 0.2;
  if (talk.hedge.test(text)) independence *= 0.75;
  if (talk.anecdotal.test(text)) independence *= 0.65;
  let named = false;
  words.forEach(({ lower, kind }, index) => {
    if (talk.pointers.has(lower) && ((words[index + 1]?.term ?? -1) < 0 || (index === 0 && lower.startsWith('th'))))
      independence *= named ? 0.85 : 0.45;
    named ||= kind === 'noun';
  });
  return independence * (talk.weighty.test(text) ? 1 : 0.75);
}

const qualities = memoised(({ sentences }: Reading) => new Float32Array(sentences.length));

/** The part of a sentence's quality that is quick to work out. The rest can only lower it. */
function shapeOf({ words: { length }, mark, repairs }: Sentence): number {
  const fit = length < 10 ? (length / 10) * Math.sqrt(length / 10) : Math.min(1, (28 * 28) / (length * length));
  return (fit * (mark === '.' ? 1 : mark === '?' ? 0.25 : 0.85)) / (1 + repairs / 18);
}

/** From 0 to 1: how well a sentence reads alone. */
export function qualityOf(sentence: Sentence, reading: Reading): number {
  const known = qualities(reading);
  const talk = reading.cues?.talk;
  known[sentence.index] ||=
    1e-9 +
    shapeOf(sentence) *
      (talk ? fluencyOf(sentence, reading) ** 1.5 * independenceOf(sentence, talk, reading.lexicon) : 1);
  return at(known, sentence.index);
}

/** For each term: room for its worth in one stretch. */
const scratch = memoised(({ counts }: Reading) => new Float64Array(counts.length));

function choose({ sentences, announced, subjects }: Stretch, reading: Reading): Sentence[] {
  const worth = scratch(reading);
  const terms: number[] = [];
  for (const { words } of sentences) {
    for (const { term } of words) {
      if (term < 0) continue;
      if (!worth[term]) terms.push(term);
      worth[term] = (worth[term] ?? 0) + 1;
    }
  }
  const scale = (term: number, factor: number): void => {
    worth[term] = (worth[term] ?? 0) * factor;
  };
  for (const term of terms) worth[term] = Math.sqrt(weightOf(worth[term] ?? 0, reading.counts[term] ?? 0));
  for (const term of new Set([announced, ...subjects.slice(0, 2)].flatMap((subject) => subject?.terms ?? [])))
    scale(term, 1.8);

  const start = at(reading.wordsBefore, sentences[0]?.index ?? 0);
  function contentOf({ words, index }: Sentence): number {
    const seen: number[] = [];
    let total = 0;
    for (const { term, kind } of words) {
      if (kind === 'number') total += 0.4;
      if (term < 0 || seen.includes(term)) continue;
      seen.push(term);
      total += (worth[term] ?? 0) * (kind === 'noun' || kind === 'either' ? 1 : 0.5);
    }
    // Whoever takes up a subject starts by saying what it is.
    const isOpening = announced && (reading.wordsBefore[index] ?? 0) - start < OPENING_WORDS;
    return (total / Math.sqrt(words.length + 3)) * (isOpening ? 1.3 : 1);
  }

  const long = sentences.filter(({ words }) => words.length > 4);
  let left = (long.length ? long : sentences.filter(({ words }) => words.length))
    .map((sentence) => ({ sentence, most: contentOf(sentence) * shapeOf(sentence) }))
    .sort((a, b) => b.most - a.most);
  const chosen: Sentence[] = [];
  for (let least = 0; chosen.length < TREE_RULES.sentences; ) {
    let [best, bestScore]: [Sentence | null, number] = [null, least];
    for (const { sentence, most } of left) {
      if (most < bestScore) break;
      const score = contentOf(sentence) * qualityOf(sentence, reading);
      if (score > bestScore || (!best && !chosen.length)) [best, bestScore] = [sentence, score];
    }
    if (!best) break;
    if (chosen.push(best) === 1) least = 0.38 * bestScore;
    for (const term of termsOf(best)) scale(term, 0.3);
    left = left.filter(({ sentence }) => sentence.text !== best.text);
  }
  for (const term of terms) worth[term] = 0;
  return chosen;
}

const chosenFor = new WeakMap<Stretch, Sentence[]>();

/** At most `most` sentences that best say what a stretch holds, best first. Each adds something to those before it. */
export function keySentences(stretch: Stretch, most: number, reading: Reading): Sentence[] {
  const chosen = chosenFor.get(stretch) ?? choose(stretch, reading);
  chosenFor.set(stretch, chosen);
  return chosen.slice(0, most);
}

import { at, countWords, highest } from '@gistree/core';
import { type Kind, memoised, perWord, type Word } from '@gistree/core/language';
import type { TalkCues } from '../cues/cues.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { chanceOf, type Features, probabilityOf } from '../reading/model.ts';
import { oddsOf, type Reading } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import fitted from '../weights.json' with { type: 'json' };
import { phrasesIn } from './phrases.ts';
import { type Stretch, subjectsIn } from './stretch.ts';
import { weightOf } from './subjects.ts';

/** A sentence that may be chosen, with the worth of each of its terms in its own stretch. */
export interface Offer {
  sentence: Sentence;
  stretch: Stretch;
  terms: number[];
  worths: number[];
  /** What it is worth besides: a figure counts. */
  base: number;
  /** How well it reads alone, over its length. */
  scale: number;
  quality: number;
}

/** So many sentences of a stretch are looked at closely. A captioner spoils many that look good at a glance. */
const SHORTLIST = { least: 5, share: 0.06, shareInCalls: 0.25 };
/** What is left of a term's worth once a chosen sentence has it, and of a stretch's once it has given a sentence. */
const LEFT = { term: 0.25, stretch: 0.8 };
/** A sentence that adds less than this share of what the first one did is not worth its room. */
const LEAST_SHARE = 0.03;
/** Once a call's summary has a few sentences, it is better short than filled up with poor ones. */
const POOR = { quality: 0.012, inMeeting: 3 };
const LABEL_WORDS = 5;
const APT = 1.25;

const FINITE = new Set<Kind>(['auxiliary', 'verb', 'participle']);
const NOT_IN_SUBJECT = /^(?:which|who|what|where|whether|because|but)$/;

/** Whether some words start with a subject and go on to its verb, as a phrase or a hanging clause does not. */
function opensWithClause(words: readonly Word[], from: number): boolean {
  for (let index = from; index < Math.min(words.length, from + 10); index++) {
    const { kind, lower, mark } = at(words, index);
    const before = index > from ? words[index - 1] : undefined;
    if (NOT_IN_SUBJECT.test(lower) || (!before && (FINITE.has(kind) || kind === 'conjunction'))) return false;
    if (kind === 'subject') return !before || before.kind === 'adverb';
    const isVerb = FINITE.has(kind) || (kind === 'either' && lower.endsWith('s') && words[index + 1]?.term === -1);
    if (isVerb && before && !/^(?:determiner|preposition|adjective)$/.test(before.kind))
      return !/^(?:be|been|being)$/.test(lower);
    if (mark || (!before && kind === 'preposition')) return false;
  }
  return false;
}

/** The same, at the start or after a preface such as "For the launch," or "If it rains,". */
function isStatement(words: readonly Word[], talk: TalkCues): boolean {
  const reach = talk.subordinators.has(at(words, 0).lower) ? words.length : 8;
  return words.some(
    (_, index) => (!index || (index <= reach && words[index - 1]?.mark)) && opensWithClause(words, index),
  );
}

/** Whether a sentence stops before its last clause has begun: "…, and with the new depot." */
function hangs(words: readonly Word[], talk: TalkCues): boolean {
  const joint = words.findLastIndex(({ kind }, index) => kind === 'conjunction' && index && words[index - 1]?.mark);
  if (joint < 0) return false;
  const rest = words.slice(joint + 1);
  const first = rest.find(({ kind }) => kind !== 'adverb');
  const opensPhrase = talk.leadIns.has(words[joint]?.lower ?? '') && first?.kind === 'preposition' && rest.length > 2;
  return opensPhrase && !rest.some(({ kind }) => kind === 'subject' || FINITE.has(kind));
}

/** From 0 to 1: how well a sentence's length and ending suit a summary. */
function shapeOf({ words: { length }, mark, text }: Sentence, { cues }: Reading): number {
  const fit = length < 8 ? (length / 8) ** 1.5 : Math.min(1, (28 / length) ** 3);
  const leans = cues && !cues.talk.wording && (cues.talk.dangling.test(text) || cues.talk.smallTalk.test(text));
  return fit * (mark === '?' || leans ? 0.2 : mark ? 1 : 0.6);
}

/** A quick guess at `qualityOf`. */
function promiseOf(sentence: Sentence, reading: Reading): number {
  const { summary, decisions } = oddsOf(reading);
  return (
    shapeOf(sentence, reading) *
    (chanceOf(summary[sentence.index] as number) + chanceOf(decisions[sentence.index] as number))
  );
}

/** For each term: room to count it in one stretch, to weigh it there, and to note the last sentence that had it. */
const scratch = memoised(({ counts: { length } }: Reading) => ({
  here: new Int32Array(length),
  weights: new Float64Array(length),
  lastSaid: new Int32Array(length),
}));

/** What the term of a word is worth, in a sentence that opens with `first`, beside its weight in the stretch. */
function tellingOf({ term, kind, isCased }: Word, first: Word, { isLoose, counts }: Reading): number {
  const isName = isCased && term !== first.term;
  // In loose talk, a word that is said only once is often a mishearing.
  const isStray = isLoose && counts[term] === 1;
  return (isName ? 1.4 : kind === 'noun' || kind === 'either' ? 1 : 0.5) * (isStray ? 0.4 : 1);
}

function shortlistOf(stretch: Stretch): Offer[] {
  const { sentences, announced, reading } = stretch;
  const subjects = subjectsIn(stretch);
  const { here, weights, lastSaid } = scratch(reading);
  const said: number[] = [];
  for (const { words } of sentences) {
    for (const { term } of words) {
      if (term < 0) continue;
      if (!here[term]) said.push(term);
      here[term] = (here[term] as number) + 1;
    }
  }
  for (const term of said) {
    weights[term] = Math.sqrt(weightOf(here[term] as number, reading.counts[term] as number));
    here[term] = 0;
    lastSaid[term] = -1;
  }
  const named = (announced?.terms ?? []).concat(...subjects.slice(0, 3).map(({ terms }) => terms));
  const leads = (announced ? [announced, ...subjects] : subjects).slice(0, 2);
  const worthOf = (word: Word, { words }: Sentence): number =>
    (weights[word.term] as number) * tellingOf(word, words[0] as Word, reading) * (named.includes(word.term) ? 1.5 : 1);

  const long = sentences.filter(({ words }) => words.length > 4);
  const guesses = (long.length ? long : sentences.filter(({ words }) => words.length)).map((sentence) => {
    const { words, index } = sentence;
    let total = 0.01;
    for (const word of words) {
      if (word.kind === 'number') total += 0.5;
      if (word.term < 0 || lastSaid[word.term] === index) continue;
      lastSaid[word.term] = index;
      total += worthOf(word, sentence);
    }
    // A reader has only the headline to go by, so a sentence that takes it up is understood best.
    const isApt = reading.isLoose && leads.some(({ terms }) => terms.every((term) => lastSaid[term] === index));
    const fit = (isApt ? APT : 1) / (words.length + 4) ** 0.8;
    return { sentence, fit, score: total * (promiseOf(sentence, reading) * fit) };
  });
  const most = SHORTLIST.least + SHORTLIST[reading.style === 'captioned' ? 'shareInCalls' : 'share'] * guesses.length;
  return highest(guesses, Math.floor(most), ({ score }) => score).map(({ sentence, fit }) => {
    const terms: number[] = [];
    const worths: number[] = [];
    let base = 0.01;
    for (const word of sentence.words) {
      if (word.kind === 'number') base = 0.5;
      if (word.term < 0 || terms.includes(word.term)) continue;
      terms.push(word.term);
      worths.push(worthOf(word, sentence));
    }
    // A sentence lies in a leaf and in a topic.
    if (sentence.quality < 0) sentence.quality = qualityOf(sentence, reading);
    const { quality } = sentence;
    return { sentence, stretch, base, terms, worths, quality, scale: quality * fit };
  });
}

function offersOf(stretch: Stretch): Offer[] {
  stretch.offers ??= shortlistOf(stretch);
  return stretch.offers;
}

const LISTS = { times: 1, listeners: 2, furniture: 4, pointers: 8 };

/** Gives the sum of the `LISTS` that a word is in. */
const listsReader = memoised(({ times, listeners, furniture, pointers }: TalkCues) =>
  perWord(
    ({ lower }) =>
      LISTS.times * +times.has(lower) +
      LISTS.listeners * +listeners.has(lower) +
      LISTS.furniture * +furniture.has(lower) +
      LISTS.pointers * +(pointers.has(lower) && lower !== 'that'),
  ),
);

/** How many of a sentence's words are of each sort that `independenceOf` asks about, and which lists any is in. */
function tallyOf(words: readonly Word[], { counts, written, people }: Reading, talk: TalkCues) {
  const listsOf = listsReader(talk);
  const tally = {
    lists: 0,
    commas: 0,
    splices: 0,
    joints: 0,
    clauses: 0,
    confirmed: 0,
    people: 0,
    pointers: 0,
    vague: 0,
    names: 0,
    figures: 0,
    misheard: 0,
    unconfirmed: 0,
  };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const { kind, term } = word;
    const lists = listsOf(word);
    tally.lists |= lists;
    if (lists & LISTS.pointers) tally.pointers++;
    if (word.mark === ',') tally.commas++;
    if (kind === 'subject' && index > 5 && words[index - 1]?.kind !== 'conjunction') tally.splices++;
    if (kind === 'conjunction') tally.joints++;
    if (kind === 'conjunction' && index && words[index - 1]?.mark) tally.clauses++;
    if (kind === 'vague') tally.vague++;
    if (kind === 'number') tally.figures++;
    if (word.isCased && people.isName(word)) tally.people++;
    const isWritten = term >= 0 && written.size > 0 && written.has(term);
    const isStray = term >= 0 && counts[term] === 1 && !isWritten;
    const isName = index > 0 && term >= 0 && word.isCased;
    if (isWritten) tally.confirmed++;
    if (isName && !isStray) tally.names++;
    if ((isName || word.isRare) && isStray) tally.misheard++;
    if ((isName || word.isRare) && !isWritten) tally.unconfirmed++;
  }
  return tally;
}

/** What bears on whether a sentence informs somebody who heard nothing else. */
export function independenceOf(sentence: Sentence, reading: Reading, talk: TalkCues): Features {
  const { words, text, mark, repairs, pieces } = sentence;
  const { summary, decisions } = oddsOf(reading);
  const phrases = phrasesIn(sentence.index, sentence.index, reading).filter(({ whole }) => whole);
  const tally = tallyOf(words, reading, talk);
  return {
    informs: at(summary, sentence.index) / 2,
    settles: Math.max(0, at(decisions, sentence.index) + 5) / 3,
    fluent: fluencyOf(sentence, reading),
    mended: Math.min(4, repairs) / 4,
    pieces: Math.log(pieces.length),
    short: Math.max(0, 13 - words.length) / 5,
    long: Math.max(0, words.length - 24) / 12,
    asks: +(mark === '?'),
    commas: Math.min(5, tally.commas) / 2,
    splices: Math.min(3, tally.splices),
    fragment: +!isStatement(words, talk),
    announces: +!!sentence.transition,
    reports: +talk.progress.test(text),
    dated: +!!(tally.lists & LISTS.times),
    dangling: +talk.dangling.test(text),
    garbled: +(talk.garbled?.test(text) || hangs(words, talk)),
    narrates: +!!talk.narration?.test(text.replace(talk.preface, '')),
    pointsOut: +!!talk.pointing?.test(text),
    joints: Math.min(9, tally.joints) / 3,
    length: Math.log(words.length / 18),
    addresses: +!!(tally.lists & LISTS.listeners),
    confirmed: Math.min(5, tally.confirmed) / 3,
    clauses: Math.min(3, tally.clauses),
    supposed: +talk.doubt.test(text),
    courtesy: +(talk.smallTalk.test(text) || talk.chairing.test(text)),
    onAgenda: +talk.agenda.test(sentence.said),
    anecdotal: +talk.anecdotal.test(text),
    people: Math.min(1, tally.people),
    furniture: +!!(tally.lists & LISTS.furniture),
    pointers: Math.min(3, tally.pointers),
    namedFirst: +(words.find(({ kind }) => kind === 'noun' || kind === 'subject')?.kind === 'noun'),
    vague: Math.min(3, tally.vague) / 2,
    names: Math.min(3, tally.names) / 2,
    numbered: +phrases.some(({ isNumbered }) => isNumbered),
    compounds: Math.min(
      2,
      phrases.filter(({ length, lastSaid, next }) => length > 1 && (lastSaid >= 0 || next)).length,
    ),
    figures: Math.min(2, tally.figures),
    misheard: Math.min(3, tally.misheard),
    unconfirmed: Math.min(3, tally.unconfirmed) / 2,
  };
}

function qualityOf(sentence: Sentence, reading: Reading): number {
  const talk = reading.cues?.talk;
  if (!talk?.wording) return shapeOf(sentence, reading) * (talk ? fluencyOf(sentence, reading) : 1);
  const features = independenceOf(sentence, reading, talk);
  const { fragment, courtesy, dangling, announces, garbled, narrates, pointsOut, supposed } = features;
  const { fluent = 1, settles = 0, clauses = 0, splices = 0 } = features;
  // The model learned from sentences that had passed such tests, and it takes a name or a date to make up for a flaw.
  const isFlawed = fragment || courtesy || dangling || announces || garbled || narrates;
  const runsOn = 0.6 ** Math.max(0, clauses + splices - 1);
  const flaws = (isFlawed ? 0.04 : pointsOut ? 0.15 : supposed ? 0.6 : 1) * runsOn * fluent ** 1.5;
  return shapeOf(sentence, reading) * probabilityOf(fitted.summary, features) ** 3 * flaws * (1 + settles / 2);
}

/** The sentences that best say what some stretches hold, best first. Each adds something to those before it. */
export function keySentences(
  stretches: readonly Stretch[],
  most: { sentences?: number; words?: number },
): Pick<Offer, 'sentence' | 'stretch'>[] {
  const offers = stretches.length === 1 ? offersOf(at(stretches, 0)) : stretches.flatMap(offersOf);
  const said = new Map<number, number>();
  const given = new Map<Stretch, number>();
  function scoreOf({ terms, worths, scale, stretch, base }: Offer): number {
    let total = base;
    for (let index = 0; index < terms.length; index++)
      total += (worths[index] as number) * (said.get(terms[index] as number) ?? 1);
    return total * scale * (given.get(stretch) ?? 1);
  }
  const chosen: Offer[] = [];
  let isChoosy = false;
  const isOut = ({ sentence, quality }: Offer): boolean =>
    (isChoosy && quality < POOR.quality) || chosen.some((other) => other.sentence.text === sentence.text);
  // A score only falls, so an offer whose last one is below the best need not be scored again. -1 takes it out.
  const scores = offers.map(() => Infinity);
  let room = most.words ?? Infinity;
  let least = -1;
  while (room > 0 && chosen.length < (most.sentences ?? Infinity)) {
    let best: Offer | undefined;
    let bestScore = least;
    for (let index = 0; index < offers.length; index++) {
      if ((scores[index] as number) <= bestScore) continue;
      const offer = offers[index] as Offer;
      const score = isOut(offer) ? -1 : scoreOf(offer);
      scores[index] = score;
      if (score <= bestScore) continue;
      best = offer;
      bestScore = score;
    }
    if (!best) break;
    const { sentence, terms, stretch } = best;
    const isCall = stretch.reading.style === 'captioned';
    if (chosen.push(best) === 1 && !(isCall && most.words)) least = LEAST_SHARE * bestScore;
    for (const term of terms) said.set(term, (said.get(term) ?? 1) * LEFT.term);
    // Its speaker is named, and so is its stretch.
    if (most.words !== undefined)
      room -= sentence.words.length + countWords(sentence.speaker ?? '') + (given.has(stretch) ? 0 : LABEL_WORDS);
    given.set(stretch, (given.get(stretch) ?? 1) * LEFT.stretch);
    isChoosy ||= isCall && chosen.length >= (most.words ? POOR.inMeeting : 1);
  }
  return chosen;
}

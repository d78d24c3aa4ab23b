import { at, countWords } from '@gistree/core';
import { type Kind, memoised, type Word } from '@gistree/core/language';
import type { TalkCues } from '../cues/cues.ts';
import { fluencyOf } from '../reading/fluency.ts';
import { chanceOf, type Features, probabilityOf } from '../reading/model.ts';
import { oddsOf, type Reading } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import fitted from '../weights.json' with { type: 'json' };
import { isNumbered, usageOf } from './names.ts';
import { phrasesOf } from './phrases.ts';
import type { Stretch } from './stretch.ts';
import { weightOf } from './subjects.ts';

/** A sentence that may be chosen, with the worth of each of its terms in its own stretch. */
interface Offer {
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
  const joint = words.findLastIndex(({ kind }, index) => kind === 'conjunction' && words[index - 1]?.mark);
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
  const { summary, decisions } = oddsOf(sentence, reading);
  return shapeOf(sentence, reading) * (chanceOf(summary) + chanceOf(decisions));
}

/** For each term: room to count it in one stretch. */
const scratch = memoised(({ counts }: Reading) => new Float64Array(counts.length));

const offersOf = memoised((stretch: Stretch): Offer[] => {
  const { sentences, announced, subjects, reading } = stretch;
  const here = scratch(reading);
  for (const { words } of sentences) for (const { term } of words) if (term >= 0) here[term] = (here[term] ?? 0) + 1;
  const named = [announced, ...subjects.slice(0, 3)].flatMap((subject) => subject?.terms ?? []);
  const [lead, second] = announced ? [announced, subjects[0]] : subjects;
  const long = sentences.filter(({ words }) => words.length > 4);
  const offers = (long.length ? long : sentences.filter(({ words }) => words.length)).map((sentence) => {
    const [terms, worths, { words }]: [number[], number[], Sentence] = [[], [], sentence];
    let total = 0.01;
    for (const { term, kind, bare, lower } of words) {
      if (kind === 'number') total += 0.5;
      if (term < 0 || terms.includes(term)) continue;
      const isName = bare !== lower && term !== words[0]?.term;
      // In loose talk, a word that is said only once is often a mishearing.
      const isStray = reading.isLoose && reading.counts[term] === 1;
      const telling = (isName ? 1.4 : kind === 'noun' || kind === 'either' ? 1 : 0.5) * (isStray ? 0.4 : 1);
      const worth =
        Math.sqrt(weightOf(here[term] ?? 0, reading.counts[term] ?? 0)) * telling * (named.includes(term) ? 1.5 : 1);
      terms.push(term);
      worths.push(worth);
      total += worth;
    }
    // A reader has only the headline to go by, so a sentence that takes it up is understood best.
    const isApt = [lead, second].some((subject) => subject?.terms.every((term) => terms.includes(term)));
    const fit = (isApt && reading.isLoose ? APT : 1) / (words.length + 4) ** 0.8;
    return { sentence, terms, worths, fit, scale: promiseOf(sentence, reading) * fit, total };
  });
  for (const { words } of sentences) for (const { term } of words) if (term >= 0) here[term] = 0;
  return offers
    .sort((a, b) => b.total * b.scale - a.total * a.scale)
    .slice(0, SHORTLIST.least + SHORTLIST[reading.style === 'captioned' ? 'shareInCalls' : 'share'] * offers.length)
    .map(({ sentence, terms, worths, fit }) => {
      // A sentence lies in a leaf and in a topic.
      if (sentence.quality < 0) sentence.quality = qualityOf(sentence, reading);
      const { quality } = sentence;
      const base = sentence.words.some(({ kind }) => kind === 'number') ? 0.5 : 0.01;
      return { sentence, stretch, base, terms, worths, quality, scale: quality * fit };
    });
});

/** What bears on whether a sentence informs somebody who heard nothing else. */
export function independenceOf(sentence: Sentence, reading: Reading, talk: TalkCues): Features {
  const { words, text, mark, repairs, pieces } = sentence;
  const { counts, written, people } = reading;
  const { summary, decisions } = oddsOf(sentence, reading);
  const phrases = at(phrasesOf(reading), sentence.index).filter(({ whole }) => whole);
  const [firstName, firstSubject] = [
    words.findIndex(({ kind }) => kind === 'noun'),
    words.findIndex(({ kind }) => kind === 'subject'),
  ];
  function count(test: (word: Word, index: number) => unknown, most = 3): number {
    let found = 0;
    for (let index = 0; index < words.length && found < most; index++) if (test(words[index] as Word, index)) found++;
    return found;
  }
  const isName = ({ bare, lower, term }: Word, index: number): boolean => index > 0 && term >= 0 && bare !== lower;
  const isStray = ({ term }: Word): boolean => counts[term] === 1 && !written.has(term);
  return {
    informs: summary / 2,
    settles: Math.max(0, decisions + 5) / 3,
    fluent: fluencyOf(sentence, reading),
    mended: Math.min(4, repairs) / 4,
    pieces: Math.log(pieces.length),
    short: Math.max(0, 13 - words.length) / 5,
    long: Math.max(0, words.length - 24) / 12,
    asks: +(mark === '?'),
    commas: count((word) => word.mark === ',', 5) / 2,
    splices: count(({ kind }, index) => kind === 'subject' && index > 5 && at(words, index - 1).kind !== 'conjunction'),
    fragment: +!isStatement(words, talk),
    announces: +!!sentence.transition,
    reports: +talk.progress.test(text),
    dated: +words.some(({ lower }) => talk.times.has(lower)),
    dangling: +talk.dangling.test(text),
    garbled: +(talk.garbled?.test(text) || hangs(words, talk)),
    narrates: +!!talk.narration?.test(text.replace(talk.preface, '')),
    pointsOut: +!!talk.pointing?.test(text),
    joints: count(({ kind }) => kind === 'conjunction', 9) / 3,
    length: Math.log(words.length / 18),
    addresses: count(({ lower }) => talk.listeners.has(lower), 1),
    confirmed: count(({ term }) => written.has(term), 5) / 3,
    clauses: count(({ kind }, index) => kind === 'conjunction' && words[index - 1]?.mark),
    supposed: +talk.doubt.test(text),
    courtesy: +(talk.smallTalk.test(text) || talk.chairing.test(text)),
    onAgenda: +talk.agenda.test(sentence.said),
    anecdotal: +talk.anecdotal.test(text),
    people: count((word) => people.isName(word), 1),
    furniture: count(({ lower }) => talk.furniture.has(lower), 1),
    pointers: count(({ lower }) => talk.pointers.has(lower) && lower !== 'that'),
    namedFirst: +(firstName >= 0 && (firstSubject < 0 || firstName < firstSubject)),
    vague: count(({ kind }) => kind === 'vague') / 2,
    names: count((word, index) => isName(word, index) && !isStray(word)) / 2,
    numbered: +phrases.some(isNumbered),
    compounds: Math.min(2, phrases.filter((one) => one.words.length > 1 && !usageOf(one, reading).once).length),
    figures: count(({ kind }) => kind === 'number', 2),
    misheard: count((word, index) => isStray(word) && (word.isRare || isName(word, index))),
    unconfirmed: count((word, index) => (word.isRare || isName(word, index)) && !written.has(word.term)) / 2,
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
  let offers = stretches.flatMap(offersOf);
  const said = new Map<number, number>();
  const given = new Map<Stretch, number>();
  function scoreOf({ terms, worths, scale, stretch, base }: Offer): number {
    let total = base;
    for (let index = 0; index < terms.length; index++) total += at(worths, index) * (said.get(at(terms, index)) ?? 1);
    return total * scale * (given.get(stretch) ?? 1);
  }
  const chosen: Offer[] = [];
  let [room, least] = [most.words ?? Infinity, -1];
  while (room > 0 && chosen.length < (most.sentences ?? Infinity)) {
    let [best, bestScore]: [Offer | null, number] = [null, least];
    for (const offer of offers) {
      const score = scoreOf(offer);
      if (score > bestScore) [best, bestScore] = [offer, score];
    }
    if (!best) break;
    const { sentence, terms, stretch } = best;
    const isCall = stretch.reading.style === 'captioned';
    if (chosen.push(best) === 1 && !(isCall && most.words)) least = LEAST_SHARE * bestScore;
    for (const term of terms) said.set(term, (said.get(term) ?? 1) * LEFT.term);
    // Its speaker is named, and so is its stretch.
    room -= sentence.words.length + countWords(sentence.speaker ?? '') + (given.has(stretch) ? 0 : LABEL_WORDS);
    given.set(stretch, (given.get(stretch) ?? 1) * LEFT.stretch);
    const isChoosy = isCall && chosen.length >= (most.words ? POOR.inMeeting : 1);
    offers = offers.filter(
      (offer) => offer.sentence.text !== sentence.text && !(isChoosy && offer.quality < POOR.quality),
    );
  }
  return chosen;
}

import { at, groupBy, type Span, sum } from '@gistree/core';
import type { Layout } from '../entries.ts';
import { type Clue, type Clues, titleWeightOf, type WordClue } from './clues.ts';
import { PASSAGE_WORDS, Windows } from './windows.ts';

/** The distances, in words, over which a match fades for the passages around it. */
const [NEAR, WIDE] = [150, 800];

/**
 * What each sign adds to a passage's score. They are rounded from a softmax fit to questions with marked answers
 * (bench/fit/passages.ts), apart from `title` and `items`, which those questions hardly use.
 */
export const WEIGHTS = {
  /** The question's words, and its pairs of words, in the whole meeting. */
  meeting: 1.25,
  meetingPairs: 0.25,
  /** The meeting's title or series has a word of the question. */
  title: 3,
  /** A speaker whom the question names is in the meeting, and has this share of the passage. */
  present: 2.5,
  speaking: 5.1,
  /** The words in what that speaker says there. */
  saying: 0.4,
  /** The words in the passage, near it and in the talk around it; the pairs around it. */
  inside: 0.85,
  near: 0.7,
  around: 0.3,
  pairs: 0.75,
  /** The words in its topic's title and summary, and in the items that quote it. */
  topic: 0.1,
  items: 0.1,
  /** How full it is, and how late in its meeting: a subject is laid out when it first comes up. */
  length: 0.45,
  lateness: -0.95,
};

/** A question seldom says which meeting it means, so a second meeting is worth more than a second passage. */
const COST_OF_REPEAT = 0.5;

type Sign = keyof typeof WEIGHTS;
type Signs = Record<Sign, number>;

/** Consecutive entries of one meeting's speech. */
export interface Candidate extends Span {
  meeting: number;
  score: number;
}

const byScore = (a: Candidate, b: Candidate): number => b.score - a.score;

export function scoreOf(signs: Partial<Signs>): number {
  let score = 0;
  for (const name in signs) score += WEIGHTS[name as Sign] * (signs[name as Sign] ?? 0);
  return score;
}

/** As in BM25: one match counts 1, and more count ever less, up to `limit + 1`. */
const saturated = (count: number, limit: number): number => (count * (limit + 1)) / (count + limit);

/** Keeps a long question's words from drowning the signs that do not grow with it. */
const scaleOf = ({ words }: Clues): number =>
  Math.sqrt(sum(words.map(({ said, noted, rarity }) => (said.entries.size || noted.entries.size ? rarity : 0))) || 1);

/** A function that gives the signs that hold for a whole meeting. */
export function meetingSigns(
  clues: Clues,
): (meeting: number) => Pick<Signs, 'meeting' | 'meetingPairs' | 'title' | 'present'> {
  const { words, pairs, sizes, meanWords } = clues;
  const [scale, names] = [scaleOf(clues), Math.max(1, sum(words.map(({ asName }) => asName)))];
  return (meeting) => {
    const size = 0.25 + (0.75 * (sizes.get(meeting) ?? 0)) / meanWords;
    const signs = { meeting: 0, meetingPairs: 0, title: 0, present: 0 };
    for (const word of words) {
      const count = word.said.in(meeting).length || word.noted.in(meeting).length;
      signs.meeting += (word.meetingRarity * saturated(count / size, 2)) / scale;
      if (word.titled.entries.has(meeting)) signs.title += titleWeightOf(word, clues);
      if (word.spoken.entries.has(meeting)) signs.present += word.asName / names;
    }
    for (const { said, meetingRarity } of pairs)
      signs.meetingPairs += (meetingRarity * saturated(said.in(meeting).length / size, 2)) / scale;
    return signs;
  };
}

/** For each entry, how far its speaker is the one whom the question names. Only the closest names count. */
function namedSpeakers(meeting: number, entries: number, words: WordClue[]): number[] {
  const named = new Array<number>(entries).fill(0);
  const names = Math.max(1, sum(words.map(({ asName }) => asName)));
  for (const { spoken, asName } of words)
    for (const entry of spoken.in(meeting)) named[entry] = at(named, entry) + asName / names;
  const closest = named.reduce((most, share) => Math.max(most, share), 0);
  return named.map((share) => (share > 0.75 * closest ? share : 0));
}

/** A meeting's passages that have a word of the question, in their speech or in a note that starts there. */
export function signsIn(
  meeting: number,
  layout: Layout,
  clues: Clues,
): { spans: Span[]; signs: Partial<Record<Sign, number[]>> } {
  const { words, pairs } = clues;
  const named = namedSpeakers(meeting, layout.words.length, words);
  const notesWith = ({ noted }: WordClue, from: number, to = Infinity): Layout['notes'] =>
    noted.in(meeting).flatMap((note) => (note >= from && note < to ? [at(layout.notes, note)] : []));
  const firstItem = layout.topics.length + 1;
  const isOnlyNames = words.every(({ asName }) => asName >= 0.5);
  const windows = new Windows(layout.words, [
    ...words.flatMap((word) => [...word.said.in(meeting), ...notesWith(word, 0).map(([first]) => first)]),
    ...(isOnlyNames ? named.flatMap((share, entry) => (share ? entry : [])) : []),
  ]);

  const scale = scaleOf(clues);
  const total = <Kind extends Clue>(all: Kind[], countsOf: (clue: Kind) => number[], limit: number): number[] => {
    const totals = windows.spans.map(() => 0);
    for (const clue of all)
      countsOf(clue).forEach((count, index) => {
        if (count) totals[index] = (totals[index] ?? 0) + (clue.rarity / scale) * saturated(count, limit);
      });
    return totals;
  };
  const inTopics = (word: WordClue): number[] => {
    const topics = notesWith(word, 1, firstItem);
    return windows.spans.map(({ first, last }) =>
      Number(topics.some(([from, to]) => 2 * from <= first + last && first + last <= 2 * to)),
    );
  };
  const sizes = windows.sums(layout.words);
  const spoken = windows.sums(layout.words.map((count, entry) => count * at(named, entry) ** 2));
  const signs = {
    speaking: spoken.map((count, index) => Math.sqrt(count / (at(sizes, index) || 1))),
    saying: total(
      words,
      ({ said }) =>
        windows.count(
          said.in(meeting).filter((entry) => named[entry]),
          0,
        ),
      0,
    ),
    inside: total(words, ({ said }) => windows.count(said.in(meeting), 0), 0),
    near: total(words, ({ said }) => windows.count(said.in(meeting), NEAR), 1),
    around: total(words, ({ said }) => windows.count(said.in(meeting), WIDE), 2),
    pairs: total(pairs, ({ said }) => windows.count(said.in(meeting), WIDE), 1),
    topic: total(words, inTopics, 0),
    items: total(
      words,
      (word) =>
        windows.count(
          notesWith(word, firstItem).map(([first]) => first),
          0,
        ),
      0,
    ),
    length: sizes.map((size) => size / PASSAGE_WORDS),
    lateness: windows.spans.map(({ first }) => first / layout.words.length),
  };
  return { spans: windows.spans, signs };
}

/** The best, at most `limit`, of which no two overlap. Each that is taken lowers the score of its meeting's next. */
export function apart<Scored extends Candidate>(candidates: Scored[], limit: number): Scored[] {
  const best = [...groupBy(candidates, ({ meeting }) => meeting).values()].flatMap((own) => {
    const taken: Scored[] = [];
    for (const next of own.sort(byScore)) {
      if (taken.every(({ first, last }) => next.last < first || next.first > last))
        taken.push({ ...next, score: next.score - COST_OF_REPEAT * taken.length });
      if (taken.length === limit) break;
    }
    return taken;
  });
  return best.sort(byScore).slice(0, limit);
}

/** A meeting's passages, with their scores. */
export function candidatesIn(meeting: number, layout: Layout, clues: Clues): Candidate[] {
  const { spans, signs } = signsIn(meeting, layout, clues);
  const shared = scoreOf(meetingSigns(clues)(meeting));
  const columns = Object.entries(signs).map(([name, values]) => ({ weight: WEIGHTS[name as Sign], values }));
  return spans.map(({ first, last }, index) => {
    const score = columns.reduce((all, { weight, values }) => all + weight * (values[index] ?? 0), shared);
    return { meeting, first, last, score };
  });
}

import { at, type Finding, SURE } from '@gistree/core';
import { wordSet } from '@gistree/core/language';
import type { Labelled, Reference } from './corpus.ts';
import { f1Of, mean, type Tally } from './measures.ts';

/** Seconds around a reference's time, which is where its matter came up. */
const [EARLY, LATE] = [30, 90];
const SLIGHT =
  wordSet(`a an the of to for in on and or with by at as is are be will would should from that this it its not no
  if we i you they he she into about up out before after next than then so but all any can do has have was were`);

export const contentOf = (text: string, mostWords = Infinity): Set<string> =>
  new Set(
    (
      text
        .split(/\s+/)
        .slice(0, mostWords)
        .join(' ')
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu) ?? []
    )
      .filter((word) => word.length > 1 && !SLIGHT.has(word))
      .map((word) => (word.length > 3 ? word.replace(/s+$/, '') : word)),
  );

export const sharedBy = (a: Set<string>, b: Set<string>): number => [...a].filter((word) => b.has(word)).length;

export interface Entry {
  text: string;
  words: Set<string>;
  isNear(seconds: number | null): boolean;
}

export function entriesOf({ reference }: Labelled, kind: keyof Reference): Entry[] {
  return (reference?.[kind] ?? []).flatMap(({ clock, text }) => {
    if (!clock) return [];
    const time = (clock.match(/\d+(\.\d+)?/g) ?? []).slice(0, 3).reduce((all, part) => all * 60 + Math.floor(+part), 0);
    const isNear = (seconds: number | null): boolean =>
      seconds !== null && seconds >= time - EARLY && seconds <= time + LATE;
    return [{ text, words: contentOf(text), isNear }];
  });
}

function tally(meeting: Labelled, kind: keyof Reference, items: Finding[], fewestWords: number): Tally {
  const free = new Set(entriesOf(meeting, kind));
  const labelled = free.size;
  const hits = items.filter(({ text, evidence }) => {
    const times = evidence.slice(0, 3).map(({ utterance }) => at(meeting.transcript.utterances, utterance).start);
    const match = [...free].find(
      ({ isNear, words }) => times.some(isNear) && sharedBy(contentOf(text, 40), words) >= fewestWords,
    );
    return match && free.delete(match);
  });
  return { hits: hits.length, found: items.length, labelled };
}

/** An item is found if it quotes speech near a reference's time, and told if it also shares two words with it. */
export function scoreItems(kind: keyof Reference, calls: { meeting: Labelled; items: Finding[] }[]): object {
  const tallies = (fewestWords: number, least = 0): Tally[] =>
    calls.map(({ meeting, items }) =>
      tally(
        meeting,
        kind,
        items.filter(({ confidence }) => confidence >= least),
        fewestWords,
      ),
    );
  const clear = tallies(0, SURE);
  return {
    perCall: mean(calls.map(({ items }) => items.length)),
    foundF1: f1Of(tallies(0)),
    toldF1: f1Of(tallies(2)),
    clearPerCall: mean(clear.map(({ found }) => found)),
    clearPrecision: mean([mean(clear.map(({ hits }) => hits)) / mean(clear.map(({ found }) => found))]),
  };
}

/** The share of a call's highlights that have a third of their words in the first 300 of a summary. */
export function highlightShare({ reference }: Labelled, summary: string): number {
  const ours = contentOf(summary, 300);
  const theirs = (reference?.summary ?? []).map(({ text }) => contentOf(text));
  return theirs.filter((words) => 3 * sharedBy(words, ours) >= words.size).length / Math.max(1, theirs.length);
}

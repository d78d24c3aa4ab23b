// Where a meeting discusses a subject. People name it once, and then say "the contract" for twenty minutes.
import { at, countWords, groupBy, type MeetingRecord } from '@gistree/core';
import { memoised } from '@gistree/core/language';
import { sentencesOf } from './follow-ups/subjects.ts';
import { COMMONPLACE } from './follow-ups/wording.ts';

/** The talk is still about a subject for this many words after it was named, or until its topic ends. */
const REACH_WORDS = 350;
/** It goes on for as long as a companion comes up within this many words of the last. */
const GAP_WORDS = 400;
/** In mentions. */
const MAIN_MATTER = 8;
const [MOST_COMPANIONS, LEAST_LIFT, FEWEST_TIMES] = [3, 2, 3];

/** A meeting, and the utterances in it that name the subject. */
export interface Mentions {
  record: MeetingRecord;
  mentions: readonly number[];
  subject: string;
}

/** For each utterance, the terms of its nouns. */
const nounsOf = memoised(({ utterances }: MeetingRecord): Set<string>[] => {
  const nouns = utterances.map(() => new Set<string>());
  for (const { words, terms, utterance } of sentencesOf(utterances))
    for (const [index, term] of terms.entries())
      if (term && !COMMONPLACE.test(term) && /^(?:noun|either)$/.test(at(words, index).kind))
        at(nouns, utterance).add(term);
  return nouns;
});

/** The terms that keep a subject company: often in an utterance that names it or next to one, and much less elsewhere. */
export function companionsOf(meetings: readonly Mentions[]): string[] {
  const uses = meetings.flatMap(({ record, mentions }) => {
    const beside = new Set(
      mentions.flatMap((one) => (at(record.utterances, one).channel ? one : [one - 1, one, one + 1])),
    );
    return nounsOf(record).flatMap((terms, index) =>
      Array.from(terms, (term) => ({ term, record, isBeside: beside.has(index) })),
    );
  });
  const share = uses.filter(({ isBeside }) => isBeside).length / uses.length;
  const scored = [...groupBy(uses, ({ term }) => term)].flatMap(([term, own]) => {
    const times = own.filter(({ isBeside }) => isBeside).length;
    const lift = times / own.length / share;
    // One that is hardly said elsewhere is the subject's own name.
    const isCompanion = times >= FEWEST_TIMES && lift >= LEAST_LIFT && own.length > 2 * times;
    const spread = new Set(own.flatMap(({ record, isBeside }) => (isBeside ? record : []))).size;
    return isCompanion && spread >= Math.min(2, meetings.length)
      ? [{ term, score: spread * times * Math.log(lift) }]
      : [];
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_COMPANIONS)
    .map(({ term }) => term);
}

export const hasCompanion = (record: MeetingRecord, utterance: number, companions: readonly string[]): boolean =>
  companions.some((term) => nounsOf(record)[utterance]?.has(term));

/** Where subjects go by numbers, as tickets and motions do, another such number starts another subject. */
export function namesRival(subject: string, text: string): boolean {
  const own = /\d{3,}/.exec(subject)?.[0];
  return !!own && !text.includes(own) && (text.match(/\d+/g) ?? []).some(({ length }) => length >= own.length);
}

/** For each utterance in which the subject is under discussion, how near it is to a mention: from 1 down to 0. */
export function nearnessOf(
  { record, mentions, subject }: Mentions,
  companions: readonly string[],
): Map<number, number> {
  const { utterances, topics } = record;
  const nearness = new Map<number, number>();
  const raise = (index: number, near: number): unknown => nearness.set(index, Math.max(nearness.get(index) ?? 0, near));
  for (const mention of mentions) {
    raise(mention, 1);
    const end = topics.find(({ last }) => last >= mention)?.last ?? mention;
    const others = mentions.filter((other) => other <= end && Math.abs(other - mention) < 60).length;
    // A passing mention reaches no further than its own turn would.
    const reach = at(utterances, mention).channel ? 0 : Math.min(REACH_WORDS, 60 * others ** 1.5);
    if (!reach && others === 1) continue;
    // What is typed in the chat may be an aside, unless the talk is about it just then.
    let [count, gap, pending] = [0, reach ? 0 : GAP_WORDS * 0.75, [] as number[]];
    for (let index = mention; index < utterances.length && gap < GAP_WORDS; index++) {
      const { text, channel } = at(utterances, index);
      // A word in the chat can settle the matter, but does not keep the talk on it.
      if (channel && hasCompanion(record, index, companions)) raise(index, 0.3);
      if (channel) continue;
      if (index <= end && count < reach) raise(index, 1 - count / reach);
      // The turn that moves on often closes the subject first.
      if (namesRival(subject, text) && companions.filter((one) => hasCompanion(record, index, [one])).length < 2) break;
      pending.push(index);
      if (hasCompanion(record, index, companions)) {
        for (const one of pending) raise(one, 0.3);
        [gap, pending] = [0, []];
      }
      count += countWords(text);
      gap += countWords(text);
    }
  }
  // Where it is a main matter, its closest companion stands for it.
  for (
    let [index, left] = [mentions[0] ?? 0, 0];
    mentions.length >= MAIN_MATTER && index < Math.max(...mentions);
    index++
  ) {
    const { text, channel } = at(utterances, index);
    if (channel) continue;
    if (hasCompanion(record, index, companions.slice(0, 1))) left = REACH_WORDS / 2;
    if (left > 0) raise(index, 0.2);
    left -= countWords(text);
  }
  return nearness;
}

// Which files are two exports of one meeting, and which of them is the better.
import { at, compareText, speakersOf, type Transcript } from '@gistree/core';
import { z } from 'zod';
import { isChat } from '../names.ts';
import { mayBeOneDate } from './edits.ts';
import { LEAST_OVERLAP, phraseHashes, SHINGLE_WORDS, SKETCH_SIZE, smallest, wordHashes } from './phrases.ts';

/** In a few sentences, routine phrases alone can make up that much. */
const LEAST_OVERLAP_WHEN_SHORT = 0.6;
/** A phrase in more meetings than this is a greeting, and finds no duplicate. */
const MOST_HOLDERS = 50;

export const likenessSchema = z.object({
  format: z.string(),
  date: z.string().nullable(),
  isChat: z.boolean(),
  words: z.int(),
  /** 4 for named speakers, or 2 for numbered ones; 1 for times; 0.5 for end times. */
  richness: z.number(),
  /** The smallest hashes of its three-word phrases, ascending: a sample that is the same for the same speech. */
  sketch: z.array(z.int()),
});

export type Likeness = z.infer<typeof likenessSchema>;

const PLACEHOLDER = /^(?:(?:unknown )?(?:speaker|spk|ch)[ _]?\w{0,3}|\w|\d+|[\da-f-]{36}@.*)$/i;

/** What `findDuplicates` needs to know of a transcript: a few hundred bytes of JSON. */
export function likenessOf({ utterances, source: { format }, date }: Transcript): Likeness {
  const words = wordHashes(utterances);
  const speakers = speakersOf(utterances);
  const richness =
    (speakers.some((speaker) => !PLACEHOLDER.test(speaker)) ? 4 : speakers.length ? 2 : 0) +
    (utterances.some(({ start }) => start !== null) ? 1 : 0) +
    (utterances.some(({ end }) => end !== null) ? 0.5 : 0);
  const sketch = smallest(phraseHashes(words, SHINGLE_WORDS));
  return { format, date, isChat: isChat(format), words: words.length, richness, sketch };
}

/** Estimates the Jaccard index from the part of the hash range that both sketches cover. */
function overlap(a: number[], b: number[]): number {
  const bound = Math.min(a[SKETCH_SIZE - 1] ?? Infinity, b[SKETCH_SIZE - 1] ?? Infinity);
  const shared = a.filter((hash) => b.includes(hash)).length;
  return shared / ([...a, ...b].filter((hash) => hash <= bound).length - shared);
}

function isWorseExport(worse: Likeness, kept: Likeness): boolean {
  return (
    (worse.format !== kept.format || kept.richness - worse.richness >= 2) &&
    // A fragment never displaces the whole meeting.
    kept.words >= worse.words * 0.8 &&
    mayBeOneDate(worse.date, kept.date) &&
    overlap(worse.sketch, kept.sketch) >= (worse.words < 200 ? LEAST_OVERLAP_WHEN_SHORT : LEAST_OVERLAP)
  );
}

/**
 * Maps each lesser export of a meeting to the one that is kept: the one with speakers, then times, then a date. Copies
 * and revisions in one format are left to the ledger. The order of the entries makes no difference.
 */
export function findDuplicates(entries: readonly { name: string; likeness: Likeness }[]): Map<string, string> {
  const ranked = entries
    .filter(({ likeness }) => !likeness.isChat)
    .sort(({ name, likeness: a }, { name: otherName, likeness: b }) => {
      return (
        b.richness - a.richness ||
        Number(!a.date) - Number(!b.date) ||
        b.words - a.words ||
        compareText(name, otherName)
      );
    });
  const duplicates = new Map<string, string>();
  const holders = new Map<number, number[]>();
  ranked.forEach(({ name, likeness }, rank) => {
    const candidates = [...new Set(likeness.sketch.flatMap((hash) => holders.get(hash) ?? []))].sort((a, b) => a - b);
    const better = candidates.find((other) => isWorseExport(likeness, at(ranked, other).likeness));
    if (better !== undefined) duplicates.set(name, at(ranked, better).name);
    else
      for (const hash of likeness.sketch)
        holders.set(hash, [...(holders.get(hash) ?? []), rank].slice(0, MOST_HOLDERS));
  });
  return duplicates;
}

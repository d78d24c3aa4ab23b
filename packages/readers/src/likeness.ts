import { at, compareText, speakersOf, type Transcript, UNSPACED, type Utterance } from '@gistree/core';
import { z } from 'zod';

const SKETCH_SIZE = 32;
const SHINGLE_WORDS = 3;
/** The share of their phrases that two exports of one meeting have in common, at least.  */
const LEAST_OVERLAP = 0.4;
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

const CHAT_FORMATS = /chat|^(?:slack|irc|claude|messages)$/;
const PLACEHOLDER = /^(?:(?:unknown )?(?:speaker|spk|ch)[ _]?\w{0,3}|\w|\d+|[\da-f-]{36}@.*)$/i;

/** For each UTF-16 unit: 1 between words, 2 inside a word, 3 a word by itself, 4 ignored. 0 is not yet known. */
const kinds = new Uint8Array(0x10000);
const lowerCase = new Uint16Array(0x10000);

function learn(code: number): number {
  const character = String.fromCharCode(code);
  lowerCase[code] = character.toLowerCase().charCodeAt(0);
  kinds[code] = /['’]/.test(character)
    ? 4
    : UNSPACED.test(character)
      ? 3
      : /[\p{L}\p{N}\p{M}]/u.test(character)
        ? 2
        : 1;
  return at(kinds, code);
}

/** A hash for each word, whatever its case and the punctuation around it. */
function wordHashes(utterances: readonly Utterance[]): number[] {
  const hashes: number[] = [];
  for (const { text } of utterances) {
    let hash = 0;
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 32;
      const kind = kinds[code] || learn(code);
      if (kind === 2 || kind === 3) hash = Math.imul(hash ^ (lowerCase[code] as number), 0x01000193) >> 1 || 1;
      if (hash && (kind === 1 || kind === 3)) {
        hashes.push(hash);
        hash = 0;
      }
    }
  }
  return hashes;
}

function phraseHashes(words: number[], length: number): Uint32Array {
  return new Uint32Array(Math.max(0, words.length - length + 1)).map((_, first) => {
    let hash = 0;
    for (let index = first; index < first + length; index++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ (words[index] as number), 0x85ebca6b);
    }
    return Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35) >>> 2;
  });
}

function smallest(hashes: Uint32Array): number[] {
  const kept: number[] = [];
  for (const hash of hashes) {
    if (hash >= (kept[SKETCH_SIZE - 1] ?? Infinity) || kept.includes(hash)) continue;
    kept.splice(kept.findLastIndex((other) => other < hash) + 1, 0, hash);
    kept.length = Math.min(kept.length, SKETCH_SIZE);
  }
  return kept;
}

/** What `findDuplicates` needs to know of a transcript: a few hundred bytes of JSON. */
export function likenessOf({ utterances, source: { format }, date }: Transcript): Likeness {
  const words = wordHashes(utterances);
  const speakers = speakersOf(utterances);
  const richness =
    (speakers.some((speaker) => !PLACEHOLDER.test(speaker)) ? 4 : speakers.length ? 2 : 0) +
    (utterances.some(({ start }) => start !== null) ? 1 : 0) +
    (utterances.some(({ end }) => end !== null) ? 0.5 : 0);
  const sketch = smallest(phraseHashes(words, SHINGLE_WORDS));
  return { format, date, isChat: CHAT_FORMATS.test(format), words: words.length, richness, sketch };
}

/** Estimates the Jaccard index from the part of the hash range that both sketches cover. */
function overlap(a: number[], b: number[]): number {
  const bound = Math.min(a[SKETCH_SIZE - 1] ?? Infinity, b[SKETCH_SIZE - 1] ?? Infinity);
  const shared = a.filter((hash) => b.includes(hash)).length;
  return shared / ([...a, ...b].filter((hash) => hash <= bound).length - shared);
}

function mayBeOneDate(a: string | null, b: string | null): boolean {
  if (a === null || b === null) return true;
  const [zoned, timed] = [(date: string) => date.length > 19, (date: string) => date.length > 10];
  if (!timed(a) || !timed(b)) return a.slice(0, 10) === b.slice(0, 10);
  const hours = Math.abs(Date.parse(zoned(a) ? a : `${a}Z`) - Date.parse(zoned(b) ? b : `${b}Z`)) / 3_600_000;
  // Zoom dates one export in UTC and another on the local clock.
  return hours <= (zoned(a) === zoned(b) ? 2 : 15);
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

/** False only when the two have almost no speech in common: they are then two meetings, not one that was edited. */
export function sharesSpeech(a: readonly Utterance[], b: readonly Utterance[]): boolean {
  const [shorter = [], longer = []] = [wordHashes(a), wordHashes(b)].sort((x, y) => x.length - y.length);
  // Long meetings share short phrases by chance, and a few edits leave a short chat no long ones.
  const length = shorter.length < 6 ? 1 : shorter.length < 30 ? 2 : shorter.length < 200 ? 3 : 5;
  const known = new Set(phraseHashes(longer, length));
  const phrases = [...new Set(phraseHashes(shorter, length))];
  return phrases.filter((phrase) => known.has(phrase)).length >= phrases.length * (length < 5 ? 0.3 : 0.15);
}

/** A few hashes that stand for a conversation's speech once the speech itself is gone. */
export const sketchOf = (utterances: readonly Utterance[]): number[] =>
  smallest(phraseHashes(wordHashes(utterances), SHINGLE_WORDS));

/** Whether some utterances hold much of the speech that a sketch was made from, however much they have grown. */
export function holdsSketch(utterances: readonly Utterance[], sketch: readonly number[]): boolean {
  const phrases = new Set(phraseHashes(wordHashes(utterances), SHINGLE_WORDS));
  return sketch.length > 0 && sketch.filter((hash) => phrases.has(hash)).length >= sketch.length * LEAST_OVERLAP;
}

import { digest, speakersOf, type Transcript, turnsOf } from '@gistree/core';
import { z } from 'zod';
import { phraseHashes, sampleOf, wordHashes } from '../likeness/phrases.ts';
import { KINDS, kindOf } from './kinds.ts';

export const surveySchema = z.object({
  kind: z.enum(KINDS),
  format: z.string(),
  date: z.string().nullable(),
  words: z.int(),
  /** A hash of its whole text. */
  text: z.string(),
  /** 4 for named speakers, or 2 for numbered ones; 1 for times; 0.5 for end times. */
  richness: z.number(),
  /** The smallest hashes of its three-word phrases, ascending: a sample that is the same for the same speech. */
  sketch: z.array(z.int()),
  /** Hashes of the names of the first who spoke or typed. */
  people: z.array(z.int()),
});

export type Survey = z.infer<typeof surveySchema>;

const PLACEHOLDER = /^(?:(?:unknown )?(?:speaker|spk|ch)[ _]?\w{0,3}|\w|\d+|[\da-f-]{36}@.*)$/i;
const MOST_PEOPLE = 24;

/** What grouping needs to know of a file's content: a few hundred bytes, and no speech. */
export function surveyOf(transcript: Transcript, path: string): Survey {
  const { utterances, source, date } = transcript;
  const { words, sketch } = sampleOf(utterances);
  const speakers = speakersOf(utterances);
  const richness =
    (speakers.some((speaker) => !PLACEHOLDER.test(speaker)) ? 4 : speakers.length ? 2 : 0) +
    (utterances.some(({ start }) => start !== null) ? 1 : 0) +
    (utterances.some(({ end }) => end !== null) ? 0.5 : 0);
  const names = new Set(
    turnsOf(utterances).flatMap(({ speaker }) => (speaker && !PLACEHOLDER.test(speaker) ? speaker : [])),
  );
  const people = [...names].slice(0, MOST_PEOPLE).flatMap((name) => {
    const hashes = wordHashes([{ text: name }]);
    return [...phraseHashes(hashes, hashes.length)];
  });
  return {
    kind: kindOf(transcript, path),
    format: source.format,
    date,
    words,
    text: digest(transcript.text),
    richness,
    sketch,
    people,
  };
}

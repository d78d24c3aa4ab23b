// Whether a new text is a revision of a known meeting, or another meeting.
import { type Conversation, isTalk, type Utterance } from '@gistree/core';
import { phraseHashes, SHINGLE_WORDS, SKETCH_SIZE, sampleOf, wordHashes } from './phrases.ts';

type Talk = Pick<Conversation, 'date' | 'utterances'>;

/** A few hashes that stand for a conversation where its speech is not kept. */
interface Trace {
  date?: string | null | undefined;
  sketch?: readonly number[] | undefined;
}

/** This many phrases in a row that the other text lacks are new speech, and no correction. */
const NEW_PASSAGE_PHRASES = 12;
const MOST_NEW_SPEECH = 0.25;
/** More than a series' opening and closing words make up. */
const LEAST_TRACE_HELD = 0.7;
const OPENING_WORDS = 12;

export function mayBeOneDate(a: string | null, b: string | null): boolean {
  if (a === null || b === null) return true;
  const [zoned, timed] = [(date: string) => date.length > 19, (date: string) => date.length > 10];
  if (!timed(a) || !timed(b)) return a.slice(0, 10) === b.slice(0, 10);
  const hours = Math.abs(Date.parse(zoned(a) ? a : `${a}Z`) - Date.parse(zoned(b) ? b : `${b}Z`)) / 3_600_000;
  // Zoom dates one export in UTC and another on the local clock.
  return hours <= (zoned(a) === zoned(b) ? 2 : 15);
}

/**
 * Whether the shorter is mostly in the longer. Corrections are scattered, whereas two meetings that share their
 * boilerplate each have whole passages of their own.
 */
export function sharesSpeech(a: readonly Utterance[], b: readonly Utterance[]): boolean {
  const [shorter = [], longer = []] = [wordHashes(a), wordHashes(b)].sort((x, y) => x.length - y.length);
  // Long meetings share short phrases by chance, and a few edits leave a short chat no long ones.
  const length = shorter.length < 6 ? 1 : shorter.length < 30 ? 2 : shorter.length < 200 ? 3 : 4;
  const known = new Set(phraseHashes(longer, length));
  const phrases = phraseHashes(shorter, length);
  let [shared, fresh, streak] = [0, 0, 0];
  for (const phrase of phrases) {
    streak = known.has(phrase) ? 0 : streak + 1;
    if (!streak) shared++;
    else if (streak >= NEW_PASSAGE_PHRASES) fresh += streak === NEW_PASSAGE_PHRASES ? streak : 1;
  }
  return shared >= phrases.length * 0.3 && fresh <= phrases.length * MOST_NEW_SPEECH;
}

/** Its chat and its notes come and go, and leave a meeting the same. */
const talkOf = (utterances: Utterance[]): Utterance[] =>
  utterances.some(isTalk) && !utterances.every(isTalk) ? utterances.filter(isTalk) : utterances;

export function isRevision(a: Talk, b: Talk): boolean {
  const [one = [], other = []] = [a, b].map(({ utterances }) =>
    [a, b].every((talk) => talk.utterances.some(isTalk)) ? talkOf(utterances) : utterances,
  );
  return mayBeOneDate(a.date, b.date) && sharesSpeech(one, other);
}

export const traceOf = ({ date, utterances }: Talk): { date: string | null; sketch: number[] } => ({
  date,
  sketch: sampleOf(talkOf(utterances)).sketch,
});

/** Whether a conversation is the one that left a trace, however much it has grown or shrunk. */
export function fitsTrace({ date, utterances }: Talk, { date: then = null, sketch = [] }: Trace): boolean {
  const bound = sketch[SKETCH_SIZE - 1] ?? Infinity;
  const own = new Set(phraseHashes(wordHashes(utterances), SHINGLE_WORDS).filter((hash) => hash <= bound));
  const shared = sketch.filter((hash) => own.has(hash)).length;
  const comparable = Math.min(sketch.length, Math.max(own.size, SKETCH_SIZE / 4));
  return mayBeOneDate(date, then) && shared > 0 && shared >= comparable * LEAST_TRACE_HELD;
}

/** What a conversation has in common with any copy of it that was cut short. */
export const openingOf = ({ date, utterances }: Talk): string =>
  `${date} ${wordHashes(talkOf(utterances).slice(0, OPENING_WORDS)).slice(0, OPENING_WORDS)}`;

// Whether a new text is an edit of a known meeting, or another meeting.
import type { Utterance } from '@gistree/core';
import { LEAST_OVERLAP, phraseHashes, SHINGLE_WORDS, smallest, wordHashes } from './phrases.ts';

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

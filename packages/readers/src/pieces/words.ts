import { UNSPACED } from '@gistree/core';
import type { Speech } from '../format.ts';

const LONG_PAUSE_SECONDS = 2;

/** Gathers timed words into an utterance for each sentence, speaker or long pause. */
export function joinWords(words: Iterable<Speech>, areSpaced = false): Speech[] {
  const speech: Speech[] = [];
  let previous = '';
  for (const word of words) {
    const last = speech.at(-1);
    const text = word.text.trim();
    const isPunctuation = /^[.,?!;:…。、？！%]+$/.test(text) || text === '';
    const hasPaused = word.start !== null && word.start - (last?.end ?? Infinity) > LONG_PAUSE_SECONDS;
    const hasEnded =
      /[.?!。？！]$/.test(previous) && !/^(?:Mr|Mrs|Ms|Dr|\p{Lu})\.$/u.test(previous) && !/^\p{Ll}/u.test(text);
    if (!last || (!isPunctuation && ((word.speaker ?? last.speaker) !== last.speaker || hasPaused || hasEnded))) {
      speech.push({ ...word, speaker: word.speaker ?? last?.speaker ?? null });
    } else {
      const isJoined =
        areSpaced || isPunctuation || (UNSPACED.test(text) && (UNSPACED.test(previous) || previous === '、'));
      last.text += areSpaced ? word.text : isJoined ? text : ` ${text}`;
      last.start ??= word.start;
      last.end = word.end ?? last.end;
    }
    previous = text || previous;
  }
  return speech;
}

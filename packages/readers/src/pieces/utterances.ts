import { countWords, oneLine, UNSPACED } from '@gistree/core';
import type { Speech } from '../format.ts';
import { toMilliseconds } from './clock.ts';
import { cutsOf } from './cut.ts';

const CONTROLS = /[^\P{Cc}\s]|\ufeff/gu;
const LONGEST_NAME = 300;
const UNTIDY = /[^ -~]| {2}/;

/** Text from a web page or Word has no-break spaces. Offsets stay the same. */
export const withPlainSpaces = (text: string): string => text.replaceAll('\u00a0', ' ');

/** On one line, without control characters or half characters. */
export function tidyLine(text: string): string {
  return UNTIDY.test(text) ? oneLine(text.toWellFormed().replace(CONTROLS, ' ')) : text.trim();
}

/** The same, with its line breaks and indents. */
export function tidyMessage(text: string): string {
  return text.toWellFormed().replace(/\r\n?/g, '\n').replace(CONTROLS, ' ').trim();
}

const hasWord = (text: string): boolean =>
  text !== '' && (/^\w/.test(text) || !UNSPACED.test(text) || countWords(text) > 0);

const validTime = (time: number | null): number | null =>
  time !== null && time >= 0 && time < 1e9 ? toMilliseconds(time) : null;

/** An utterance, and where it starts in the speech that it was cut from. */
type Piece = Speech & { offset: number };

/**
 * The utterances in one speech: none if it is empty, and several if it is long. Its time is shared out by length.
 * Without an end there is nothing to share, and all start together.
 */
export function utterancesOf(speech: Speech, tidy: (text: string) => string): Piece[] {
  const { text: whole, opensTurn } = speech;
  const speaker = tidyLine(speech.speaker?.slice(0, LONGEST_NAME) ?? '') || null;
  const start = validTime(speech.start);
  const end = validTime(speech.end);
  const pace = start !== null && end !== null && end >= start ? (end - start) / whole.length : null;
  const timeAt = (offset: number): number | null =>
    start === null || pace === null ? null : toMilliseconds(start + pace * offset);
  const pieces: Piece[] = [];
  cutsOf(whole).forEach((offset, index, cuts) => {
    const next = cuts[index + 1] ?? whole.length;
    const text = tidy(whole.slice(offset, next));
    if (hasWord(text))
      pieces.push({
        speaker,
        start: timeAt(offset) ?? start,
        end: timeAt(next),
        text,
        opensTurn: opensTurn && !index,
        offset,
      });
  });
  return pieces;
}

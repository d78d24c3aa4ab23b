import { countWords, MAX_UTTERANCE_WORDS, oneLine, UNSPACED } from '@gistree/core';
import type { Speech } from '../format.ts';
import { toMilliseconds } from './clock.ts';
import { cutsOf } from './cut.ts';

const CONTROLS = /[^\P{Cc}\s]|\ufeff/gu;
const LONGEST_NAME = 300;
const UNTIDY = /[^ -~]| {2}/;

/** Marks of writing direction, and spaces of no width. Joiners are not among them: they change how words look. */
const INVISIBLES = /[\p{Bidi_Control}\u200b\u2060]/gu;
const ODD_SPACES = /\u00a0|^\p{Bidi_Control}{1,9}/gmu;

export const withoutInvisibles = (text: string): string => text.replace(INVISIBLES, '');

/** No-break spaces, as from a web page or Word, and marks that hide how a line starts. Offsets stay the same. */
export const withPlainSpaces = (text: string): string =>
  text.search(ODD_SPACES) < 0 ? text : text.replace(ODD_SPACES, ({ length }) => ' '.repeat(length));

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

/** Tidying can add words, as when a link becomes its label and its address, so a piece may need another cut. */
function tidyPieces(raw: string, tidy: (text: string) => string, most?: number): [offset: number, text: string][] {
  const pieces: [number, string][] = [];
  cutsOf(raw, most).forEach((offset, index, cuts) => {
    const piece = raw.slice(offset, cuts[index + 1]);
    const text = tidy(piece);
    if (text.length <= MAX_UTTERANCE_WORDS || text === piece.trim() || countWords(text) <= MAX_UTTERANCE_WORDS)
      pieces.push([offset, text]);
    else if (countWords(piece) < 2) pieces.push([offset, piece.trim()]);
    else
      for (const [inner, part] of tidyPieces(piece, tidy, Math.floor(countWords(piece) * 0.75)))
        pieces.push([offset + inner, part]);
  });
  return pieces;
}

/** Names that look the same are the same. */
function nameOf(speaker: string | null): string | null {
  const name = speaker?.slice(0, LONGEST_NAME) ?? '';
  return (UNTIDY.test(name) ? tidyLine(withoutInvisibles(name)).normalize() : name.trim()) || null;
}

/** An utterance, and where it starts in the speech that it was cut from. */
type Piece = Speech & { offset: number };

/**
 * The utterances in one speech: none if it is empty, and several if it is long. Its time is shared out by length.
 * Without an end there is nothing to share, and all start together.
 */
export function utterancesOf(speech: Speech, tidy: (text: string) => string): Piece[] {
  const { text: whole, opensTurn, channel, day, above } = speech;
  const speaker = nameOf(speech.speaker);
  const start = validTime(speech.start);
  const end = validTime(speech.end);
  const pace = start !== null && end !== null && end >= start ? (end - start) / whole.length : null;
  const timeAt = (offset: number): number | null =>
    start === null || pace === null ? null : toMilliseconds(start + pace * offset);
  const pieces: Piece[] = [];
  tidyPieces(whole, tidy).forEach(([offset, text], index, all) => {
    const next = all[index + 1]?.[0] ?? whole.length;
    if (hasWord(text))
      pieces.push({
        speaker,
        start: timeAt(offset) ?? start,
        end: timeAt(next),
        text,
        opensTurn: opensTurn && !index,
        offset,
        channel,
        day,
        above: index ? undefined : above,
      });
  });
  return pieces;
}

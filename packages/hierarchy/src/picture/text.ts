import { clip, UNSPACED } from '@gistree/core';

/**
 * Widths in ems, each the wider of Arial's and DejaVu Sans's, rounded up. No font is embedded, so a label must fit in
 * whichever of the usual sans-serif faces the viewer has.
 */
const WIDTHS: [number, string][] = [
  [0.32, " \u00a0ijl'"],
  [0.36, ',./:;I\\|·’'],
  [0.44, '!()-[]frt'],
  [0.52, '"*J`s'],
  [0.56, '?L_czгзсэ–'],
  [0.6, 'kvxyвтухчья“”„'],
  [0.64, '$0123456789FTabdeghnopqu{}ГЗТабеклор'],
  [0.68, 'EKPSYЕРУийнпц'],
  [0.72, 'ABCRVXZАБВКСХЧЬЭЯдъ'],
  [0.76, 'HNUИЙЛНПм'],
  [0.8, '&DGOQДОы'],
  [0.88, '#+<=>^w~ЦЪMМФфю'],
  [1, 'Ыж%шWmщ…—'],
  [1.16, '@ЖШЮЩ'],
];
const WIDTH_OF = new Map(WIDTHS.flatMap(([width, characters]) => [...characters].map((one) => [one, width] as const)));
const BOLD = 1.14;
export const LINE_HEIGHT = 1.24;

function widthOfCharacter(character: string): number {
  const known = WIDTH_OF.get(character) ?? WIDTH_OF.get(character.normalize('NFD').charAt(0));
  if (known) return known;
  if (/\p{Mn}/u.test(character)) return 0;
  return /[\p{sc=Greek}\p{sc=Hebrew}\p{sc=Arabic}]/u.test(character) ? 0.85 : /\p{L}/u.test(character) ? 1.1 : 1.4;
}

function emsOf(text: string): number {
  let ems = 0;
  for (const character of text) ems += widthOfCharacter(character);
  return ems;
}

interface Line {
  text: string;
  size: number;
  isBold: boolean;
}

/** Wrapped text, and the room that it takes. */
export interface Label {
  lines: Line[];
  width: number;
  height: number;
}

/** A longer run is no word, and may break anywhere. */
const LONGEST_WORD = 24;

/** What a line may not break, with its width in ems, without and with the space after it. */
interface Piece {
  text: string;
  ems: number;
  advance: number;
}

/** A layout wraps each name many times, to many widths. */
const measured = new Map<string, Piece[]>();

function piecesOf(text: string): Piece[] {
  const known = measured.get(text);
  if (known) return known;
  const words = text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ').match(/[^ ]*?[^ /-][/-](?=\p{L}{3})|[^ ]+ */gu) ?? [];
  const pieces = words
    .flatMap((word) =>
      word.trimEnd().length > LONGEST_WORD || UNSPACED.test(word)
        ? (word.match(/[^ \p{M}]\p{M}* *|\p{M} */gu) ?? [])
        : word,
    )
    .map((piece) => ({ text: piece, ems: emsOf(piece.trimEnd()), advance: emsOf(piece) }));
  if (measured.size > 2000) measured.clear();
  measured.set(text, pieces);
  return pieces;
}

/** Breaks between words, so the label is wider than `width` when one word is. */
export function wrap(text: string, size: number, width: number, isBold = false): Label {
  const scale = size * (isBold ? BOLD : 1);
  const lines: string[] = [];
  let [used, widest] = [Infinity, 0];
  for (const piece of piecesOf(text)) {
    if ((used + piece.ems) * scale > width) {
      lines.push('');
      used = 0;
    }
    lines[lines.length - 1] += piece.text;
    widest = Math.max(widest, used + piece.ems);
    used += piece.advance;
  }
  return {
    lines: lines.map((line) => ({ text: line.trim(), size, isBold })),
    width: widest * scale,
    height: lines.length * size * LINE_HEIGHT,
  };
}

export const fits = (label: Label, width: number, height: number): boolean =>
  label.width <= width && label.height <= height;

/** The largest of `sizes` at which the text fits. If none does, the text is cut short, with an ellipsis. */
export function squeeze(text: string, sizes: readonly number[], width: number, height: number, isBold = false): Label {
  for (let length = Math.min(text.length, 600); ; length = Math.floor(length * 0.92)) {
    for (const size of length < text.length ? sizes.slice(-1) : sizes) {
      const label = wrap(clip(text, Math.max(1, length)), size, width, isBold);
      if (fits(label, width, height) || length < 2) return label;
    }
  }
}

/** Labels one under another. */
export const stack = (...labels: Label[]): Label => ({
  lines: labels.flatMap(({ lines }) => lines),
  width: Math.max(0, ...labels.map(({ width }) => width)),
  height: labels.reduce((all, { height }) => all + height, 0),
});

import { wholeCharacterEnd } from '@gistree/core';
import type { Hit } from './schema.ts';
import { CLOSE, OPEN, readable } from './terms.ts';

const [BEFORE, LENGTH] = [80, 260];

/** A text, and the matches in it. */
export interface Marked {
  text: string;
  marks: Hit['highlights'];
}

/** Reads what FTS5's `highlight` gives. */
export function markedOf(highlighted: string): Marked {
  const marked: Marked = { text: '', marks: [] };
  for (const [index, piece] of readable(highlighted)
    .split(new RegExp(`[${OPEN}${CLOSE}]`))
    .entries()) {
    if (index % 2) marked.marks.push({ from: marked.text.length, to: marked.text.length + piece.length });
    marked.text += piece;
  }
  return marked;
}

/** An entry with its tail, if a match runs on into that. */
export function withSeam(own: Marked, seam: Marked, seamAt: number): Marked {
  const crossing = seam.marks
    .map(({ from, to }) => ({ from: from + seamAt, to: to + seamAt }))
    .find(({ from, to }) => from < own.text.length && to > own.text.length);
  if (!crossing) return own;
  const marks = [...own.marks.filter(({ to }) => to <= crossing.from), crossing];
  return { text: own.text.slice(0, seamAt) + seam.text, marks };
}

/** The words around the first match. */
export function snippetOf({ text, marks }: Marked): Pick<Hit, 'snippet' | 'highlights'> {
  const offset = marks[0]?.from ?? 0;
  const wordBreakNear = (position: number): number => {
    const space = text.indexOf(' ', position);
    return space >= 0 && space < position + 20 ? space : wholeCharacterEnd(text, position);
  };
  const start = offset > BEFORE && text.length > LENGTH ? wordBreakNear(offset - BEFORE) : 0;
  const end = wordBreakNear(Math.max(start + LENGTH, marks[0]?.to ?? 0));
  const shift = start ? 1 - start : 0;
  return {
    snippet: `${start ? '…' : ''}${text.slice(start, end).replace(/[\t\n\r]/g, ' ')}${end < text.length ? ' …' : ''}`,
    highlights: marks.filter(({ to }) => to <= end).map(({ from, to }) => ({ from: from + shift, to: to + shift })),
  };
}

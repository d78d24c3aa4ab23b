import { wholeCharacterEnd } from '@gistree/core';
import type { Hit } from './schema.ts';
import { CLOSE, OPEN, readable } from './terms.ts';

const [BEFORE, LENGTH] = [80, 260];

/** The words around the first match, and where in the passage that match is. */
export function snippetOf(highlighted: string): Pick<Hit, 'snippet' | 'highlights'> & { offset: number } {
  let text = '';
  const matches: Hit['highlights'] = [];
  for (const [index, piece] of readable(highlighted)
    .split(new RegExp(`[${OPEN}${CLOSE}]`))
    .entries()) {
    if (index % 2) matches.push({ from: text.length, to: text.length + piece.length });
    text += piece;
  }
  const offset = matches[0]?.from ?? 0;
  const wordBreakNear = (position: number): number => {
    const space = text.indexOf(' ', position);
    return space >= 0 && space < position + 20 ? space : wholeCharacterEnd(text, position);
  };
  const start = offset > BEFORE && text.length > LENGTH ? wordBreakNear(offset - BEFORE) : 0;
  const end = wordBreakNear(Math.max(start + LENGTH, matches[0]?.to ?? 0));
  const shift = start ? 1 - start : 0;
  return {
    offset,
    snippet: `${start ? '…' : ''}${text.slice(start, end)}${end < text.length ? ' …' : ''}`,
    highlights: matches.filter(({ to }) => to <= end).map(({ from, to }) => ({ from: from + shift, to: to + shift })),
  };
}

/** Offsets in UTF-16 code units; the end is exclusive. */
export type Range = readonly [start: number, end: number];

const patternOf = (phrase: string): string => phrase.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+');

const SPACED = '[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}]';

/**
 * Where a text has some phrases, in any letter case: as whole words, or else as a word's start. In scripts without
 * spaces, that can be anywhere.
 */
export function rangesOf(text: string, phrases: readonly string[]): Range[] {
  const find = (pattern: string): Range[] =>
    Array.from(text.matchAll(new RegExp(pattern, 'giu')), ({ index, 0: match }) => [index, index + match.length]);
  return phrases.flatMap((phrase) => {
    const pattern = patternOf(phrase.trim());
    const whole = pattern ? find(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`) : [];
    return whole.length || !pattern ? whole : find(`(?<!${SPACED}(?=${SPACED}))${pattern}`);
  });
}

/** The same for texts that are read as one, such as cues: a phrase may run on from one into the next. */
export function rangesAcross(texts: readonly string[], phrases: readonly string[]): Range[][] {
  const ranges = rangesOf(texts.join(' '), phrases);
  let next = 0;
  return texts.map(({ length }) => {
    const offset = next;
    next += length + 1;
    return ranges
      .map(([start, end]): Range => [Math.max(0, start - offset), Math.min(length, end - offset)])
      .filter(([start, end]) => start < end);
  });
}

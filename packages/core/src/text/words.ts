export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let wordBreaks: Intl.Segmenter | undefined;

export interface Segment {
  segment: string;
  index: number;
  isWordLike?: boolean;
}

/**
 * `Intl.Segmenter` is quadratic on Node 20, so it gets short pieces. The last segments of a piece lack their right
 * context, and are read again with the next.
 */
export function* segmentsOf(segmenter: Intl.Segmenter, text: string, pieceLength: number): Generator<Segment> {
  for (let from = 0; from < text.length; ) {
    const piece = text.slice(from, wholeCharacterEnd(text, from + pieceLength));
    const segments = [...segmenter.segment(piece)];
    const unsure = from + piece.length < text.length ? Math.min(8, segments.length >> 1) : 0;
    for (const { segment, isWordLike } of segments.slice(0, segments.length - unsure)) {
      yield { segment, index: from, isWordLike };
      from += segment.length;
    }
  }
}

/** `end`, or one less where it would part a surrogate pair. */
export const wholeCharacterEnd = (text: string, end: number): number =>
  (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;

/** The words of a run of non-space characters in a script that is written without spaces. */
export function unspacedWords(run: string): Segment[] {
  wordBreaks ??= new Intl.Segmenter('en', { granularity: 'word' });
  return [...segmentsOf(wordBreaks, run, 1000)].filter(({ isWordLike }) => isWordLike);
}

/** Where each word starts: a run of non-space characters or, in scripts without spaces, a dictionary word. */
export function wordStarts(text: string): number[] {
  const starts: number[] = [];
  const hasUnspaced = UNSPACED.test(text);
  for (const run of text.matchAll(/\S+/g)) {
    if (hasUnspaced && UNSPACED.test(run[0])) {
      for (const { index } of unspacedWords(run[0])) starts.push(run.index + index);
    } else starts.push(run.index);
  }
  return starts;
}

export function countWords(text: string): number {
  let words = 0;
  let wasSpace = true;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    // No other space and no script without spaces comes before Thai, or among the dashes and quotation marks.
    if (code >= 0xe00 && (code < 0x2010 || code > 0x2027)) return countAnyWords(text);
    const isSpace = code <= 32 ? code === 32 || (code >= 9 && code <= 13) : code === 0xa0;
    if (wasSpace && !isSpace) words++;
    wasSpace = isSpace;
  }
  return words;
}

function countAnyWords(text: string): number {
  if (UNSPACED.test(text)) return wordStarts(text).length;
  let words = 0;
  for (const run = /\S+/g; run.test(text); ) words++;
  return words;
}

/** Only the letters and digits: what stays the same however a text is marked up. */
export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

export const oneLine = (text: string): string => text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, ' ').trim();

/** One line of at most `characters`, cut at a word if one is near, with an ellipsis where it was cut. */
export function clip(text: string, characters: number): string {
  const line = oneLine(text);
  if (line.length <= characters) return line;
  const head = line.slice(0, wholeCharacterEnd(line, characters - 1));
  const space = head.lastIndexOf(' ');
  return `${(space > characters * 0.6 ? head.slice(0, space) : head).replace(/[ ,;:]$/, '')}…`;
}

/** Lower-case letters of any script, digits and hyphens, short enough for a file name in any encoding. */
export function slugOf(text: string, fallback: string): string {
  const words = text.toLowerCase().normalize('NFC').replace(/['’]/g, '');
  const slug = (words.match(/[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+/gu) ?? []).join('-');
  let short = '';
  for (const character of slug) {
    if (short.length >= 60 || Buffer.byteLength(short) >= 120) break;
    short += character;
  }
  if (short !== slug && short.lastIndexOf('-') > 30) short = short.slice(0, short.lastIndexOf('-'));
  return short.replace(/-$/, '') || fallback;
}

export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** '1 topic', '1,200 topics'. */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

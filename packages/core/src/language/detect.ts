import stopwords from 'stopwords-iso' with { type: 'json' };
import { UNSPACED } from '../text/words.ts';
import { bulgarian, isBulgarianWord } from './bulgarian.ts';
import { english, isEnglishWord } from './english.ts';
import type { Lexicon } from './lexicon.ts';

/** Letters of the other languages that are written in Cyrillic. */
const NOT_BULGARIAN = /[ыэёіїєґўјљњќѓђћџѕәғқңөұү]/;

const shareOf = (words: readonly string[], test: (word: string) => boolean): number =>
  words.filter(test).length / Math.max(1, words.length);

let commonWords: [code: string, words: Set<string>][] | undefined;

/** The language whose commonest words cover most of the sample. English has a table of its own. */
function closestLanguage(sample: readonly string[]): { code: string; words: Set<string>; share: number } {
  commonWords ??= Object.entries(stopwords).flatMap(([code, words]) => (code === 'en' ? [] : [[code, new Set(words)]]));
  return commonWords
    .map(([code, words]) => ({ code, words, share: shareOf(sample, (word) => words.has(word)) }))
    .reduce((best, next) => (next.share > best.share ? next : best));
}

/** Without a table, a word is a function word if it is listed as one or is very short, and otherwise a noun. */
function plainLexicon(functionWords: ReadonlySet<string>): Lexicon {
  const isSlight = (word: string): boolean =>
    UNSPACED.test(word) ? word.length < 2 || /^\p{sc=Hiragana}+$/u.test(word) : /^[\p{Ll}']{1,3}$/u.test(word);
  return {
    code: null,
    kindOf: (word) => (functionWords.has(word) || isSlight(word) ? 'adverb' : 'noun'),
    stemOf: (word) => word.replace(/^\p{L}{1,2}'/u, '').slice(0, 6),
    steering: new Map(),
    transition: null,
  };
}

/** The lexicon for a sample of lower-case words. */
export function lexiconFor(sample: readonly string[]): Lexicon {
  const englishShare = shareOf(sample, isEnglishWord);
  if (englishShare >= 0.6) return english;
  const closest = closestLanguage(sample);
  if (englishShare >= 0.3 && englishShare >= closest.share) return english;
  const isCyrillic = shareOf(sample, (word) => /[а-я]/.test(word)) > 0.5;
  if (isCyrillic && shareOf(sample, (word) => NOT_BULGARIAN.test(word)) < 0.01) {
    if (closest.code === 'bg' || shareOf(sample, isBulgarianWord) > closest.share) return bulgarian;
  }
  return plainLexicon(closest.share > 0.1 ? closest.words : new Set());
}

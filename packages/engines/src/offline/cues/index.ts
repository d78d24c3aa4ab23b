import { bulgarian } from './bulgarian/index.ts';
import type { Cues, Prose } from './cues.ts';
import { english } from './english/index.ts';

/** By the code of a lexicon in core/language. A new language is one lexicon there and one table here. */
export const CUES = { en: english, bg: bulgarian };

/** Adds no word of its own, and so fits any language. */
const WORDLESS: Prose = {
  list: (items) => items.join(', '),
  definite: (phrase) => phrase,
  about: (subjects) => `${subjects}.`,
  covers: (subjects) => `${subjects}.`,
  smallTalk: null,
};

export const proseOf = (cues: Cues | null): Prose => cues?.prose ?? WORDLESS;

export { isInDictionary } from './dictionary.ts';
export { englishVerbOf, isEnglishVerb } from './english.ts';
export { type Kind, type Lexicon, pattern, wordSet } from './lexicon.ts';
export { forget, memoised } from './memoised.ts';
export {
  isSameWord,
  languageOf,
  perWord,
  rewritten,
  type Speech,
  speechOf,
  stemOf,
  talkOf,
  transitionIn,
  type Word,
  wordTest,
} from './speech.ts';

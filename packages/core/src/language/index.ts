export { isInDictionary } from './dictionary.ts';
export { englishVerbOf, isEnglishVerb } from './english.ts';
export { type Kind, type Lexicon, pattern, wordSet } from './lexicon.ts';
export {
  isSameWord,
  languageOf,
  memoised,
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

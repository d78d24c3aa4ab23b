export { isInDictionary } from './dictionary.ts';
export { englishVerbOf, isEnglishVerb } from './english.ts';
export { type Kind, type Lexicon, pattern, wordSet } from './lexicon.ts';
export { forget, memoised } from './memoised.ts';
export { languageOf, type Speech, speechOf, stemOf, talkOf, transitionIn } from './speech.ts';
export { isSameWord, perWord, rewritten, type Word, wordTest } from './word.ts';

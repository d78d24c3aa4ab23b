export { isInDictionary } from './dictionary.ts';
export { englishVerbOf, isEnglishVerb } from './english.ts';
export { type Kind, type Lexicon, pattern, wordSet } from './lexicon.ts';
export { languageOf, memoised, type Speech, speechOf, stemOf, talkOf, transitionIn, type Word } from './speech.ts';

export { englishVerbOf, isEnglishVerb } from './english.ts';
export { type Kind, type Lexicon, pattern, wordSet } from './lexicon.ts';
export { memoised, type Speech, speechOf, stemOf, transitionIn, type Word } from './speech.ts';

import type { Kind, Word } from '@gistree/core/language';
import type { Sentence } from './sentences.ts';

const CANNOT_END = new Set<Kind>(['determiner', 'preposition', 'conjunction', 'auxiliary', 'subject']);
const RESTARTING = new Set<Kind>(['subject', 'auxiliary', 'determiner']);

/** Whether two words in a row show that a sentence broke off there. */
function isStumble(word: Word, next: Word): boolean {
  if (next.kind === 'response' && !/^(?:no|right|well|sure|please)$/.test(next.lower)) return true;
  if (word.kind === 'determiner' && /^(?:the|an?|our|your|my)$/.test(word.lower))
    return word.mark !== '' || CANNOT_END.has(next.kind) || /^(?:what|which|how)$/.test(next.lower);
  if (word.lower === 'i' && (next.kind === 'noun' || next.kind === 'determiner')) return true;
  if (word.kind === 'subject' && !/^(?:it|you)$/.test(word.lower))
    return next.kind === 'subject' || next.kind === 'conjunction' || word.mark !== '';
  if (word.kind === 'preposition')
    return (
      /^(?:i|we|they|it's|that's|and|but|of|is)$/.test(next.lower) &&
      !/^(?:before|after|as|than|until)$/.test(word.lower)
    );
  return (
    word.kind === 'auxiliary' && word.lower !== 'have' && /^(?:is|are|it's|that's|was|can|and|but)$/.test(next.lower)
  );
}

/** From 0 to 1: how whole and fluent a sentence is. */
export function fluencyOf({ words, mark, repairs }: Sentence): number {
  const last = words.at(-1);
  if (!last) return 0;
  const stopped = mark === '.' || mark === '?';
  let fluency = 0.92 ** repairs * (mark ? 1 : 0.8);
  if (CANNOT_END.has(last.kind) && !/^(?:it|that|this|you)$/.test(last.lower)) fluency *= stopped ? 0.75 : 0.1;
  for (let index = 1; index < words.length; index++) {
    const word = words[index] as Word;
    // "We need we have a budget": a subject or a verb that comes again so soon marks a fresh start.
    const restarts =
      repairs > 0 &&
      RESTARTING.has(word.kind) &&
      (words[index - 2]?.lower === word.lower || (word.kind === 'subject' && words[index - 3]?.lower === word.lower));
    if (restarts || isStumble(words[index - 1] as Word, word)) fluency *= 0.4;
  }
  return fluency;
}

// A later sentence in pieces, each of which states one thing.
import { plainVerbOf, type Sentence, type Subject } from './subjects.ts';
import * as SAYS from './wording.ts';

export type Clause = Pick<Sentence, 'words' | 'terms'> & { text: string };

export const textOf = ({ words }: Pick<Sentence, 'words'>): string =>
  words
    .map(({ shown }) => shown)
    .join('')
    .trim();

export const isQuestion = ({ words }: Sentence): boolean => words.at(-1)?.mark === '?';

/** Cut where a new statement starts, so that "I sent it, but nobody replied" denies nothing of the sending. */
export function clausesOf({ words, terms }: Sentence): Clause[] {
  const starts = words.flatMap(({ lower, kind }, index) => {
    const [previous, next] = [words[index - 1], words[index + 1]];
    const opens = next?.kind === 'subject' || previous?.mark === ',';
    const isStart =
      /^(?:but|because|although|though|whereas)$/.test(lower) ||
      (/^(?:and|so)$/.test(lower) && opens) ||
      (/^(?:subject|pronoun)$/.test(kind) && previous?.mark === ',') ||
      (lower === 'and' &&
        /^(?:participle|verb)$/.test(next?.kind ?? '') &&
        words.slice(0, index).some((word) => word.lower === 'it')) ||
      (kind === 'determiner' && previous?.mark === ',' && words.slice(index).some((word) => word.kind === 'auxiliary'));
    return !index || isStart ? [index] : [];
  });
  return starts.map((start, index) => {
    const part = { words: words.slice(start, starts[index + 1]), terms: terms.slice(start, starts[index + 1]) };
    return { ...part, text: textOf(part) };
  });
}

/** Whether a clause has the subject's verb, or one like it. */
export const hasVerb = ({ verb }: Subject, { words }: Clause, isPast = false): boolean =>
  words.some((word, index) => {
    const [previous, { lower }] = [words[index - 1], word];
    if (!verb || previous?.kind === 'determiner') return false;
    // "Thanks for sending it" and "I managed to send it" are as good as "I sent it".
    const lead = words.slice(Math.max(0, index - 2), index).map((one) => one.lower);
    const isImplied = /^(?:(?:thanks|you) for|managed to|round to|around to)$/.test(lead.join(' '));
    const isPlain = SAYS.PAST_FORMS.get(lower) === lower && /^(?:to|please)$/.test(previous?.lower ?? '');
    if (isPast && !isImplied && (isPlain || (!SAYS.PAST_FORMS.has(lower) && !lower.endsWith('ed')))) return false;
    return SAYS.areAlike(verb, plainVerbOf(word) ?? '') || isFormOf(verb, lower);
  });

const rootOf = (word: string): string =>
  word
    .replace(/(?:ed|ing|e)$/, '')
    .replace(/(.)\1$/, '$1')
    .replace(/i$/, 'y');

export const isFormOf = (verb: string, word: string): boolean => rootOf(word) === rootOf(verb);

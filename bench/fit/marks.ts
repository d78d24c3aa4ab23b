import { readFileSync } from 'node:fs';
import { at } from '@gistree/core';
import { memoised } from '@gistree/core/language';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import type { Sentence } from '../../packages/engines/src/offline/reading/sentences.ts';
import type { Role } from '../../packages/engines/src/offline/reading/wording.ts';
import { type Labelled, labelledUtterances } from './corpus.ts';
import { contentOf, type Entry, entriesOf, sharedBy } from './references.ts';

/**
 * `samples/marks.txt` has a line for each meeting: its name, and marks such as `A12:40` for the sentence at character 40
 * of utterance 12. A model read the likeliest sentences and marked them, in lower case where it was in doubt: A for a
 * task and D for a decision; S for a sentence that informs alone, and X for one that does not; T or U for a task that is
 * true and understood as it is shown, or is not; C or N for the same of a decision.
 */
const LINES = new Map(
  readFileSync(new URL('samples/marks.txt', import.meta.url), 'utf8')
    .split('\n')
    .map((line) => [line.split(' ', 1)[0], line]),
);
/** By role: the scales on which a mark speaks for it. */
const SCALES = { actionItems: ['-aA', '-tT'], decisions: ['-dD', '-cC'], summary: ['XsS'] };
/** What an unmarked sentence is worth if it has the time and the words of an item in those notes. */
const ECHO = 0.15;

export const marksOf = memoised(({ name, transcript: { utterances } }: Labelled): Map<Sentence, string> => {
  const { within } = readingOf(utterances);
  const marks = new Map<Sentence, string>();
  for (const [, letter, place = '', offset = ''] of LINES.get(name)?.matchAll(/ (\w)(\d+):(\d+)/g) ?? []) {
    const { text } = at(utterances, +place);
    const marked = within({ first: Math.max(0, +place - 12), last: +place }).find(({ pieces }) =>
      pieces.some(({ utterance, words }) => {
        if (utterance !== +place) return false;
        const quote = words
          .map((word) => word.text)
          .join('')
          .trim();
        const start = text.lastIndexOf(quote, +offset);
        return start >= 0 && +offset < start + quote.length;
      }),
    );
    if (marked) marks.set(marked, (marks.get(marked) ?? '') + letter);
  }
  return marks;
});

/** A sentence's mark on a scale of three letters, as 0, 0.5 or 1. Null if it has none of them. */
export function gradeOf(meeting: Labelled, sentence: Sentence, scale: string): number | null {
  const grade = [...scale].findLastIndex((letter) => marksOf(meeting).get(sentence)?.includes(letter));
  return grade < 0 ? null : grade / 2;
}

/**
 * Gives the label of each sentence of a meeting, from 0 to 1, or null where nobody judged it. `minor` is what a true item
 * is worth if the call's own notes left it out.
 */
export function labellerOf(meeting: Labelled, role: Role, minor = 1): (sentence: Sentence) => number | null {
  const markOf = (sentence: Sentence): number =>
    Math.max(...SCALES[role].map((scale) => gradeOf(meeting, sentence, scale) ?? 0));
  const entries = entriesOf(meeting, role);
  const nearTo = ({ utterance }: Sentence): Entry[] =>
    entries.filter(({ isNear }) => isNear(at(meeting.transcript.utterances, utterance).start));
  const overlapOf = (sentence: Sentence): number =>
    Math.max(0, ...nearTo(sentence).map(({ words }) => sharedBy(contentOf(sentence.text), words)));
  if (role === 'summary')
    return (sentence) => {
      if (gradeOf(meeting, sentence, 'XsS') !== null) return markOf(sentence);
      // Unread sentences are judged by the call's highlights alone.
      if (!meeting.reference || sentence.words.length < 8) return null;
      return overlapOf(sentence) >= 4 ? 0.8 : nearTo(sentence).length || sentence.index % 8 ? null : 0.1;
    };
  if (meeting.reference)
    return (sentence) =>
      markOf(sentence) *
        (minor + (1 - minor) * (nearTo(sentence).length ? Math.min(1, 0.6 + 0.2 * overlapOf(sentence)) : 0)) ||
      (overlapOf(sentence) >= 3 ? ECHO : 0);
  const labelled = labelledUtterances(meeting, role);
  return ({ pieces }) => labelled && +pieces.some(({ utterance }) => labelled.has(utterance));
}

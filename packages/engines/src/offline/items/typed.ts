import { type Findings, type Meeting, type Span, SURE } from '@gistree/core';
import { memoised, talkOf } from '@gistree/core/language';
import { readingOf } from '../reading/reading.ts';
import { hasCues } from './context.ts';
import { findItems } from './find.ts';

/** The messages of a meeting's chat that may hold a task and a date, as if they were its talk. Null if there are none. */
const datedMessagesOf = memoised((utterances: Meeting['utterances']) => {
  const [{ cues }, isTalk] = [readingOf(utterances), talkOf(utterances)];
  const isDated = utterances.map(
    ({ channel, text }, index) =>
      channel === 'chat' && !isTalk(index) && cues?.tasks.hint.test(text) && cues.dates.deadline.test(text),
  );
  if (!isDated.some(Boolean)) return null;
  return readingOf(utterances.map(({ channel: _, ...one }, index) => (isDated[index] ? one : { ...one, text: '' })));
});

/** A chat is mostly asides, so only its plainest tasks count: those that somebody takes on, with a date and an object. */
export function typedTasksIn(span: Span, { utterances, day }: Meeting): Findings['actionItems'] {
  const reading = datedMessagesOf(utterances);
  if (!reading || !hasCues(reading)) return [];
  return findItems(span, reading, day).actionItems.filter(
    ({ text, assignee, due, confidence, evidence }) =>
      due &&
      !reading.cues.tasks.pronounObject.test(text) &&
      confidence >= SURE &&
      evidence.every(({ utterance }) => utterances[utterance]?.speaker === assignee),
  );
}

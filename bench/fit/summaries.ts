import { summaryOfMeeting } from '../../packages/engines/src/offline/notes/summaries.ts';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import { findTopics } from '../../packages/tree/src/topics/index.ts';
import type { Labelled } from './corpus.ts';
import { mean, printBySet, rouge } from './measures.ts';
import { highlightShare } from './references.ts';

/** Prints how far the meetings' summaries share words with those that others wrote. */
export function scoreSummaries(meetings: Labelled[]): void {
  const results = meetings.flatMap((meeting) => {
    const { set, transcript, labels, reference } = meeting;
    if (!labels.summary && !reference) return [];
    const { utterances } = transcript;
    const whole = { first: 0, last: utterances.length - 1 };
    return [{ set, meeting, summary: summaryOfMeeting(whole, findTopics(utterances).spans, readingOf(utterances)) }];
  });
  printBySet(results, (all) => {
    const rougeOf = (length: number): number =>
      mean(all.map(({ meeting, summary }) => rouge(length, meeting.labels.summary ?? '', summary)));
    return all[0]?.meeting.reference
      ? { highlights: mean(all.map(({ meeting, summary }) => highlightShare(meeting, summary))) }
      : { rouge1: rougeOf(1), rouge2: rougeOf(2) };
  });
}

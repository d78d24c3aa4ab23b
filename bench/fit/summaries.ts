import { outlineOf } from '@gistree/tree';
import { summaryOfMeeting } from '../../packages/engines/src/offline/notes/summaries.ts';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import type { Labelled } from './corpus.ts';
import { mean, printBySet, rouge } from './measures.ts';

/** Prints how far the meetings' summaries share words with those that people wrote. Nothing is fitted for them. */
export function scoreSummaries(meetings: Labelled[]): void {
  const results = meetings.flatMap(({ set, transcript, labels: { summary: written } }) => {
    if (!written) return [];
    const { root, topics } = outlineOf(transcript, Infinity);
    const summary = summaryOfMeeting(root, topics, readingOf(transcript.utterances));
    return [{ set, words: rouge(1, written, summary), pairs: rouge(2, written, summary) }];
  });
  printBySet(results, (all) => ({
    rouge1: mean(all.map(({ words }) => words)),
    rouge2: mean(all.map(({ pairs }) => pairs)),
  }));
}

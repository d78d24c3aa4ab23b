import type { Finding, Findings } from '@gistree/core';
import { hasCues } from '../../packages/engines/src/offline/items/context.ts';
import { findItems } from '../../packages/engines/src/offline/items/find.ts';
import { mergeFindings } from '../../packages/engines/src/offline/items/merge.ts';
import { summaryOfMeeting } from '../../packages/engines/src/offline/notes/summaries.ts';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import { findTopics } from '../../packages/tree/src/topics/index.ts';
import { type Labelled, labelledUtterances } from './corpus.ts';
import { f1Of, mean, printBySet, rouge, type Tally, tallyOf } from './measures.ts';
import { highlightShare, scoreItems } from './references.ts';

const KINDS = ['actionItems', 'decisions', 'questions'] as const;
type Kind = (typeof KINDS)[number];

export interface Notes {
  meeting: Labelled;
  found: Findings | null;
  summary: string;
}

export function notesOf(meeting: Labelled): Notes {
  const { utterances } = meeting.transcript;
  const reading = readingOf(utterances);
  const whole = { first: 0, last: utterances.length - 1 };
  return {
    meeting,
    found: hasCues(reading) ? mergeFindings(findItems(whole, reading, meeting.day), [whole], reading) : null,
    summary: summaryOfMeeting(whole, findTopics(utterances).spans, reading),
  };
}

/** The utterances that some items quote, against those that are labelled. */
export function tallyItems(meeting: Labelled, kind: Kind, items: Finding[]): Tally[] {
  const labelled = labelledUtterances(meeting, kind);
  const cited = new Set(items.flatMap(({ evidence }) => evidence.map(({ utterance }) => utterance)));
  return labelled ? [tallyOf(cited, labelled)] : [];
}

function rowOf(all: Notes[]): object {
  const f1s = KINDS.flatMap((kind) => {
    const tallies = all.flatMap(({ meeting, found }) => tallyItems(meeting, kind, found?.[kind] ?? []));
    return tallies.length ? [[kind, f1Of(tallies)]] : [];
  });
  const summed = all.filter(({ meeting }) => meeting.labels.summary);
  const rougeOf = (length: number): number =>
    mean(summed.map(({ meeting, summary }) => rouge(length, meeting.labels.summary ?? '', summary)));
  return { ...Object.fromEntries(f1s), ...(summed.length && { rouge1: rougeOf(1), rouge2: rougeOf(2) }) };
}

export function printScores(results: (Notes & { set: string })[]): void {
  const calls = results.filter(({ meeting }) => meeting.reference);
  const scored = (kind: 'actionItems' | 'decisions'): object =>
    scoreItems(
      kind,
      calls.map(({ meeting, found }) => ({ meeting, items: found?.[kind] ?? [] })),
    );
  console.table({ actionItems: scored('actionItems'), decisions: scored('decisions') });
  console.log('highlights:', mean(calls.map(({ meeting, summary }) => highlightShare(meeting, summary))));
  printBySet(
    results.filter(({ meeting }) => !meeting.reference),
    rowOf,
  );
}

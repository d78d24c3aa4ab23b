import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Finding, Findings } from '@gistree/core';
import { openArchive } from '@gistree/pipeline';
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

export function notesByEngine(meeting: Labelled): Notes {
  const { utterances } = meeting.transcript;
  const reading = readingOf(utterances);
  const whole = { first: 0, last: utterances.length - 1 };
  return {
    meeting,
    found: hasCues(reading) ? mergeFindings(findItems(whole, reading, meeting.day), [whole], reading) : null,
    summary: summaryOfMeeting(whole, findTopics(utterances).spans, reading),
  };
}

/**
 * Calls are run as a user would run them, because that weaves their chat in. So is every real meeting if the archive is to
 * be `kept`. It all stays on this thread, which has the weights of the fold.
 */
export async function notesOf(meetings: Labelled[], kept?: string): Promise<Notes[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'gistree-fit-'));
  const archive = await openArchive(kept ?? join(scratch, 'archive'), { cacheFolder: scratch });
  try {
    const sources = meetings.flatMap(({ source, reference }) => (source && (reference || kept) ? source : []));
    const items = sources.length ? (await archive.run(sources, { engine: 'offline' })).items : [];
    return await Promise.all(
      meetings.map(async (meeting) => {
        if (!meeting.reference) return notesByEngine(meeting);
        const file = join(meeting.name, 'transcript_corrected.vtt');
        const record = await archive.meeting(items.find(({ source }) => source.endsWith(file))?.sessionId ?? file);
        const transcript = { ...meeting.transcript, utterances: record.utterances };
        return { meeting: { ...meeting, transcript }, found: record, summary: record.summary };
      }),
    );
  } finally {
    await archive.close();
    rmSync(scratch, { recursive: true });
  }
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

export function printScores(results: Notes[]): void {
  const calls = results.filter(({ meeting }) => meeting.reference);
  const scored = (kind: 'actionItems' | 'decisions'): object =>
    scoreItems(
      kind,
      calls.map(({ meeting, found }) => ({ meeting, items: found?.[kind] ?? [] })),
    );
  console.table({ actionItems: scored('actionItems'), decisions: scored('decisions') });
  console.log('highlights:', mean(calls.map(({ meeting, summary }) => highlightShare(meeting, summary))));
  printBySet(
    results.flatMap((notes) => (notes.meeting.reference ? [] : { ...notes, set: notes.meeting.set })),
    rowOf,
  );
}

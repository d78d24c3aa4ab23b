// From an input's files to its conversations.
import { at, errorOf, failureOf, reachOf, sha256 } from '@gistree/core';
import { joinPieces, type Reading, readSource, readWhole, type SourceFile, surveyOf } from '@gistree/readers';
import pMap from 'p-map';
import { type KeptSurvey, type Ledger, readLedger } from '../archive/ledger.ts';
import type { Run } from '../run/run.ts';
import { fetchInput } from '../sources/fetch.ts';
import { surveyStampOf } from '../sources/group.ts';
import type { FileInput } from '../sources/input.ts';
import { holdsTalk, type KnownPiece, wasRemoved } from './pieces.ts';
import { isGrouping, readOptionsFor } from './recall.ts';

/** A reading, with what the ledgers say of each of its files or, if it is one whole file, with that file's survey. */
export type KnownReading = Reading & { knownPieces?: KnownPiece[] | undefined; survey?: KeptSurvey | undefined };

export interface FetchedInput {
  /** Of all its files; empty if one could not be fetched. */
  sha256: string;
  read(): AsyncIterable<KnownReading> | Iterable<KnownReading>;
}

/** A chat or notes that were removed as a meeting of their own do not come back as part of another. */
function meetingOf({ options }: Run, key: string, all: KnownPiece[]): KnownReading {
  const knownPieces = all.filter((piece) => options.restore || holdsTalk(piece) || !wasRemoved(piece));
  return { key, transcript: joinPieces(knownPieces), knownPieces };
}

async function* readSingle(
  run: Run,
  input: FileInput,
  file: SourceFile,
  ledger: Ledger | null,
  options: Run['options'],
): AsyncIterable<KnownReading> {
  const meetings = new Map(ledger?.meetings.map((meeting) => [meeting.key, meeting]));
  for await (const reading of readSource(file, options)) {
    const pieces =
      'pieces' in reading && reading.pieces?.map((piece) => ({ ...piece, known: meetings.get(piece.key) }));
    if (pieces) yield meetingOf(run, reading.key, pieces);
    else if (reading.key || !('transcript' in reading) || input.kind === 'upload') yield reading;
    else {
      const stamp = surveyStampOf(input, { ...run.options, ...readOptionsFor(run, ledger) });
      yield { ...reading, survey: { stamp, survey: surveyOf(reading.transcript, file.path) } };
    }
  }
}

export async function fetchAll(run: Run, input: FileInput, ledger: Ledger | null): Promise<FetchedInput> {
  const options = { ...run.options, ...readOptionsFor(run, ledger), group: isGrouping(run, input) };
  const own = { ...input, role: 'transcript' as const, series: input.series ?? ledger?.series };
  const inputs = [own, ...(input.members ?? []).map((member) => ({ ...member, kind: input.kind }))];
  const files = await pMap(inputs, async (one) => ({ ...one, file: await fetchInput(run, one) })).catch(failureOf);
  if ('code' in files) {
    if (reachOf(files) !== 'item') throw errorOf(files);
    return { sha256: '', read: () => [{ key: '', error: files }] };
  }
  const digests = files.map(({ file }) => sha256(file.bytes));

  async function* readSeveral(all: Exclude<typeof files, { code: string }>): AsyncIterable<KnownReading> {
    const pieces: KnownPiece[] = [];
    for (const { file, role, kind, place, shown } of all) {
      const transcript = await readWhole(file, options);
      if (!transcript)
        return yield {
          key: '',
          error: { code: 'unreadable', message: `${shown} changed while it was read: run again` },
        };
      const its = role === 'transcript' || kind === 'upload' ? ledger : await readLedger(run.store, place);
      pieces.push({ role, transcript, known: its?.meetings.find(({ key }) => key === '') });
    }
    yield meetingOf(run, '', pieces);
  }
  return {
    sha256: options.group && files.length > 1 ? sha256(digests.join()) : at(digests, 0),
    read: () => (files.length > 1 ? readSeveral(files) : readSingle(run, input, at(files, 0).file, ledger, options)),
  };
}

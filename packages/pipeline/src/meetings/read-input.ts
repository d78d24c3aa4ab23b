// From an input's files to its conversations.
import { at, errorOf, failureOf, reachOf, sha256, type Transcript } from '@gistree/core';
import {
  joinPieces,
  type Piece,
  type Reading,
  readSource,
  readWhole,
  type SourceFile,
  surveyOf,
} from '@gistree/readers';
import pMap from 'p-map';
import { type KeptSurvey, type KnownMeeting, knownMeetingsOf, type Ledger, readLedger } from '../archive/ledger.ts';
import { identityOf } from '../archive/state.ts';
import type { Run } from '../run/run.ts';
import { fetchInput } from '../sources/fetch.ts';
import { type FileInput, originOf, tellingPath } from '../sources/input.ts';
import { surveyStampOf } from '../sources/surveys.ts';
import { holdsTalk, type KnownPiece, wasRemoved } from './pieces.ts';
import { isGrouping, readOptionsFor } from './recall.ts';

/** A reading, with what the ledgers say of each of its files or, if it is one whole file, with that file's survey. */
export type KnownReading = Reading & { knownPieces?: KnownPiece[] | undefined; survey?: KeptSurvey | undefined };

export interface FetchedInput {
  /** Of all its files; empty if one could not be fetched. */
  sha256: string;
  read(): AsyncIterable<KnownReading> | Iterable<KnownReading>;
}

function knownPieceOf(
  { role, transcript }: Piece,
  place: string,
  key: string,
  meetings: Map<string, KnownMeeting>,
): KnownPiece {
  const known = meetings.get(key);
  return { role, transcript, place, known, origin: originOf({ place }, key), identity: identityOf(transcript) };
}

/** A chat or notes that were removed as a meeting of their own do not come back as part of another. */
function meetingOf({ options }: Run, key: string, all: KnownPiece[]): KnownReading {
  const isKeptOut = (piece: KnownPiece): boolean => !holdsTalk(piece) && !piece.known?.isMember && wasRemoved(piece);
  const knownPieces = all.filter((piece) => options.restore || !isKeptOut(piece));
  return { key, transcript: joinPieces(knownPieces), knownPieces };
}

const keptSurveyOf = (run: Run, input: FileInput, ledger: Ledger | null, transcript: Transcript): KeptSurvey => ({
  stamp: surveyStampOf(input, { ...run.options, ...readOptionsFor(run, ledger) }),
  survey: surveyOf(transcript, tellingPath(input)),
});

async function* readSingle(
  run: Run,
  input: FileInput,
  file: SourceFile,
  ledger: Ledger | null,
  options: Run['options'],
): AsyncIterable<KnownReading> {
  const meetings = knownMeetingsOf(ledger);
  for await (const reading of readSource(file, options)) {
    const pieces =
      'pieces' in reading && reading.pieces?.map((piece) => knownPieceOf(piece, input.place, piece.key, meetings));
    if (pieces) yield meetingOf(run, reading.key, pieces);
    else if (reading.key || !('transcript' in reading) || input.kind === 'upload') yield reading;
    else yield { ...reading, survey: keptSurveyOf(run, input, ledger, reading.transcript) };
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
      pieces.push(knownPieceOf({ role, transcript }, place, '', knownMeetingsOf(its)));
    }
    yield {
      ...meetingOf(run, '', pieces),
      survey: ledger?.joining && keptSurveyOf(run, input, ledger, at(pieces, 0).transcript),
    };
  }
  return {
    sha256: options.group && files.length > 1 ? sha256(digests.join()) : at(digests, 0),
    read: () => (files.length > 1 ? readSeveral(files) : readSingle(run, input, at(files, 0).file, ledger, options)),
  };
}

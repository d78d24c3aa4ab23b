import { type Failure, failureOf, type Transcript } from '@gistree/core';
import type { Piece } from './grouping/join.ts';

export interface SourceFile {
  /** With `/` between folders. The file's name and its folders can give a title and a date; nothing is opened. */
  path: string;
  bytes: Uint8Array;
  /** The file that `companionOf` names, if it is there. */
  companion?: Uint8Array | undefined;
  /** It was found among others and not asked for by name, so it is skipped if it is no meeting. */
  wasFound?: boolean | undefined;
  /** The name that it has in common with the files of other days. */
  series?: string | undefined;
}

/** One conversation of a file, with its `pieces` if it is made of several entries; or one part that gave none. */
export type Reading = {
  /** Names the part within its file, and stays the same when the file grows; '' when the file is the conversation. */
  key: string;
} & (
  | { transcript: Transcript; pieces?: (Piece & { key: string })[] }
  /** `partOf` is the key of its meeting's transcript, and `duplicateOf` that of the better export. */
  | { skipped: string; partOf?: string; duplicateOf?: string }
  | { error: Failure }
);

/** The file that a conversation came from. */
export type Origin = Omit<Transcript['source'], 'format'>;

/** Ends with a reading for the file as a whole, if reading it throws. */
export async function* orFailure(readings: AsyncIterable<Reading>): AsyncGenerator<Reading> {
  try {
    yield* readings;
  } catch (error) {
    yield { key: '', error: failureOf(error) };
  }
}

/** The conversation that a file is, if it is exactly one. */
export async function wholeOf(readings: AsyncIterable<Reading>): Promise<Transcript | undefined> {
  for await (const reading of readings)
    return reading.key === '' && 'transcript' in reading ? reading.transcript : undefined;
  return undefined;
}

/** Takes `wanted`, or a numbered form of it if that is taken. */
export function uniqueKey(wanted: string, taken: Set<string>): string {
  let key = wanted;
  while (taken.has(key)) key = `${key}~${taken.size + 1}`;
  taken.add(key);
  return key;
}

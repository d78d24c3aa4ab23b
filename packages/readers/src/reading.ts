import { type Failure, failureOf, type Transcript } from '@gistree/core';

export interface SourceFile {
  /** With `/` between folders. The file's name and its folders can give a title and a date; nothing is opened. */
  path: string;
  bytes: Uint8Array;
  /** The file that `companionOf` names, if it is there. */
  companion?: Uint8Array | undefined;
}

/** One conversation of a file, or one part of the file that gave none. */
export type Reading = {
  /** Names the part within its file, and stays the same when the file grows; '' when the file is the conversation. */
  key: string;
} & (
  | { transcript: Transcript }
  /** `duplicateOf` is the key of a better export of the same meeting. */
  | { skipped: string; duplicateOf?: string }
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

/** Takes `wanted`, or a numbered form of it if that is taken. */
export function uniqueKey(wanted: string, taken: Set<string>): string {
  let key = wanted;
  while (taken.has(key)) key = `${key}~${taken.size + 1}`;
  taken.add(key);
  return key;
}

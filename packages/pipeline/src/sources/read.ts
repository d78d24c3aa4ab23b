import { GistreeError, inTimeZone, type Options, type Outcome, type Transcript } from '@gistree/core';
import { readSource } from '@gistree/readers';
import type { OpenArchive } from '../archive/open-archive.ts';
import { labelOf, outcomeOfFailure } from '../run/outcomes.ts';
import { fetchInput } from './fetch.ts';
import { findInputs } from './scan.ts';

/** One file's conversations exactly as `run` would read them, and what gave none. The archive need not exist. */
export async function* readConversations(
  archive: OpenArchive,
  location: string,
  options: Options,
): AsyncIterable<Transcript | Outcome> {
  const [input] = await findInputs(archive.places, [location], {});
  if (!input?.direct) throw new GistreeError('usage', `${location} is not a file`);
  const file = await fetchInput({ archive, options }, input).catch((error: Error) => {
    error.message = `${location}: ${error.message}`;
    throw error;
  });
  for await (const reading of readSource(file, options)) {
    const source = labelOf(location, reading.key);
    if ('error' in reading) yield outcomeOfFailure(source, reading.error);
    else if ('skipped' in reading) yield { source, status: 'skipped', reason: reading.skipped };
    else {
      const { date } = reading.transcript;
      yield { ...reading.transcript, date: date && inTimeZone(date, options.timezone ?? 'UTC') };
    }
  }
}

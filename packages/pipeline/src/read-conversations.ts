import { GistreeError, inTimeZone, type Options, type Outcome, type Transcript } from '@gistree/core';
import { readSource } from '@gistree/readers';
import { labelOf, outcomeOfFailure } from './batch/outcomes.ts';
import { findInputs } from './batch/plan.ts';
import { fetchInput } from './stages/fetch.ts';

/** One file's conversations exactly as `run` would read them, and what gave none. It needs no archive. */
export async function* readConversations(location: string, options: Options): AsyncIterable<Transcript | Outcome> {
  const [input] = await findInputs([location], undefined, {});
  if (!input?.direct) throw new GistreeError('usage', `${location} is not a file`);
  const file = await fetchInput({ options }, input).catch((error: Error) => {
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

// What a folder holds besides meetings is skipped, and never fails a batch.
import type { Failure } from '@gistree/core';
import type { Context } from '../format.ts';
import { baseName, extensionOf } from '../names.ts';
import { cluesOfFile } from '../pieces/clues.ts';
import type { Reading } from '../reading.ts';
import { type Kind, kindOf, README } from './kinds.ts';

const NO_MEETING: Partial<Record<Kind, string>> = {
  agenda: 'an agenda, with no transcript or minutes of its meeting',
  document: 'a document, with no speakers and no sign of a meeting',
  readme: 'it describes the folder, and no meeting',
  label: 'a one-line label',
};

/** Nothing for a file that may be a damaged transcript. */
function whyNoTranscript({ code, message }: Failure, path: string): string | undefined {
  const { role, subject } = cluesOfFile(path);
  const isData = code === 'unsupported_format' && /^(?:json|jsonl|ndjson|csv|tsv)$/.test(extensionOf(path));
  if (isData && (role !== 'transcript' || subject)) return `data, and no conversation: ${message}`;
  const isSide = (role && role !== 'transcript') || README.test(baseName(path));
  return isSide && (code === 'empty' || code === 'no_speech') ? 'nothing is written in it' : undefined;
}

function whySkipped(reading: Reading, { path, options }: Context): string | undefined {
  if ('error' in reading) return whyNoTranscript(reading.error, path);
  const reason = 'transcript' in reading && options.group !== false && NO_MEETING[kindOf(reading.transcript, path)];
  return reason ? `${reason}; name the file directly to have it read` : undefined;
}

export async function* withoutSideFiles(readings: AsyncIterable<Reading>, context: Context): AsyncGenerator<Reading> {
  for await (const reading of readings) {
    const skipped = reading.key === '' && whySkipped(reading, context);
    yield skipped ? { key: '', skipped } : reading;
  }
}

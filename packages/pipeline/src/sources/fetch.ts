import { formatCount, GistreeError, hasCode, limitsOf } from '@gistree/core';
import { readWhole, type SourceFile, surveyOf } from '@gistree/readers';
import type { Survey } from '@gistree/readers/grouping';
import type { Run } from '../run/run.ts';
import { type FileInput, tellingPath } from './input.ts';

/** Refuses a file that is too big before any of it is fetched. */
export async function fetchInput(
  { archive, options, roots }: Pick<Run, 'archive' | 'options' | 'roots'>,
  input: FileInput,
): Promise<SourceFile> {
  if (input.refusal) throw new GistreeError('unreadable', `it cannot be read: ${input.refusal.reason}`);
  const { maxFileBytes } = limitsOf(options);
  if (input.size > maxFileBytes) {
    const message = `it has ${formatCount(input.size)} bytes, over the limit of ${formatCount(maxFileBytes)}; --max-file-bytes raises it`;
    throw new GistreeError('limit_exceeded', message);
  }
  const fetch = async (place: string): Promise<Buffer | undefined> =>
    input.kind === 'upload' ? (await archive.store.get(place))?.bytes : archive.places.fetch(place, roots);
  const bytes = await fetch(input.place);
  if (!bytes) throw new GistreeError('unreadable', 'the upload is no longer stored; send it again');
  const companion = input.companion ? await fetch(input.companion) : undefined;
  return { path: tellingPath(input), bytes, companion, wasFound: !input.direct, series: input.series };
}

/** What an input is grouped by, if it is one readable conversation. Its faults are reported when it is processed. */
export async function surveyInput(run: Run, input: FileInput): Promise<Survey | null> {
  try {
    const file = await fetchInput(run, input);
    const transcript = await readWhole(file, run.options);
    if (transcript) return surveyOf(transcript, file.path);
  } catch (error) {
    if (!hasCode(error, 'unreadable', 'limit_exceeded')) throw error;
  }
  return null;
}

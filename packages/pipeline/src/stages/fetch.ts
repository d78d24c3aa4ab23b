import { formatCount, GistreeError, hasCode, limitsOf, type Options, type Store } from '@gistree/core';
import { type Likeness, likenessOf, readSource, type SourceFile } from '@gistree/readers';
import { fetchSource } from '@gistree/storage';
import type { Context } from '../batch/batch.ts';
import { type Input, tellingPath } from '../batch/plan.ts';

/** Refuses a file that is too big before any of it is fetched. */
export async function fetchInput(
  { store, options }: { store?: Store; options: Options },
  input: Input,
): Promise<SourceFile> {
  if (input.refusal) throw new GistreeError('unreadable', `it cannot be read: ${input.refusal.reason}`);
  const { maxFileBytes } = limitsOf(options);
  if (input.size > maxFileBytes) {
    const message = `it has ${formatCount(input.size)} bytes, over the limit of ${formatCount(maxFileBytes)}; --max-file-bytes raises it`;
    throw new GistreeError('limit_exceeded', message);
  }
  const fetch = async (place: string): Promise<Buffer | undefined> =>
    input.kind === 'upload' ? (await store?.get(place))?.bytes : fetchSource(place);
  const bytes = await fetch(input.place);
  if (!bytes) throw new GistreeError('unreadable', 'the upload is no longer stored; send it again');
  return { path: tellingPath(input), bytes, companion: input.companion ? await fetch(input.companion) : undefined };
}

/** What an input is compared by, if it is one readable conversation. Its faults are reported when it is processed. */
export async function likenessOfInput(context: Context, input: Input): Promise<Likeness | null> {
  try {
    for await (const reading of readSource(await fetchInput(context, input), context.options))
      return reading.key === '' && 'transcript' in reading ? likenessOf(reading.transcript) : null;
    return null;
  } catch (error) {
    if (hasCode(error, 'unreadable', 'limit_exceeded')) return null;
    throw error;
  }
}

import { GistreeError, type Options } from '@gistree/core';
import { serverLimitsSchema } from '@gistree/pipeline/job';
import { findInputs, tellingPath } from '@gistree/pipeline/sources';
import { openSource, Places } from '@gistree/storage';
import type { Client } from './client.ts';

/**
 * Files go with the paths and times that `run` would see. One that is no transcript, cannot be read or is too big goes
 * empty, with the cause, so that the job reports it and does the rest.
 */
export async function formOf(
  client: Client,
  sources: string[],
  { include, exclude, ...options }: Options,
): Promise<FormData> {
  const inputs = await findInputs(new Places(), sources, { include, exclude });
  if (!inputs.length) throw new GistreeError('usage', `There are no files in ${sources.join(', ')}`);
  const { maxFileBytes } = { ...(await client.call('/v1/limits', serverLimitsSchema)), ...options };
  const form = new FormData();
  form.append('options', JSON.stringify(options));
  for (const input of inputs) {
    const { place, size, modified, direct } = input;
    const path = tellingPath(input);
    const content = input.refusal ?? (size > maxFileBytes ? null : await openSource(place));
    if (!content) form.append('size', String(size));
    else if (!(content instanceof Blob)) form.append('refusal', JSON.stringify(content));
    form.append('modified', new Date(modified).toISOString());
    // A hidden folder that was asked for by name does not hide its files.
    form.append('direct', String(direct || path.startsWith('.')));
    form.append('file', content instanceof Blob ? content : new Blob([]), path);
  }
  return form;
}

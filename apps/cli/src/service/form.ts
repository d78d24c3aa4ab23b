import { randomUUID } from 'node:crypto';
import { formatCount, GistreeError, type Options, sum } from '@gistree/core';
import { serverLimitsSchema } from '@gistree/pipeline/job';
import { findInputs, tellingPath } from '@gistree/pipeline/sources';
import { Places, readAsFound } from '@gistree/storage';
import { type Client, Form } from './client.ts';

/**
 * Files go with the paths and times that `run` would see. One that is no transcript, cannot be read, is too big or has
 * changed goes empty, with the cause, so that the job reports it and does the rest. FormData cannot do that: it finds a
 * change only in the middle of the request, and breaks it off.
 */
export async function formOf(
  client: Client,
  sources: string[],
  { include, exclude, ...options }: Options,
): Promise<Form> {
  const inputs = await findInputs(new Places(), sources, { include, exclude });
  if (!inputs.length) throw new GistreeError('usage', `There are no files in ${sources.join(', ')}`);
  const { maxFileBytes, maxUploadBytes } = { ...(await client.call('/v1/limits', serverLimitsSchema)), ...options };
  if (sum(inputs.map(({ refusal, size }) => (refusal || size > maxFileBytes ? 0 : size))) > maxUploadBytes) {
    const message = `The files are over the limit of ${formatCount(maxUploadBytes)} bytes; the server's --max-upload-bytes raises it`;
    throw new GistreeError('limit_exceeded', message);
  }
  const boundary = randomUUID();
  const head = (name: string, more = ''): string =>
    `--${boundary}\r\ncontent-disposition: form-data; name="${name}"${more}\r\n\r\n`;
  const field = (name: string, value: unknown): string => `${head(name)}${value}\r\n`;

  async function* parts(): AsyncIterable<Uint8Array> {
    yield Buffer.from(field('options', JSON.stringify(options)));
    for (const input of inputs) {
      const { size, modified, direct } = input;
      const path = tellingPath(input);
      const content = input.refusal ?? (size > maxFileBytes ? null : await readAsFound(input));
      const isSent = content instanceof Uint8Array;
      const name = path.replace(/["\r\n]/g, encodeURIComponent);
      const before = [
        isSent ? '' : content ? field('refusal', JSON.stringify(content)) : field('size', size),
        field('modified', new Date(modified).toISOString()),
        // A hidden folder that was asked for by name does not hide its files.
        field('direct', direct || path.startsWith('.')),
        head('file', `; filename="${name}"\r\ncontent-type: application/octet-stream`),
      ];
      yield Buffer.from(before.join(''));
      if (isSent && content.length) yield content;
      yield Buffer.from('\r\n');
    }
    yield Buffer.from(`--${boundary}--\r\n`);
  }
  return new Form(`multipart/form-data; boundary=${boundary}`, parts());
}

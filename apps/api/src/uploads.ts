import { createHash, randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import {
  formatCount,
  GistreeError,
  limitsOf,
  messageOf,
  type Options,
  optionsSchema,
  parseJson,
  parseValue,
} from '@gistree/core';
import { deleteAll, JOB_KEYS } from '@gistree/pipeline/jobs';
import { type Source, sourceSchema } from '@gistree/storage';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Service } from './service.ts';

export const modifiedSchema = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], 'write it as 2026-03-10, or as 2026-03-10T09:30:00Z')
  // In another zone, these could fall in a year that no session id can hold.
  .refine((time) => !/^(0000|9999)/.test(time), 'the year is out of range')
  .describe("The file's last modification, used when nothing else gives a date");

export interface FileFacts {
  name: string;
  modified?: string | undefined;
  /** Read it whatever its name. The default is true for a name without a folder. */
  direct?: boolean | undefined;
  /** These two stand in for content that the sender could not or need not send. */
  size?: number | undefined;
  refusal?: Source['refusal'];
}

/** Forms write these three characters of a file's name as escapes. */
const unescapeName = (name: string): string => name.replace(/%(22|0D|0A)/g, decodeURIComponent);

export const tooLarge = (what: string, limit: number, flag: string): GistreeError =>
  new GistreeError(
    'limit_exceeded',
    `${what} is over the limit of ${formatCount(limit)} bytes; the server's ${flag} raises it`,
  );

/** The files of one request, streamed into the store. Their names never become keys. */
export class Upload {
  readonly id = randomUUID();
  readonly files: Source[] = [];
  options: Options | undefined;
  private bytes = 0;

  constructor(private readonly service: Service) {}

  /** A file over the limit is only measured. Its job then fails it alone, as `run` would. */
  async add({ name, modified, direct, size = 0, refusal }: FileFacts, body: Readable): Promise<void> {
    const { store } = this.service.archive;
    const relative = name
      .toWellFormed()
      .split(/[/\\]/)
      .filter((part) => !['', '.', '..'].includes(part))
      .join('/');
    if (!relative) throw new GistreeError('usage', 'An uploaded file needs a name');
    const place = JOB_KEYS.upload(this.id) + this.files.length;
    const file = { place, relative, shown: relative, direct: direct ?? !relative.includes('/'), size: 0, stamp: '' };
    const source = { ...file, refusal, modified: modified ? Date.parse(modified) : Date.now() };
    await store.putStream(place, this.measure(source, body));
    source.size = Math.max(source.size, size);
    if (refusal || source.size > limitsOf(this.service.options).maxFileBytes) await store.delete([place]);
    this.files.push(source);
  }

  /** Every field but `options` speaks of the file that follows it. */
  async addParts(request: FastifyRequest): Promise<void> {
    let facts: Omit<FileFacts, 'name'> = {};
    try {
      for await (const part of request.parts()) {
        if (part.type === 'file' && part.fieldname === 'file') {
          await this.add({ name: unescapeName(part.filename ?? ''), ...facts }, part.file);
          facts = {};
          continue;
        }
        const value =
          part.type === 'file'
            ? await readText(part.file)
            : typeof part.value === 'string'
              ? part.value
              : JSON.stringify(part.value);
        if (part.fieldname === 'options') this.options = parseJson(optionsSchema, value, 'options', 'usage');
        else if (part.fieldname === 'modified') facts.modified = parseValue(modifiedSchema, value, 'modified', 'usage');
        else if (part.fieldname === 'direct') facts.direct = value === 'true';
        else if (part.fieldname === 'size') facts.size = parseJson(z.int().nonnegative(), value, 'size', 'usage');
        else if (part.fieldname === 'refusal')
          facts.refusal = parseJson(sourceSchema.shape.refusal, value, 'refusal', 'usage');
        else
          throw new GistreeError(
            'usage',
            `The part "${part.fieldname}" is not a "file" with a file name, "modified", "direct", "size", "refusal" or "options"`,
          );
      }
    } catch (error) {
      if (error instanceof GistreeError || (error instanceof Error && 'statusCode' in error)) throw error;
      throw new GistreeError('usage', `The multipart body cannot be read: ${messageOf(error)}`);
    }
    if (!this.files.length) throw new GistreeError('usage', 'The request has no part named "file"');
  }

  discard(): Promise<void> {
    // What cannot be deleted now expires later.
    return deleteAll(this.service.archive.store, JOB_KEYS.upload(this.id)).catch(() => {});
  }

  private async *measure(source: Source, body: Readable): AsyncIterable<Uint8Array> {
    const { maxUploadBytes, options } = this.service;
    const { maxFileBytes } = limitsOf(options);
    const hash = createHash('sha256');
    try {
      // The connection must outlive a refusal, so that the client hears why.
      for await (const chunk of body.iterator({ destroyOnReturn: false })) {
        source.size += chunk.length;
        this.bytes += chunk.length;
        if (this.bytes > maxUploadBytes) throw tooLarge('The request', maxUploadBytes, '--max-upload-bytes');
        hash.update(chunk);
        if (source.size <= maxFileBytes) yield chunk;
      }
    } catch (error) {
      throw error instanceof GistreeError
        ? error
        : new GistreeError('usage', `The upload broke off: ${messageOf(error)}`);
    }
    source.stamp = hash.digest('hex');
  }
}

const LONGEST_TEXT_BYTES = 2 ** 20;

export async function readText(body: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > LONGEST_TEXT_BYTES)
      throw new GistreeError('limit_exceeded', 'The JSON is over 1 MB. To upload a JSON transcript, add ?name=');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  PutObjectCommand,
  type PutObjectCommandOutput,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import {
  GistreeError,
  hasCode,
  type ListedObject,
  messageOf,
  type Store,
  type StoredObject,
  withoutUndefined,
} from '@gistree/core';
import pMap from 'p-map';
import pRetry from 'p-retry';
import { type BucketAddress, type BucketSettings, formatBucketAddress } from './locations.ts';

const CONTENT_TYPES: Record<string, string> = {
  md: 'text/markdown; charset=utf-8',
  txt: 'text/plain; charset=utf-8',
  mmd: 'text/plain; charset=utf-8',
  json: 'application/json',
  svg: 'image/svg+xml',
};

const ATTEMPTS = 4;
const TOO_MANY_REQUESTS = 429;

/** A bucket with Object Lock refuses an upload without a checksum, and MD5 is the one that every store knows. */
function addChecksums(client: S3Client): S3Client {
  client.middlewareStack.add(
    (next) => (call) => {
      const { method, body, headers } = call.request as { method: string; body?: unknown; headers: object };
      if (method === 'PUT' && (typeof body === 'string' || body instanceof Uint8Array))
        Object.assign(headers, { 'content-md5': createHash('md5').update(body).digest('base64') });
      return next(call);
    },
    { step: 'build' },
  );
  return client;
}

function connect(settings: BucketSettings): S3Client {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const isCompatible = Boolean(settings.endpoint || process.env.AWS_ENDPOINT_URL || process.env.AWS_ENDPOINT_URL_S3);
  const client = new S3Client({
    ...(isCompatible && { forcePathStyle: true, region: process.env.AWS_REGION || 'us-east-1' }),
    ...withoutUndefined(settings),
    followRegionRedirects: true,
    // Several compatible stores refuse the checksums that the SDK adds by default.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    maxAttempts: ATTEMPTS,
    requestHandler: {
      connectionTimeout: 10_000,
      socketTimeout: 30_000,
      requestTimeout: 300_000,
      throwOnRequestTimeout: true,
    },
  });
  return addChecksums(client);
}

/** A client for each bucket, because a client keeps the region to which it was last redirected. */
export class Buckets {
  private readonly clients = new Map<string, S3Client>();

  constructor(private readonly settings: BucketSettings) {}

  open(address: BucketAddress): Store {
    const client = this.clients.get(address.bucket) ?? connect(this.settings);
    this.clients.set(address.bucket, client);
    return new S3Store(client, address);
  }

  close(): void {
    for (const client of this.clients.values()) client.destroy();
  }
}

const statusOf = (error: unknown): number | undefined =>
  error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;

const isMissingKey = (error: unknown): boolean => statusOf(error) === 404 && (error as Error).name !== 'NoSuchBucket';

/** The SDK does not try again after a conditional put's 409, which decides nothing, or once a body has begun. */
const persist = <T>(act: () => Promise<T>, isPassing: (error: unknown) => boolean): Promise<T> =>
  pRetry(act, { retries: ATTEMPTS - 1, minTimeout: 40, randomize: true, shouldRetry: ({ error }) => isPassing(error) });

/** R2 takes one write a second to a key, and the SDK's own tries may all fall within that second. */
const outwaitLimit = <T>(write: () => Promise<T>): Promise<T> =>
  pRetry(write, {
    ...{ retries: ATTEMPTS, minTimeout: 1000, factor: 1, randomize: true },
    shouldRetry: ({ error }) => statusOf(error) === TOO_MANY_REQUESTS,
  });

/** What went wrong and, where it is a setting, which one to check. */
function causeOf(error: unknown): string {
  const name = error instanceof Error ? error.name : '';
  // The SDK's word for an answer without a message.
  const message = messageOf(error).replace(/^Unknown(Error)?$/, '') || name;
  // An object in cold storage and a wrong clock are 403 too.
  if (statusOf(error) === 403 && !['InvalidObjectState', 'RequestTimeTooSkewed'].includes(name))
    return `access is denied (${name}); check the AWS credentials`;
  if (name === 'NoSuchBucket') return `${message}; make the bucket, or check its name`;
  if (hasCode(error, 'ECONNREFUSED', 'ENOTFOUND'))
    return `${message}; check AWS_ENDPOINT_URL, and that the server runs`;
  return /Credentials/.test(name) ? `${message}; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY` : message;
}

/** Whether waiting cannot help. A slow upload is a 400, a full disk a 507, and a missing feature a 501. */
function isRefusal(error: unknown): boolean {
  const [status, name] = [statusOf(error), error instanceof Error ? error.name : ''];
  if (!status) return /Credentials|Region/.test(name + messageOf(error));
  if (status >= 500) return status === 501 || status === 507;
  return ![408, 409, 429].includes(status) && name !== 'RequestTimeout';
}

class S3Store implements Store {
  readonly location: string;
  private readonly prefix: string;
  private readonly Bucket: string;

  constructor(
    private readonly client: S3Client,
    address: BucketAddress,
  ) {
    this.location = formatBucketAddress(address);
    this.Bucket = address.bucket;
    this.prefix = address.key ? `${address.key}/` : '';
  }

  get(key: string): Promise<StoredObject | null> {
    let hasBegun = false;
    const download = async (): Promise<StoredObject> => {
      hasBegun = false;
      const { Body, ETag = '' } = await this.client.send(new GetObjectCommand(this.object(key)));
      hasBegun = true;
      const bytes = (await Body?.transformToByteArray()) ?? new Uint8Array();
      return { bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), version: ETag };
    };
    return this.attempt('read', key, isMissingKey, () => persist(download, () => hasBegun));
  }

  async has(key: string): Promise<boolean> {
    const head = new HeadObjectCommand(this.object(key));
    return (await this.attempt('read', key, isMissingKey, () => this.client.send(head))) !== null;
  }

  async *list(prefix: string): AsyncIterable<ListedObject> {
    try {
      for await (const page of paginateListObjectsV2(
        { client: this.client },
        { Bucket: this.Bucket, Prefix: this.prefix + prefix },
      )) {
        for (const { Key = '', Size = 0, LastModified, ETag = '' } of page.Contents ?? []) {
          // Consoles make an empty object for each folder.
          if (Key.endsWith('/')) continue;
          yield { key: Key.slice(this.prefix.length), size: Size, modified: Number(LastModified ?? 0), stamp: ETag };
        }
      }
    } catch (error) {
      throw this.failure('list', prefix, error);
    }
  }

  async put(key: string, body: string | Uint8Array): Promise<void> {
    const put = new PutObjectCommand(this.content(key, body));
    await this.attempt('write', key, null, () => outwaitLimit(() => this.client.send(put)));
  }

  async putStream(key: string, body: AsyncIterable<Uint8Array>): Promise<void> {
    const Body = Readable.from(body, { objectMode: false });
    try {
      await new Upload({ client: this.client, params: { ...this.object(key), Body }, queueSize: 2 }).done();
    } catch (error) {
      throw Body.errored && error === Body.errored ? error : this.failure('write', key, error);
    }
  }

  async putIf(key: string, body: string, version: string | null): Promise<string | null> {
    const put = new PutObjectCommand({
      ...this.content(key, body),
      ...(version ? { IfMatch: version } : { IfNoneMatch: '*' }),
    });
    let wasRetried = false;
    const send = (): Promise<PutObjectCommandOutput> =>
      this.client.send(put).catch((error) => {
        wasRetried ||= error.$metadata?.attempts > 1;
        throw error;
      });
    // One conflict after another means that others are writing.
    const hasLost = (error: unknown): boolean =>
      statusOf(error) === 412 || statusOf(error) === 409 || isMissingKey(error);
    const reply = await this.attempt('write', key, hasLost, () =>
      outwaitLimit(() => persist(send, (error) => statusOf(error) === 409)),
    );
    if (reply || !wasRetried) return reply?.ETag ?? null;
    // The SDK may have repeated a put whose reply was lost, and been refused because of its own first try.
    const current = await this.get(key);
    return current?.bytes.toString() === body ? current.version : null;
  }

  /** One request a key: compatible stores disagree about the checksum that a bulk delete needs. */
  async delete(keys: readonly string[]): Promise<void> {
    const remove = (key: string): Promise<unknown> =>
      this.attempt('delete', key, isMissingKey, () =>
        outwaitLimit(() => this.client.send(new DeleteObjectCommand(this.object(key)))),
      );
    await pMap(keys, remove, { concurrency: 16 });
  }

  private object(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.Bucket, Key: this.prefix + key };
  }

  private content(key: string, body: string | Uint8Array): PutObjectCommand['input'] {
    const ContentType = CONTENT_TYPES[key.slice(key.lastIndexOf('.') + 1)];
    // The SDK takes an empty string for a stream of unknown length, and warns.
    return { ...this.object(key), Body: body, ContentLength: Buffer.byteLength(body), ContentType };
  }

  /** Gives null for an error that is an `expected` answer. */
  private async attempt<T>(
    verb: string,
    key: string,
    expected: ((error: unknown) => boolean) | null,
    act: () => Promise<T>,
  ): Promise<T | null> {
    try {
      return await act();
    } catch (error) {
      if (expected?.(error)) return null;
      throw this.failure(verb, key, error);
    }
  }

  private failure(verb: string, key: string, error: unknown): GistreeError {
    const message = `Cannot ${verb} ${this.location}/${key}: ${causeOf(error)}`;
    return new GistreeError(isRefusal(error) ? 'store_failed' : 'unavailable', message, { cause: error });
  }
}

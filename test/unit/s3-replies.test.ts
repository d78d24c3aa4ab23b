import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { openStore, Places } from '@gistree/storage';
import pMap from 'p-map';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { listKeys } from '../../packages/pipeline/src/store/json.ts';

// What S3 may answer, and a healthy MinIO never does.

type Reply = (response: ServerResponse) => void;
let replies: Reply[] = [];
const server = createServer((request, response) => {
  request.resume().on('end', () => (replies.length > 1 ? replies.shift() : replies[0])?.(response));
});

beforeAll(async () => void (await once(server.listen(0, '127.0.0.1'), 'listening')));
beforeEach(() => {
  vi.stubEnv('AWS_ENDPOINT_URL_S3', `http://127.0.0.1:${server.address().port}`);
  for (const name of ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY']) vi.stubEnv(name, 'dummy');
});
afterAll(() => void server.close());

/** The last reply is repeated. */
function storeThatAnswers(...script: Reply[]) {
  replies = script;
  return openStore('s3://test/archive');
}

const ok =
  (body = ''): Reply =>
  (response) =>
    response.writeHead(200, { etag: '"v1"' }).end(body);
const error =
  (status: number, code: string): Reply =>
  (response) =>
    response.writeHead(status).end(`<Error><Code>${code}</Code><Message>Said ${code}</Message></Error>`);
const drop: Reply = (response) => response.destroy();

test('a listing goes on past an empty page', async () => {
  const page = (keys: string[], next = '') =>
    ok(
      `<ListBucketResult>${keys.map((key) => `<Contents><Key>archive/${key}</Key></Contents>`).join('')}
      ${next && `<IsTruncated>true</IsTruncated><NextContinuationToken>${next}</NextContinuationToken>`}</ListBucketResult>`,
    );
  const store = await storeThatAnswers(page(['a', 'folder/'], 'one'), page([], 'two'), page(['b']));
  expect(await listKeys(store, '')).toEqual(['a', 'b']);
});

test.each([
  ['a conflict decides nothing', [error(409, 'ConditionalRequestConflict'), ok()], '"v1"'],
  ['endless conflicts are a loss', [error(409, 'ConditionalRequestConflict')], null],
  ['a lost reply does not hide a win', [drop, error(412, 'PreconditionFailed'), ok('mine')], '"v1"'],
  ['a lost reply does not hide a loss', [drop, error(412, 'PreconditionFailed'), ok('theirs')], null],
])('in a conditional put, %s', async (_, script, version) => {
  expect(await (await storeThatAnswers(...script)).putIf('key', 'mine', null)).toBe(version);
});

test("a write outwaits a limit on writes to one key, which the SDK's own tries do not", async () => {
  const limited = Array(4).fill(error(429, 'TooManyRequests'));
  expect(await (await storeThatAnswers(...limited, ok())).putIf('key', 'mine', null)).toBe('"v1"');
});

test('every upload has the checksum that a bucket with Object Lock needs', async () => {
  const sums: unknown[] = [];
  const store = await storeThatAnswers((response) => {
    sums.push(response.req.headers['content-md5']);
    ok()(response);
  });
  await store.put('key', '');
  await store.putIf('key', 'ünï', null);
  await store.putStream('key', new Blob(['streamed']).stream());
  expect(sums).toEqual(['', 'ünï', 'streamed'].map((body) => createHash('md5').update(body).digest('base64')));
});

test('reads at once of buckets in other regions each reach their own', async () => {
  await storeThatAnswers((response) => {
    const { url, headers } = response.req;
    const region = url.split('/')[1];
    if (headers.authorization.includes(`/${region}/s3/`)) ok(url.split('?')[0])(response);
    else error(301, 'PermanentRedirect')(response.setHeader('x-amz-bucket-region', region));
  });
  const places = new Places();
  const paths = Array.from({ length: 120 }, (_, index) => `/${['eu-west-1', 'ap-south-1'][index % 2]}/${index}`);
  const read = async (path: string) => String(await places.fetch(`s3:/${path}`));
  expect(await pMap(paths, read, { concurrency: 16 })).toEqual(paths);
  await places.close();
});

test('a download that breaks off is made again', async () => {
  const half: Reply = (response) => response.writeHead(200, { 'content-length': 5 }).write('wh', () => drop(response));
  expect(String((await (await storeThatAnswers(half, ok('whole'))).get('key'))?.bytes)).toBe('whole');
});

test.each([
  [400, 'RequestTimeout', 'unavailable', 'Said'],
  [507, 'XMinioStorageFull', 'store_failed', 'Said'],
  [501, 'NotImplemented', 'store_failed', 'Said'],
  [403, 'InvalidObjectState', 'store_failed', 'Said'],
  [403, 'AccessDenied', 'store_failed', 'check the AWS credentials'],
  [404, 'NoSuchBucket', 'store_failed', 'Said'],
])('%i %s is %s', async (status, name, code, words) => {
  const reading = (await storeThatAnswers(error(status, name))).get('key');
  await expect(reading).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
});

import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { Readable } from 'node:stream';
import { openArchive } from '@gistree/pipeline';
import { deleteSchedule, fireSchedules, listSchedules, saveSchedule } from '@gistree/pipeline/jobs';
import { openStore } from '@gistree/storage';
import pMap from 'p-map';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { KEYS } from '../../packages/pipeline/src/store/keys.ts';
import { withLease } from '../../packages/pipeline/src/store/lease.ts';
import { comparable, EXAMPLES, filesIn, gistree, scratch, snapshot, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { useEnvironment } from '../support/library.ts';
import { freePort } from '../support/services.ts';
import { minio } from '../support/shared.ts';
import { stallAt } from '../support/stall.ts';
import { contentsOf, copyTo } from '../support/stores.ts';

beforeEach(() => useEnvironment(minio.env));

const keysOf = async (store, prefix) => {
  const keys = [];
  for await (const { key } of store.list(prefix)) keys.push(key);
  return keys.sort();
};

describe.each([
  ['a folder', () => openStore(scratch())],
  ['a bucket', () => openStore(minio.newLocation())],
])('%s', (_, open) => {
  test('gives back what was put, under any name, and nothing for what was not', async () => {
    const store = await open();
    const key = 'packets/среща 会議 +&%#?/a.md';
    await store.put(key, 'ünï');
    await store.putStream('big', Readable.from([Buffer.alloc(6e6, 1), Buffer.from('end')]));
    expect((await store.get(key))?.bytes.toString()).toBe('ünï');
    expect((await store.get('big'))?.bytes.length).toBe(6e6 + 3);
    expect([await store.has(key), await store.has('packets'), await store.get('none')]).toEqual([true, false, null]);
    await store.delete([key, 'big', 'none']);
    expect(await keysOf(store, '')).toEqual([]);
  });

  test('takes an empty object without a warning', async () => {
    const [store, warn] = [await open(), vi.spyOn(console, 'warn')];
    await store.put('empty', '');
    expect([(await store.get('empty'))?.bytes.length, warn.mock.calls]).toEqual([0, []]);
  });

  test('keeps nothing of a stream that breaks', async () => {
    const store = await open();
    async function* broken() {
      yield Buffer.from('half');
      throw new Error('cut off');
    }
    await expect(store.putStream('upload', broken())).rejects.toThrow('cut off');
    expect(await keysOf(store, '')).toEqual([]);
  });

  test('lists by prefix, past one page, with stamps that follow the content', async () => {
    const store = await open();
    const keys = Array.from({ length: 1010 }, (_, index) => `a/2024-${1000 + index}`);
    await pMap([...keys, 'a/2025', 'ab'], (key) => store.put(key, 'x'), { concurrency: 16 });
    expect(await keysOf(store, 'a/2024')).toEqual(keys);
    const stamp = async () => (await store.list('ab')[Symbol.asyncIterator]().next()).value.stamp;
    const before = await stamp();
    await store.put('ab', 'yy');
    expect(await stamp()).not.toBe(before);
  });

  test('lets exactly one of many racing conditional puts win', async () => {
    const store = await open();
    const race = async (version) => {
      const results = await Promise.all(
        Array.from({ length: 12 }, (_, index) => store.putIf('k', `${version}${index}`, version)),
      );
      expect(results.filter(Boolean)).toEqual([(await store.get('k'))?.version]);
      return results.find(Boolean);
    };
    await race(await race(null));
  });

  test('gives a lease to one holder at a time, for longer than its term', async () => {
    const store = await open();
    const events = [];
    const hold = () =>
      withLease(store, 'thing', 1500, async () => {
        events.push('in');
        await new Promise((resolve) => setTimeout(resolve, events.length === 1 ? 2000 : 10));
        events.push('out');
      });
    await Promise.all([hold(), hold(), hold()]);
    expect(events.join()).toBe('in,out,in,out,in,out');
  });

  test('tells a holder that stalled that its lease is gone', async () => {
    const store = await open();
    const stalled = withLease(store, 'thing', 60, async (lease) => {
      const [key] = await keysOf(store, '.gistree/leases/');
      for (let taken = null; !taken; ) taken = await store.putIf(key, '{}', (await store.get(key)).version);
      await new Promise((resolve) => setTimeout(resolve, 100));
      await lease.confirm();
    });
    await expect(stalled).rejects.toThrow('took over');
  });

  test('tells it so when its successor has come and gone', async () => {
    const store = await open();
    const stalled = withLease(store, 'thing', 60_000, async (lease) => {
      await store.delete([KEYS.lease('thing')]);
      vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
      await lease.confirm();
    });
    await expect(stalled).rejects.toThrow('took over');
  });

  test('keeps a meeting removed whose edit was stalled just before its state', async () => {
    const [{ location }, name, text] = [await open(), '2024-03-05 planning.txt', inventMeeting(1, 300)];
    const sources = scratch({ [name]: text });
    const [archive, slow] = [await openArchive(location), await openArchive(location, { leaseMilliseconds: 1000 })];
    const [{ sessionId }] = (await archive.run(sources)).items;
    writeFiles(sources, { [name]: `${text}\nAda Brook: I will bring the ferry timetable tomorrow.\n` });
    const { reached, resume } = stallAt(slow, 'putIf', /meetings\//);
    const ending = slow.run(sources);
    await reached;
    await archive.remove(sessionId);
    resume();
    expect((await ending).items).toMatchObject([{ status: 'skipped' }]);
    expect((await keysOf(archive.store, '')).filter((key) => key.includes(sessionId))).toEqual([]);
    expect((await archive.run(sources)).items).toMatchObject([{ status: 'skipped' }]);
  });

  test('keeps a schedule deleted that was just being fired', async () => {
    const store = await open();
    await saveSchedule(store, 'nightly', { cron: '0 2 * * *', timezone: 'UTC', source: '/calls', options: {} }, []);
    const putIf = store.putIf.bind(store);
    vi.spyOn(store, 'putIf').mockImplementationOnce(async (...values) => {
      await deleteSchedule(store, 'nightly');
      return putIf(...values);
    });
    await fireSchedules(store, new Date(Date.now() + 86_400_000));
    expect(await listSchedules(store)).toEqual([]);
    await expect(deleteSchedule(store, 'nightly')).rejects.toThrow('no schedule');
  });
});

/** Passes requests on to MinIO, and shows or changes them. */
async function proxy(look: (incoming) => void) {
  const server = createServer((incoming, outgoing) => {
    look(incoming);
    const { method, url: path, headers } = incoming;
    const onward = request({ host: '127.0.0.1', port: minio.port, method, path, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { ...minio.env, AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}` };
}

test('a bucket holds the same bytes as a folder, and a rerun downloads no source', async () => {
  const [sources, out, folder] = [minio.newLocation(), minio.newLocation(), scratch()];
  await copyTo(EXAMPLES, sources);
  const requests = [];
  const env = await proxy(({ method, url }) => requests.push(`${method} ${url}`));
  const downloads = () => requests.filter((line) => line.startsWith(`GET /${sources.slice(5)}/`)).length;
  expect((await gistree(['run', sources, '--out', out], { env })).status).toBe(0);
  expect(downloads()).toBeGreaterThan(0);
  const written = requests.filter((line) => line.startsWith('PUT') && !line.includes(KEYS.own));
  expect(written.at(-1)).toContain(`${out.slice(5)}/${KEYS.catalogueIndex}`);
  await command(['run', EXAMPLES, '--out', folder]);
  expect(comparable(await contentsOf(out))).toEqual(snapshot(folder));
  expect((await command(['verify', out], { env })).status).toBe(0);

  requests.length = 0;
  const again = await command(['run', sources, '--out', out, '--json'], { env });
  expect([again.json.counts.unchanged, downloads()]).toEqual([filesIn(EXAMPLES).length, 0]);
});

test('a missing bucket and an absent server each come with their remedy', async () => {
  const problemWith = async (env) => (await gistree(['doctor', '--out', 's3://absent/archive'], { env })).stdout;
  expect(await problemWith(minio.env)).toContain('does not exist; make the bucket');
  const endpoint = `http://127.0.0.1:${await freePort()}`;
  expect(await problemWith({ ...minio.env, AWS_ENDPOINT_URL: endpoint })).toContain('check AWS_ENDPOINT_URL');
});

test('a store that ignores conditions is refused before any work', async () => {
  const server = createServer((incoming, outgoing) => {
    const isListing = incoming.url.includes('list-type');
    incoming.resume().on('end', () => {
      outgoing.writeHead(incoming.method === 'GET' && !isListing ? 404 : 200, { etag: '"same"' });
      outgoing.end(isListing ? '<ListBucketResult></ListBucketResult>' : '');
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const env = { ...minio.env, AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}` };
  const { status, stderr } = await gistree(['run', EXAMPLES, '--out', 's3://test/out'], { env });
  expect([status, stderr]).toEqual([2, expect.stringContaining('ignores conditional writes')]);
});

test.each([
  ['a missing bucket', 's3://absent/out', {}, 'bucket does not exist'],
  ['a wrong secret', 's3://test/out', { AWS_SECRET_ACCESS_KEY: 'wrong-secret' }, 'access is denied'],
])('%s is a clear error', async (_, out, env, cause) => {
  const { status, stderr } = await gistree(['run', EXAMPLES, '--out', out], { env: { ...minio.env, ...env } });
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

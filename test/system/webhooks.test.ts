import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { acceptJob, cancelJob, listDeliveries, readJob } from '@gistree/pipeline/jobs';
import { openStore } from '@gistree/storage';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { webhooksOf } from '../../apps/cli/src/service/webhooks.ts';
import { Courier } from '../../apps/worker/src/courier.ts';
import { filesIn, gistree, scratch, until } from '../support/cli.ts';
import { startReceiver } from '../support/receiver.ts';
import { formOf, type Server, spawnServer, startServer } from '../support/service.ts';
import { redis } from '../support/shared.ts';

const SPEECH = 'Ann: I will send the zeppelin on Friday.';
const answer = (status: number, headers?: object) => (response) => response.writeHead(status, headers).end();
const hang = () => {};

describe('a server', () => {
  const out = mkdtempSync(join(tmpdir(), 'gistree-'));
  let [server, receiver]: [Server?, Awaited<ReturnType<typeof startReceiver>>?] = [];
  beforeAll(async () => {
    receiver = await startReceiver();
    const env = { ...receiver.env, REDIS_URL: redis.url, GISTREE_URL: 'https://notes.example/' };
    server = await spawnServer(out, ['--source-root', tmpdir()], { env });
  });
  afterAll(async () => {
    await server.kill();
    receiver.close();
    rmSync(out, { recursive: true });
  });

  /** The job's events, once it shows that many as delivered. A slow answer may have brought one twice. */
  async function eventsOf(id: string, count = 1) {
    const delivered = async () =>
      (await server.call(`/v1/jobs/${id}`)).json.deliveries.filter(({ status }) => status === 'delivered');
    await until('the deliveries', async () => (await delivered()).length === count, 100);
    return (await delivered()).map((delivery) => receiver.events.find((event) => event.id === delivery.id));
  }

  test('tells of a job’s end with ids, counts and links, and no speech', async () => {
    const files = scratch({ 'plan.txt': SPEECH, 'broken.json': `{"text": "${SPEECH}` });
    const words = ['submit', files, '--url', server.url, '--webhook', receiver.url, '--wait', '--json'];
    const { id } = (await gistree(words)).json;
    const events = await eventsOf(id);
    const links = { job: `https://notes.example/v1/jobs/${id}`, items: `https://notes.example/v1/jobs/${id}/items` };
    expect(events).toMatchObject([{ type: 'job.partial', data: { id, counts: { completed: 1, failed: 1 }, links } }]);
    expect(JSON.stringify(events)).not.toMatch(/zeppelin|plan|broken/);
  });

  test('tells when a job needs input, and again when it ends', async () => {
    const body = { content: 'Ann reports to Bo.\nCy reports to Bo.\nDi reports to Cy.', webhook: receiver.url };
    const { id } = await server.finish('/v1/hierarchies', { body });
    const answers = { subject: 'The team', type: 'authority', levels: 3, top: 'peak' };
    await server.finish(`/v1/jobs/${id}/answers`, { body: answers });
    expect((await eventsOf(id, 2)).map(({ type }) => type)).toEqual(['job.needs_input', 'job.completed']);
  });

  test("tells of a schedule's run, even one that cannot list its source", async () => {
    const body = { cron: '* * * * * *', source: join(scratch(), 'absent'), webhook: receiver.url };
    await server.call('/v1/schedules/often', { method: 'PUT', body });
    const { jobId } = await until('a run', async () => (await server.call('/v1/schedules/often')).json.lastRun);
    await server.call('/v1/schedules/often', { method: 'DELETE' });
    expect(await eventsOf(jobId)).toMatchObject([
      { type: 'job.failed', data: { schedule: 'often', errorCode: 'not_found' } },
    ]);
  });

  test('refuses any other address when the job is submitted', async () => {
    const [webhook, source] = [`${receiver.url}/other`, scratch()];
    const replies = await Promise.all([
      server.call(`/v1/jobs?${new URLSearchParams({ webhook })}`, { body: formOf({ 'a.txt': SPEECH }) }),
      server.call('/v1/jobs', { body: { source, webhook } }),
      server.call('/v1/jobs', { body: { source, webhook: 'no address' } }),
      server.call('/v1/hierarchies', { body: { content: 'Ann reports to Bo.', webhook } }),
      server.call('/v1/schedules/other', { method: 'PUT', body: { cron: '0 2 * * *', source, webhook } }),
    ]);
    for (const { status, json } of replies)
      expect([status, json.detail]).toEqual([403, expect.stringContaining('GISTREE_WEBHOOK_URLS')]);
    expect(filesIn(out).filter((path) => path.includes('other'))).toEqual([]);
  });
});

test('links lead to the address that is served, and a read key is not shown the whole webhook', async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const env = { ...receiver.env, REDIS_URL: redis.url, GISTREE_API_KEYS: 'writer', GISTREE_READ_KEYS: 'reader' };
  const server = await startServer(scratch(), [], { env });
  const call = async (key: string, path: string, body?: string) =>
    (await server.call(path, { body, headers: { authorization: `Bearer ${key}` } })).json;
  const { id, webhook } = await call('writer', `/v1/jobs?name=a.txt&webhook=${receiver.url}`, SPEECH);
  expect((await until('the call', () => receiver.events[0])).data.links.job).toBe(`${server.url}/v1/jobs/${id}`);
  const shown = [await call('reader', `/v1/jobs/${id}`), ...(await call('reader', '/v1/jobs')).items];
  const hidden = `${new URL(receiver.url).origin}/…`;
  expect([webhook, ...shown.map((job) => job.webhook)]).toEqual([receiver.url, hidden, hidden]);
});

describe('a delivery', () => {
  /** A job that has just been cancelled, and a clock that can be put forward. */
  async function setUp(...script: Parameters<typeof startReceiver>) {
    const [store, receiver] = [await openStore(scratch()), await startReceiver(...script)];
    onTestFinished(receiver.close);
    const { id } = await acceptJob(store, { kind: 'meetings', options: {}, webhook: receiver.url });
    await cancelJob(store, id);
    const secret = receiver.env.GISTREE_WEBHOOK_SECRET;
    const settings = { urls: [receiver.url], secret, serverUrl: receiver.url, timeoutMilliseconds: 60_000 };
    let now = Date.now();
    const delivery = async () => (await readJob(store, id)).deliveries[0];
    return {
      ...{ store, receiver, settings, delivery },
      /** Each time by a server that has just started. */
      deliver: (changes = {}) =>
        new Courier(store, { ...settings, ...changes }, () => now)
          .startRound()
          .then(({ calls }) => calls)
          .then(delivery),
      /** Gives the wait in seconds. */
      async waitForNextTry() {
        const before = now;
        now = Date.parse((await delivery()).nextTry);
        return (now - before) / 1000;
      },
    };
  }

  test('is tried again after an error, a hang, a dropped connection and a redirect, which is not followed', async () => {
    const script = [answer(500), hang, (response) => response.destroy(), answer(307, { location: '/elsewhere' })];
    const { store, receiver, deliver, waitForNextTry } = await setUp(...script);
    for (const [index, result] of [/answered 500/, /not answer in time/, /not answer \(/, /answered 307/].entries()) {
      const expected = { status: 'pending', tries: index + 1, lastResult: expect.stringMatching(result) };
      expect(await deliver(script[index] === hang ? { timeoutMilliseconds: 1500 } : {})).toMatchObject(expected);
      // Not before its time.
      expect(await deliver()).toMatchObject(expected);
      await waitForNextTry();
    }
    const { id, ...last } = await deliver();
    expect(last).toMatchObject({ status: 'delivered', tries: 5, nextTry: null });
    expect(receiver.events).toMatchObject(Array(5).fill({ id, path: '/hook', type: 'job.cancelled' }));
    expect(await listDeliveries(store)).toEqual([]);
  });

  test('does not wait for an earlier one that hangs', async () => {
    let release = () => {};
    const { store, receiver, settings } = await setUp((response) => (release = () => answer(204)(response)));
    const courier = new Courier(store, settings);
    const first = await courier.startRound();
    await until('the first call', () => receiver.events.length);
    const { id } = await acceptJob(store, { kind: 'meetings', options: {}, webhook: receiver.url });
    await cancelJob(store, id);
    await (await courier.startRound()).calls;
    expect([(await readJob(store, id)).deliveries[0].status, receiver.events.length]).toEqual(['delivered', 2]);
    release();
    await first.calls;
  });

  test('is given up after ten tries in three days, if the receiver never takes its signature', async () => {
    const { store, receiver, deliver, delivery, waitForNextTry } = await setUp();
    const secret = `whsec_${Buffer.from('another secret, just as long').toString('base64')}`;
    let seconds = 0;
    while ((await deliver({ secret })).nextTry) seconds += await waitForNextTry();
    expect(await delivery()).toMatchObject({ status: 'failed', tries: 10, lastResult: 'it answered 401' });
    expect([Math.floor(seconds / 86_400), receiver.events, await listDeliveries(store)]).toEqual([3, [], []]);
  });

  test('ends at a 410, and is not made to an address that is no longer allowed', async () => {
    expect(await (await setUp(answer(410))).deliver()).toMatchObject({ status: 'failed', tries: 1, nextTry: null });
    const { receiver, deliver } = await setUp();
    expect([(await deliver({ urls: [] })).status, receiver.events]).toEqual(['failed', []]);
  });

  test('is made once by two servers, and again if its server dies before it notes the answer', async () => {
    const shared = await setUp();
    await Promise.all([shared.deliver(), shared.deliver()]);
    expect(shared.receiver.events).toHaveLength(1);

    const { store, receiver, deliver, waitForNextTry } = await setUp((response) => {
      vi.spyOn(store, 'putIf').mockRejectedValueOnce(new Error('The server died'));
      answer(204)(response);
    });
    await expect(deliver()).rejects.toThrow();
    await waitForNextTry();
    const { id, status } = await deliver();
    expect([status, receiver.events.map((event) => event.id)]).toEqual(['delivered', [id, id]]);
  });
});

test.each([
  [['http://127.0.0.1/hook'], undefined, 'GISTREE_WEBHOOK_SECRET must be'],
  [['http://127.0.0.1/hook'], 'whsec_c2hvcnQ=', 'GISTREE_WEBHOOK_SECRET must be'],
  [['http://127.0.0.1/hook', 'ftp://127.0.0.1/hook'], undefined, 'Address 2 of'],
  [['http://user:password@127.0.0.1/hook'], undefined, 'Address 1 of'],
])('a server does not start with the addresses %s and the secret %s', (webhookUrls, webhookSecret, cause) => {
  expect(() => webhooksOf({ webhookUrls, webhookSecret })).toThrow(cause);
});

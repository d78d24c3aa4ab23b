import { existsSync, mkdtempSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { inventFile, inventMeeting } from '../../bench/meetings.ts';
import { EXAMPLES, filesIn, gistree, scratch, snapshot, until, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { formOf, type Server, spawnServer, startServer } from '../support/service.ts';
import { freePort } from '../support/services.ts';
import { redis } from '../support/shared.ts';

const filesOf = (from: number, count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => inventFile(from + index, 60)));

// One suite for both of BullMQ's backends.
describe.each(['embedded', 'Redis'])('on the %s queue', (backend) => {
  const home = mkdtempSync(join(tmpdir(), 'gistree-'));
  const [out, root] = [join(home, 'archive'), join(home, 'root')];
  const uploads = () => filesIn(out).filter((path) => path.startsWith('.gistree/uploads/'));
  const client = (...words: string[]) => command(words, { env: { GISTREE_URL: server.url } });
  let server: Server;

  beforeAll(async () => {
    writeFiles(home, { 'root/.keep': '', 'secret/plans.txt': 'Spy: The secret plan is in the drawer.' });
    const env = backend === 'Redis' ? { REDIS_URL: redis.url } : {};
    server = await spawnServer(out, ['--source-root', root, '--max-file-bytes', '400000', '--timezone', 'UTC'], {
      env,
    });
  });
  afterAll(async () => {
    await server.kill();
    rmSync(home, { recursive: true });
  });

  test('a submitted folder gives the archive that run gives', async () => {
    const byRun = scratch();
    await command(['run', EXAMPLES, '--out', byRun]);
    const { status, json } = await client('submit', EXAMPLES, '--wait', '--json');
    expect([status, json.status, json.counts.total, json.stages.done]).toEqual([0, 'completed', 4, 4]);
    expect(snapshot(out)).toEqual(snapshot(byRun));
    expect(filesIn(out).filter((path) => /^\.gistree\/(uploads|work)/.test(path))).toEqual([]);
  });

  test('an upload is accepted, polled, and its results are read', async () => {
    const accepted = await server.call('/v1/jobs?name=2023-01-02%20%D1%81%D1%80%D0%B5%D1%89%D0%B0.json', {
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify([{ role: 'user', content: 'Where is the \u0000 heron \ud800?' }]),
    });
    expect([accepted.status, accepted.headers.get('location')]).toEqual([202, `/v1/jobs/${accepted.json.id}`]);
    const job = await server.ending(accepted.json.id);
    const [{ sessionId }] = (await server.call(job.results.items)).json.items;
    const meeting = `/v1/meetings/${encodeURIComponent(sessionId)}`;
    expect(sessionId).toBe('2023-01-02-00-00-среща');
    expect((await server.call(meeting)).json.utterances[0].speaker).toMatch(/user/i);
    expect((await server.call(`${meeting}/tree`)).json.body).toContain('heron');
    expect((await server.call(`${meeting}/packet/04-entities/decisions.md`)).text).toContain(sessionId);
    expect((await server.call('/v1/meetings?q=СРЕЩА&to=2023-01-02')).json).toMatchObject({
      total: 1,
      items: [{ sessionId }],
    });
    for (const path of ['..%2F..%2F.gistree%2Farchive.json', '%2e%2e/x', 'nothing.md', 'a%00.md']) {
      expect((await server.call(`${meeting}/packet/${path}`)).status).toBe(404);
    }
  });

  test('a known name with new text is a new meeting, unless it says what it replaces', async () => {
    const send = async (text: string, query = '') => {
      const job = await server.finish(`/v1/jobs?name=2022-02-02 sync.txt${query}`, { body: text });
      const [{ status, sessionId }] = (await server.call(job.results.items)).json.items;
      return `${status} ${sessionId}`;
    };
    const text = inventMeeting(90, 200);
    expect(await send(text)).toBe('completed 2022-02-02-00-00-sync');
    expect(await send(text)).toBe('unchanged 2022-02-02-00-00-sync');
    expect(await send(`${text}\nAnn: More.`)).toMatch(/^completed 2022-02-02-00-00-sync-\w{6}$/);
    expect(await send(`${text}\nAnn: Other.`, '&replaces=2022-02-02-00-00-sync')).toBe(
      'completed 2022-02-02-00-00-sync',
    );
  });

  test('a replacement keeps the series, and the date that its name does not give', async () => {
    const text = inventMeeting(91, 200);
    writeFiles(root, {
      'Roof board/2022-03-03 Gutters.txt': text,
      'Roof board/2022-03-04 Left out.md': inventMeeting(92, 200),
    });
    await server.finish('/v1/jobs?options={"exclude":["*.md"]}', { body: { source: join(root, 'Roof board') } });
    await server.finish('/v1/jobs?name=fixed.txt&modified=2023-01-01&replaces=gutters', {
      body: `${text}\nAnn: More.`,
    });
    expect((await server.call('/v1/meetings?series=roof')).json.items).toMatchObject([
      { title: 'fixed', date: '2022-03-03', series: 'Roof board' },
    ]);
    expect((await server.call('/v1/jobs?replaces=gutters', { body: { source: root } })).status).toBe(400);
  });

  test('a bad file fails alone, with its cause, and only its upload is kept', async () => {
    const form = formOf(
      { ...filesOf(10, 3), 'bad.json': '{"messages": [\u0000\ud800', 'folder/talk.mp4': 'x' },
      { parent: 'EPIC-9' },
    );
    const job = await server.finish('/v1/jobs', { body: form });
    expect(job).toMatchObject({
      status: 'partial',
      options: { parent: 'EPIC-9' },
      counts: { completed: 3, failed: 1, skipped: 1, total: 5 },
    });
    expect(job.failures).toMatchObject([
      { source: 'bad.json', error: { message: expect.stringContaining('bad.json: ') } },
    ]);
    expect(uploads()).toHaveLength(1);
    const again = await client('retry', job.id, '--wait', '--json');
    expect([again.status, again.json.attempt, again.json.counts]).toEqual([1, 2, job.counts]);
  });

  test('items and jobs are paged', async () => {
    writeFiles(join(root, 'many'), {
      ...filesOf(100, 12),
      ...Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${n}.png`, ''])),
    });
    const job = await server.finish('/v1/jobs', { body: { source: join(root, 'many') } });
    const all = async (path: string) => {
      const items = [];
      for (let cursor = ''; cursor !== null; ) {
        const { json } = await server.call(`${path}${cursor && `&cursor=${cursor}`}`);
        items.push(...json.items);
        cursor = json.next;
      }
      return items;
    };
    expect(new Set((await all(`${job.results.items}?limit=70`)).map(({ source }) => source)).size).toBe(312);
    expect(await all(`${job.results.items}?limit=5&status=completed`)).toHaveLength(12);
    expect(await all('/v1/jobs?limit=2')).toEqual((await server.call('/v1/jobs')).json.items);
    expect(await all('/v1/meetings?limit=3')).toEqual((await server.call('/v1/meetings')).json.items);
  });

  test('a retry reads a source that was mended', async () => {
    writeFiles(root, { 'mend/2021-01-01 a.txt': '', 'mend/2021-01-01 b.txt': inventMeeting(50, 60) });
    const { json: job, status } = await client('submit', join(root, 'mend'), '--on-server', '--wait', '--json');
    expect([status, job.status]).toEqual([1, 'partial']);
    writeFiles(root, { 'mend/2021-01-01 a.txt': inventMeeting(51, 60) });
    expect(await server.finish(`/v1/jobs/${job.id}/retry`, {})).toMatchObject({
      status: 'completed',
      counts: { completed: 2, total: 2 },
    });
    expect((await server.call(`/v1/jobs/${job.id}/retry`, { method: 'POST' })).status).toBe(409);
  });

  test('an idempotency key gives one job, even at once, and refuses another request', async () => {
    const before = uploads();
    const send = (body: string) =>
      server.call('/v1/jobs?name=once.txt', { body, headers: { 'idempotency-key': '"k1"' } });
    const replies = await Promise.all([1, 2, 3].map(() => send('Ann: Only once, please.')));
    expect(new Set(replies.map(({ status, json }) => `${status} ${json.id}`)).size).toBe(1);
    expect((await send('Ann: Something else.')).status).toBe(422);
    expect((await server.ending(replies[0].json.id)).status).toBe('completed');
    expect(uploads()).toEqual(before);
  });

  test("submit sends a file's folder and its time", async () => {
    const folder = scratch({
      '2020-05-06 10.11.12 Choir/meeting_saved_closed_caption.txt': '[Ann] 10:11:20\nWe sing at six.\n',
      'rota.txt': 'Bo: I take Sundays.',
    });
    utimesSync(join(folder, 'rota.txt'), new Date(), new Date('2019-03-04T05:00:00Z'));
    const { json } = await client('submit', folder, '--wait', '--json');
    const ids = (await server.call(json.results.items)).json.items.map(({ sessionId }) => sessionId);
    expect(ids.sort()).toEqual(['2019-03-04-00-00-rota', '2020-05-06-10-11-choir']);
  });

  test('no source, and no link in one, leaves the source roots', async () => {
    writeFiles(root, { 'links/.keep': '' });
    symlinkSync(join(home, 'secret'), join(root, 'links/out'));
    for (const source of [
      join(home, 'secret'),
      `${root}/../secret`,
      `${root}-other`,
      join(root, 'links/out'),
      's3://test/raw',
    ]) {
      expect((await server.call('/v1/jobs', { body: { source } })).status).toBe(403);
    }
    expect((await server.finish('/v1/jobs', { body: { source: join(root, 'links') } })).counts).toMatchObject({
      completed: 0,
      skipped: 2,
    });
    expect(await server.finish('/v1/jobs', { body: { source: join(root, 'absent') } })).toMatchObject({
      status: 'failed',
      error: { code: 'not_found' },
    });
  });

  test.each([
    [404, '/v1/jobs/none', {}],
    [404, '/v1/meetings/..%2Findex', {}],
    [404, '/v1/jobs?name=a.txt&replaces=2020-01-01-00-00-none', { body: 'x' }],
    [404, '/nowhere', {}],
    [400, '/v1/jobs', { body: 'no name' }],
    [400, '/v1/jobs', { body: { source: 1 } }],
    [400, '/v1/jobs', { body: formOf({ 'a.txt': 'x' }, { engine: 'other' }) }],
    [400, '/v1/jobs', { body: formOf({ 'a.txt': 'x' }, { maxFileBytes: 1e9 }) }],
    [400, '/v1/jobs', { body: '--x\r\nbroken', headers: { 'content-type': 'multipart/form-data; boundary=x' } }],
    [400, '/v1/jobs?limit=0', {}],
    [400, '/v1/meetings/%E0%A4%A', {}],
    [413, '/v1/jobs?name=big.txt', { body: 'x'.repeat(400_001) }],
  ])('%i is a problem for %s (%#), and nothing of the request stays', async (status, path, call) => {
    const before = uploads();
    const reply = await server.call(path, call);
    expect([reply.status, reply.headers.get('content-type')]).toEqual([
      status,
      expect.stringContaining('application/problem+json'),
    ]);
    expect(reply.json).toMatchObject({ status, title: expect.any(String), detail: expect.any(String) });
    expect(uploads()).toEqual(before);
  });

  test('a page on another site can neither drive nor read a server without keys', async () => {
    const statusWith = (headers: object, method = 'GET') =>
      new Promise((resolve) =>
        request(`${server.url}/v1/jobs`, { method, headers }, (reply) => resolve(reply.resume().statusCode)).end(),
      );
    expect(await statusWith({ origin: server.url })).toBe(200);
    expect(await statusWith({ host: 'rebound.example' })).toBe(403);
    expect(await statusWith({ origin: 'http://localhost:1' }, 'POST')).toBe(403);
    expect(await statusWith({ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' })).toBe(403);
  });

  test('a schedule runs, shows in the metrics, and is deleted', async () => {
    writeFiles(root, { 'nightly/2018-01-01 a.txt': inventMeeting(60, 60), 'nightly/empty.txt': '' });
    expect((await client('schedule', 'n', join(root, 'nightly'), '--cron', 'often')).stderr).toContain(
      'cron line "often" is not valid',
    );
    const made = await client(
      'schedule',
      'n',
      join(root, 'nightly'),
      '--cron',
      '* * * * * *',
      '--timezone',
      'Europe/Sofia',
      '--json',
    );
    expect(made.json).toMatchObject({ name: 'n', timezone: 'Europe/Sofia', lastRun: null });
    expect((await client('schedule', 'n', '--digest')).stderr).toContain('give all of it');
    await until('a success', async () => (await server.call('/v1/schedules/n')).json.lastSuccess);
    expect((await server.call('/metrics')).text).toMatch(
      /^gistree_schedule_last_success_timestamp_seconds\{schedule="n"\} 1\d{9}/m,
    );
    await until('the failure to be known', async () =>
      (await server.call('/metrics')).text.includes('new_failures{schedule="n"} 0'),
    );
    expect((await client('schedule', 'n', '--delete')).status).toBe(0);
    expect([(await client('schedule', 'n')).status, existsSync(join(out, 'records/2018-01-01-00-00-a.json'))]).toEqual([
      2,
      true,
    ]);
  });

  test('it reports on itself, logs no speech, and ends cleanly on SIGTERM', async () => {
    for (const path of ['/healthz', '/readyz', '/admin/queues'])
      expect([path, (await server.call(path)).status]).toEqual([path, 200]);
    expect((await server.call('/admin/queues/api/queues')).json.queues).toHaveLength(5);
    expect(Object.keys((await server.call('/openapi.json')).json.paths)).toContain('/v1/meetings/{id}/packet/{path}');
    expect(await server.kill('SIGTERM')).toMatchObject({ status: 0 });
    expect(server.stderr()).not.toMatch(/heron|problems with|"level":50/);
    expect((await command(['verify', out, '--json'])).json.faults).toEqual([]);
  });
});

test('keys guard everything but health, and a read key changes nothing', async () => {
  const env = { REDIS_URL: redis.url, GISTREE_API_KEYS: 'first-key, second-key', GISTREE_READ_KEYS: 'read-key' };
  const server = await startServer(scratch(), ['--no-worker'], { env });
  const statuses = (path: string, method = 'GET') =>
    Promise.all(
      ['', 'Bearer wrong', 'Bearer read-key', 'Bearer second-key'].map(async (authorization) => {
        return (await server.call(path, { method, headers: { authorization } })).status;
      }),
    );
  for (const path of ['/healthz', '/readyz']) expect(await statuses(path)).toEqual([200, 200, 200, 200]);
  for (const path of ['/v1/meetings', '/metrics', '/openapi.json'])
    expect(await statuses(path)).toEqual([401, 401, 200, 200]);
  for (const path of ['/admin/queues', '/admin/%71ueues/api/queues'])
    expect(await statuses(path)).toEqual([401, 401, 403, 200]);
  expect(await statuses('/v1/jobs?name=a.txt', 'POST')).toEqual([401, 401, 403, 202]);
  expect(await statuses('/v1/schedules/x', 'DELETE')).toEqual([401, 401, 403, 404]);
  expect(
    (await server.call('/admin/queues', { headers: { authorization: `Basic ${btoa('me:first-key')}` } })).status,
  ).toBe(200);
  expect((await command(['status'], { env: { GISTREE_URL: server.url } })).stderr).toContain('set GISTREE_API_KEY');
  expect(
    (await command(['status'], { env: { GISTREE_URL: server.url, GISTREE_API_KEY: 'read-key' } })).stdout,
  ).toContain('queued');
  expect(server.stderr()).not.toMatch(/-key/);
});

test('what cannot work is refused, with the way to mend it', async () => {
  const out = scratch();
  const refusal = async (words: string[], env = {}) => {
    const { status, stderr } = await gistree([...words, '--out', out], { env });
    return `${status} ${stderr}`;
  };
  expect(await refusal(['worker'])).toMatch(/^2 .*needs REDIS_URL/);
  expect(await refusal(['serve', '--no-worker'])).toMatch(/^2 .*needs REDIS_URL/);
  expect(await refusal(['worker', '--stages', 'paint'], { REDIS_URL: redis.url })).toMatch(/^2 .*stages/);
  expect(await refusal(['worker'], { REDIS_URL: `redis://127.0.0.1:${await freePort()}` })).toMatch(
    /^2 .*Cannot use Redis/,
  );
  const { url } = await startServer(out, [], { env: { GISTREE_LEASE_MS: '9000' } });
  // On a port that is taken, so that not even a broken guard would listen beyond loopback.
  const open = ['serve', '--host', '0.0.0.0', '--port', new URL(url).port];
  expect(await refusal(open)).toMatch(/^2 .*Set GISTREE_API_KEYS/);
  expect(await refusal(['serve', '--port', '0'])).toMatch(/^2 .*Another gistree serve/);
  expect(await refusal(['serve', '--port', new URL(url).port], { REDIS_URL: redis.url })).toMatch(/^2 .*Cannot listen/);
});

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jobSchema } from '@gistree/pipeline/job';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Client } from '../../apps/cli/src/service/client.ts';
import { formOf as formOfSources } from '../../apps/cli/src/service/form.ts';
import { filesIn, scratch, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { CASES } from '../support/library.ts';
import { formOf, type Server, spawnServer } from '../support/service.ts';
import { redis } from '../support/shared.ts';

const LIMIT = ['--max-file-bytes', '5000'];
const out = mkdtempSync(join(tmpdir(), 'gistree-'));
const uploads = () => filesIn(out).filter((path) => path.startsWith('.gistree/uploads/'));
let server: Server;
beforeAll(async () => {
  server = await spawnServer(out, [...LIMIT, '--max-upload-bytes', '100000'], { env: { REDIS_URL: redis.url } });
});
afterAll(async () => {
  await server.kill();
  rmSync(out, { recursive: true });
});

test('submit reports every file as run does: one that is too big or cannot be read fails alone', async () => {
  const cwd = scratch({
    '.notes/2024-01-02 "good".txt': 'Ann: I will send the agenda by Friday.',
    '.notes/big.txt': '',
    '.notes/talk.mp4': 'x'.repeat(200_000),
    '.notes/.git/HEAD': 'x',
    'more/other.txt': 'x',
  });
  // Over the limit of a whole request too, so it must not be sent at all.
  truncateSync(join(cwd, '.notes/big.txt'), 200_000);
  symlinkSync('nowhere', join(cwd, '.notes/dead.txt'));
  // Permissions would not stop root from reading.
  execFileSync('mkfifo', [join(cwd, 'more/pipe.txt')]);
  const sources = ['.notes', 'more/pipe.txt'];
  const [run, { status, json: job }] = await Promise.all([
    command(['run', ...sources, ...LIMIT, '--json'], { cwd }),
    command(['submit', ...sources, '--url', server.url, '--wait', '--json'], { cwd }),
  ]);
  expect([status, job.status, job.counts]).toMatchObject([1, 'partial', { completed: 1, failed: 2, skipped: 3 }]);
  const { items } = (await server.call(job.results.items)).json;
  expect(items).toEqual(expect.arrayContaining(run.json.items));
  expect(job.failures.map(({ error }) => error.message).sort()).toEqual([
    '.notes/big.txt: it has 200,000 bytes, over the limit of 5,000; --max-file-bytes raises it',
    'more/pipe.txt: it cannot be read: not a regular file',
  ]);
  expect(uploads()).toEqual([]);
});

test('a file that changes or goes while submit sends its folder fails alone', async () => {
  const folder = scratch({ 'changed.txt': 'Ann: One.', 'gone.txt': 'Ann: Two.', 'среща.txt': 'Ann: I take Mondays.' });
  const client = new Client({ url: server.url, apiKeys: [] });
  const body = await formOfSources(client, [folder], {});
  writeFiles(folder, { 'changed.txt': 'Ann: One more.' });
  rmSync(join(folder, 'gone.txt'));
  const job = await server.ending((await client.call('/v1/jobs', jobSchema, { method: 'POST', body })).id);
  expect([job.counts.completed, job.failures.map(({ error }) => error.message).sort()]).toEqual([
    1,
    [expect.stringMatching(/changed.txt.*changed while it was/), expect.stringMatching(/gone.txt.*does not exist/)],
  ]);
  expect((await server.call(job.results.items)).text).toContain('среща.txt');

  const many = scratch(
    Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`${index}.txt`, 'x'.repeat(5000)])),
  );
  await expect(formOfSources(client, [many], {})).rejects.toThrow('--max-upload-bytes');
});

test('a part over the limit fails alone and is not kept, also on a retry', async () => {
  const body = formOf({ 'big.txt': `Ann: ${'word '.repeat(1000)}`, 'small.txt': 'Bo: I take Sundays.' });
  const job = await server.finish('/v1/jobs', { body });
  const expected = { counts: { completed: 1, failed: 1 }, failures: [{ error: { code: 'limit_exceeded' } }] };
  expect([job, uploads()]).toMatchObject([expected, []]);
  expect(await server.finish(`/v1/jobs/${job.id}/retry`, {})).toMatchObject(expected);
});

test.each([
  ['/v1/jobs?name=big.txt', new Blob(['x'.repeat(5001)]).stream(), '--max-file-bytes'],
  ['/v1/jobs', formOf({ 'big.txt': 'x'.repeat(5e6) }), '--max-upload-bytes'],
  ['/v1/hierarchies', new Blob(['x'.repeat(9e6)], { type: 'application/json' }), 'too large'],
])('a whole request over its limit hears why at %s', async (path, body, flag) => {
  const reply = await fetch(server.url + path, { method: 'POST', body, duplex: 'half' });
  expect([reply.status, (await reply.json()).detail, uploads()]).toEqual([413, expect.stringContaining(flag), []]);
});

test("an upload's files are grouped as a folder's are, and none is left in the store", async () => {
  const cwd = scratch({
    'ops/2026-02-02_068/transcript.txt': 'Ann: The gutters are blocked again.\nBo: I will clear them.',
    'ops/2026-02-02_068/chat.txt': '00:00:20\tBo:\tThe ladder is in the shed.\n',
    'ops/2026-02-02_068/tldr.json': '{"highlights": []}',
  });
  const { json: job } = await command(['submit', '.', '--url', server.url, '--wait', '--json'], {
    cwd: join(cwd, 'ops/2026-02-02_068'),
  });
  expect(job).toMatchObject({ status: 'completed', counts: { completed: 1, skipped: 2, total: 3 } });
  const { items } = (await server.call(job.results.items)).json;
  expect(items).toContainEqual(expect.objectContaining({ status: 'skipped', partOf: '2026-02-02-00-00-ops-068' }));
  expect(uploads()).toEqual([]);
});

test('an upload that was cut short is marked, until the whole one takes its place', async () => {
  const name = '2026-05-05 Pie orders.json';
  const upload = (which: string) =>
    server.finish('/v1/jobs', { body: formOf({ [name]: readFileSync(join(CASES, 'cut-short', which, name)) }) });
  const listed = async () => (await server.call('/v1/meetings?from=2026-05-05&to=2026-05-05')).json.items;
  const cut = await upload('cut');
  const [item] = (await server.call(cut.results.items)).json.items;
  const { sessionId } = item;
  expect([cut.status, item.cutShort, await listed()]).toMatchObject(['partial', true, [{ sessionId, cutShort: true }]]);
  expect([(await upload('whole')).status, await listed()]).toMatchObject([
    'completed',
    [{ sessionId, status: 'complete' }],
  ]);
  expect((await listed())[0].cutShort).toBeUndefined();
  expect((await server.call(`/v1/meetings/${sessionId}`)).text).toContain('accountant');
});

import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT_VERSION } from '@gistree/core';
import { describe, expect, test } from 'vitest';
import { CURRENT } from '../releases/current.ts';
import { filesIn, ROOT, scratch, snapshot, writeFiles } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { open } from '../support/library.ts';
import { startServer } from '../support/service.ts';
import { surfaceIn } from '../support/surface.ts';

const RELEASES = join(ROOT, 'test/releases');
const versions = readdirSync(RELEASES).filter((name) => /^[\d.]+$/.test(name));

function copyOf(version: string) {
  const cwd = scratch();
  cpSync(join(RELEASES, version), cwd, { recursive: true });
  return {
    cwd,
    archive: join(cwd, 'archive'),
    run: (...words: string[]) => command([...words, '--out', 'archive', '--json'], { cwd }),
  };
}

test('this release has a stored archive, in the current format', () => {
  const stored = readFileSync(join(RELEASES, CURRENT, 'archive/.gistree/archive.json'), 'utf8');
  expect(JSON.parse(stored).formatVersion).toBe(FORMAT_VERSION);
});

// Each command runs here once as a real process, so it needs more patience than the rest.
test('no command, flag, JSON field, route, export or MCP tool of any release is gone', {
  timeout: 400_000,
}, async () => {
  const now = new Set(await surfaceIn(scratch(), command));
  const promised = versions.flatMap((version) =>
    JSON.parse(readFileSync(join(RELEASES, version, 'surface.json'), 'utf8')),
  );
  expect(promised.length).toBeGreaterThan(1000);
  expect(promised.filter((fact) => !now.has(fact))).toEqual([]);
});

describe.each(versions)('an archive of release %s', (version) => {
  test('verifies, is searched, and is run over with nothing redone or brought back', async () => {
    const { archive, run } = copyOf(version);
    // The pages that lead into the archive are always written in today's form.
    const contents = () => ({ ...snapshot(archive), 'index.md': '', 'AGENTS.md': '' });
    const before = contents();
    expect((await command(['verify', archive, '--json'])).json.faults).toEqual([]);
    expect((await run('run', 'sources')).json.counts).toMatchObject({
      completed: 0,
      unchanged: 2,
      skipped: 1,
      failed: 1,
    });
    expect((await command(['dialogue', join(archive, 'dialogues'), '--json'])).json.counts.unchanged).toBe(1);
    expect((await run('search', 'landlord')).json.items[0].sessionId).toBe('2026-01-05-00-00-by-a-model');
    expect(contents()).toEqual(before);
  });

  test("has a model's notes written again without the model", async () => {
    const { archive, run } = copyOf(version);
    rmSync(join(archive, 'packets/2026-01-05-00-00-by-a-model-transcript-output'), { recursive: true });
    expect((await run('run', 'sources')).json.counts.completed).toBe(1);
    expect(snapshot(archive)['records/2026-01-05-00-00-by-a-model.json']).toContain('"engine": "openai"');
  });

  test("is upgraded without its sources, and keeps every id, every word and a model's notes", async () => {
    const { archive: folder } = copyOf(version);
    const archive = await open(folder);
    const meetings = async () =>
      Promise.all(
        (await archive.list()).items.map(async ({ sessionId }) => {
          const { date, engine, utterances, summary } = await archive.meeting(sessionId);
          return [sessionId, date, engine, utterances.map(({ text }) => text), engine === 'openai' && summary];
        }),
      );
    const before = await meetings();
    expect((await archive.run([], { force: true })).counts).toMatchObject({ failed: 0, pending: 0 });
    expect([await meetings(), (await archive.verify()).faults]).toEqual([before, []]);
    const [{ key }] = (await archive.items()).items;
    await archive.mark(key, { status: 'done' });
    expect((await archive.items({ status: 'done' })).items.map((item) => item.key)).toContain(key);
  });

  test('is served, with its jobs, schedule, dialogue and hierarchy', async () => {
    const { call, finish } = await startServer(copyOf(version).archive, ['--keep-days', '100000']);
    const jobs = (await call('/v1/jobs')).json.items.filter(({ schedule }) => !schedule);
    expect(jobs.map(({ status }) => status)).toEqual(['needs_input', 'completed', 'completed', 'partial']);
    for (const route of jobs.flatMap(({ results }) => Object.values(results)))
      expect([route, (await call(route)).status]).toEqual([route, 200]);
    expect((await call('/v1/meetings')).json.total).toBe(2);
    expect((await call('/v1/schedules/yearly')).json.timezone).toBe('Europe/Sofia');
    expect((await finish(`/v1/jobs/${jobs[0].id}/answers`, { body: { yes: true } })).status).toBe('completed');
  });
});

test.each(versions.filter((version) => existsSync(join(RELEASES, version, 'series'))))(
  'release %s keeps a meeting of several files, a mark and an alias, even through --force',
  async (version) => {
    const { cwd } = copyOf(version);
    const archive = await open(join(cwd, 'series'));
    for (const force of [false, true]) {
      const { counts } = await archive.run(join(cwd, 'calls'), { force });
      expect([counts[force ? 'completed' : 'unchanged'], (await archive.list()).total]).toEqual([2, 2]);
      expect((await archive.search('shared folder')).items[0].sessionId).toMatch(/^2026-05-11/);
      expect((await archive.items({ status: 'done' })).items).toMatchObject([{ owner: 'Ines Varga', note: 'Sent.' }]);
      expect((await archive.people({ q: 'Pavel' })).items[0].labels).toContain('PO');
      expect((await archive.verify()).faults).toEqual([]);
    }
  },
);

test.each(versions.filter((version) => version !== '1'))(
  'release %s has the text of a file that has expired since',
  async (version) => {
    const { cwd } = copyOf(version);
    const [archive, folder] = [await open(join(cwd, 'series')), join(cwd, 'calls/Ops/2026-05-11')];
    rmSync(join(folder, 'chat.txt'));
    writeFiles(folder, { 'minutes.md': '# Minutes\n\n## Decisions\n\n- Buy two vans.\n' });
    const [{ partOf }] = (await archive.run(folder)).items;
    expect((await archive.meeting(partOf)).sources.map(({ role }) => role)).toEqual(['transcript', 'notes', 'chat']);
  },
);

test.each([
  'run sources',
  'serve --port 0',
  'search roof',
  'remove --before 2030-01-01',
  'show 2026-01-05-00-00-by-a-model',
  'hierarchy sources/library-board.md --yes',
])('an archive of a later format is refused by %s, and is not touched', async (line) => {
  const { archive, run } = copyOf(CURRENT);
  writeFiles(archive, { '.gistree/archive.json': JSON.stringify({ formatVersion: FORMAT_VERSION + 1 }) });
  const bytes = () => filesIn(archive).map((path) => [path, readFileSync(join(archive, path), 'utf8')]);
  const before = bytes();
  const { status, json } = await run(...line.split(' '));
  expect([status, json.error.code, bytes()]).toEqual([2, 'newer_format', before]);
});

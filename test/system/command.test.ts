import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inventFolder, inventMeeting } from '../../bench/meetings.ts';
import { EXAMPLES, filesIn, gistree, ROOT, scratch, snapshot } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { open } from '../support/library.ts';

const CHAT = 'Ann: I will send the agenda by Friday.\r\nBo:  Thanks.\r\n';

test('the examples become an archive that verifies, and the last line says what to open', async () => {
  const cwd = scratch();
  const { status, stdout } = await gistree(['run', EXAMPLES], { cwd });
  expect([status, stdout.trim().split('\n').at(-1)]).toEqual([0, 'Open gistree-archive/index.md']);
  expect(stdout).toMatch(/notes are extracted .* --engine openai/);
  expect((await command(['verify', 'gistree-archive', '--json'], { cwd })).json).toMatchObject({
    ok: true,
    checked: 4,
  });
  expect((await command(['verify', 'gistree-archive/index.md', '--json'], { cwd })).json).toMatchObject({
    ok: true,
    kind: 'archive',
  });
});

test('read prints the text that reconstruct gives back: for a plain file, the file', async () => {
  const cwd = scratch({ '2024-01-02 agenda.txt': `\uFEFF${CHAT}` });
  await command(['run', '2024-01-02 agenda.txt'], { cwd });
  expect((await command(['read', '2024-01-02 agenda.txt'], { cwd })).stdout).toBe(CHAT);
  expect((await command(['reconstruct', 'gistree-archive/trees/2024-01-02-00-00-agenda.json'], { cwd })).stdout).toBe(
    CHAT,
  );
  const [conversation] = (await command(['read', '2024-01-02 agenda.txt', '--json'], { cwd })).json;
  expect(Object.keys(conversation).sort()).toEqual(['date', 'series', 'source', 'title', 'utterances', 'warnings']);
});

test('--help describes every flag, and --version gives a version', async () => {
  expect((await command(['run', '--help'])).stdout).toMatch(/^(?![\s\S]*undefined)[\s\S]*--engine <name> +who writes/);
  expect((await gistree(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test('flags beat the environment, which beats the configuration file', async () => {
  const cwd = scratch({ 'a.txt': CHAT, 'gistree.config.json': '{ "store": "from-file" }' });
  await command(['run', 'a.txt', '--out', 'from-flag'], { cwd, env: { GISTREE_STORE: 'from-variable' } });
  const made = () => ['from-flag', 'from-variable', 'from-file'].filter((name) => existsSync(join(cwd, name)));
  expect(made()).toEqual(['from-flag']);
  await command(['run', 'a.txt'], { cwd, env: { GISTREE_STORE: 'from-variable' } });
  expect(made()).toEqual(['from-flag', 'from-variable']);
  await command(['run', 'a.txt'], { cwd });
  expect(made()).toHaveLength(3);
});

describe('bad input', () => {
  test('each bad file fails alone, with its name and its cause, and sources stay as they are', async () => {
    const sources = scratch({
      'good.txt': CHAT,
      'empty.txt': '',
      'binary.vtt': new Uint8Array(4000).map((_, index) => (index * 7) % 251),
      'silent.vtt': 'WEBVTT\n\n',
      'transcript.json': '{ "a": [1] }',
      'wordy.txt': 'word '.repeat(101),
      'big.txt': 'x'.repeat(5001),
      'talk.mp4': 'video',
      'unknown.json': '{ "b": [2] }',
      '.DS_Store': 'x',
    });
    const before = snapshot(sources);
    const { status, json } = await command([
      'run',
      sources,
      '--out',
      scratch(),
      '--json',
      '--max-words',
      '100',
      '--max-file-bytes',
      '5000',
    ]);
    const results = json.items.map(({ source, status, error }) => [
      source.slice(sources.length + 1),
      error?.code ?? status,
    ]);
    expect(Object.fromEntries(results)).toEqual({
      ...{
        'good.txt': 'completed',
        'talk.mp4': 'skipped',
        'unknown.json': 'skipped',
        '.DS_Store': 'skipped',
        'empty.txt': 'empty',
        'binary.vtt': 'binary',
      },
      ...{
        'silent.vtt': 'no_speech',
        'transcript.json': 'unsupported_format',
        'wordy.txt': 'limit_exceeded',
        'big.txt': 'limit_exceeded',
      },
    });
    for (const { source, error } of json.items.filter(({ error }) => error)) expect(error.message).toContain(source);
    expect([status, snapshot(sources)]).toEqual([1, before]);
  });

  test.each([
    ['a missing source', ['run', 'absent'], 'absent: it does not exist'],
    ['a store that cannot be written', ['run', 'a.txt', '--out', 'a.txt/below'], 'is not usable'],
    ["a folder of someone's own files", ['run', 'a.txt', '--out', 'mine'], 'is not a gistree archive and is not empty'],
    ['an archive of a later format', ['run', 'a.txt', '--out', 'later'], 'format version 99'],
    ['an unknown time zone', ['run', 'a.txt', '--timezone', 'Mars/Olympus'], 'not a time zone'],
    ['a limit that is no number', ['run', 'a.txt', '--max-words', 'many'], 'maxWords'],
    ['an unknown flag', ['run', 'a.txt', '--fast'], "unknown option '--fast'"],
    ['an unknown encoding', ['run', 'a.txt', '--encoding', 'runes'], '--encoding runes is not known'],
    ['a source in the archive', ['run', 'mine/index.md', '--out', 'mine'], 'lies in the archive'],
    ['no source', ['run'], 'Name a source'],
    ['nothing to verify', ['verify', 'absent'], 'There is no archive'],
  ])('%s is refused before any work', async (_, words, cause) => {
    const cwd = scratch({
      'a.txt': CHAT,
      'mine/index.md': 'mine',
      'later/.gistree/archive.json': '{ "formatVersion": 99 }',
    });
    const before = filesIn(cwd);
    const { status, stderr, json } = await command([...words, '--json'], { cwd });
    expect([status, stderr, json.error.message]).toEqual([
      2,
      expect.stringContaining(cause),
      expect.stringContaining(cause),
    ]);
    expect(filesIn(cwd)).toEqual(before);
  });

  test('a title that looks like a path stays inside the archive', async () => {
    const cwd = scratch({ 'in/a.md': `# ../../x\n\nDate: 2024-01-02\n\n${CHAT}` });
    const { json } = await command(['run', 'in', '--out', 'deep/out', '--json'], { cwd });
    expect(json.items[0].sessionId).toBe('2024-01-02-00-00-x');
    expect(filesIn(cwd).filter((path) => !path.startsWith('deep/out/'))).toEqual(['in/a.md']);
  });

  test('an archive inside a source folder is no source, and a loop of links ends', async () => {
    const cwd = scratch({ 'in/a.txt': CHAT });
    symlinkSync(cwd, join(cwd, 'in/loop'));
    await command(['run', '.'], { cwd });
    expect((await command(['run', '.', '--json'], { cwd })).json.items).toMatchObject([
      { source: 'in/a.txt', status: 'unchanged' },
    ]);
    expect((await command(['run', '.', '--out', 'other', '--json'], { cwd })).json.counts).toMatchObject({
      completed: 1,
      skipped: 1,
    });
  });

  test('a disk that fills up leaves no packet that looks whole, and the next run finishes', async () => {
    const cwd = scratch({ '2024-01-02 long.txt': inventMeeting(1, 8000) });
    const line = `ulimit -f 40 && exec "$0" "$1" run '2024-01-02 long.txt' --json`;
    const { status, stdout } = spawnSync('sh', ['-c', line, process.execPath, join(ROOT, 'bin/gistree.js')], {
      cwd,
      encoding: 'utf8',
    });
    expect([status, JSON.parse(stdout).counts.pending, JSON.parse(stdout).error.code]).toEqual([1, 1, 'store_failed']);
    expect(filesIn(cwd).filter((path) => /00-index|\/tmp\//.test(path))).toEqual([]);
    expect((await command(['run', '2024-01-02 long.txt'], { cwd })).status).toBe(0);
    expect((await command(['verify', 'gistree-archive'], { cwd })).status).toBe(0);
  });
});

test('a long catalogue is split by period, and one more meeting rewrites only its own period', async () => {
  const [sources, out] = [inventFolder(scratch(), 500, 20), scratch()];
  const archive = await open(out);
  await archive.run(sources);
  const pages = () => filesIn(join(out, 'catalogue')).map((name) => readFileSync(join(out, 'catalogue', name), 'utf8'));
  const before = pages();
  expect(readFileSync(join(out, 'index.md'), 'utf8')).toContain('- [2024-02](catalogue/2024-02.md): 29 meetings');
  await archive.run(scratch({ '2024-02-03 late.txt': CHAT }));
  expect(pages().filter((page) => !before.includes(page))).toEqual([expect.stringContaining('2024-02-03-00-00-late')]);
  expect(await archive.verify()).toMatchObject({ checked: 501, faults: [] });
});

test('a dry run refuses what a run would refuse, and nothing else', async () => {
  const cwd = scratch({ 'a.txt': CHAT, 'littered/Thumbs.db': '', 'taken/.mine': '' });
  const cases = [
    ['--out', 'littered'],
    ['--out', 'taken'],
    ['--encoding', 'runes'],
  ];
  const results = await Promise.all(cases.map((flags) => command(['run', 'a.txt', '--dry-run', ...flags], { cwd })));
  expect(results).toMatchObject([
    { status: 0 },
    { status: 2, stderr: expect.stringContaining('it holds .mine') },
    { status: 2, stderr: expect.stringContaining('--encoding runes') },
  ]);
});

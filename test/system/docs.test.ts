import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gistree, ROOT, scratch } from '../support/cli.ts';
import { command } from '../support/in-process.ts';
import { startServer } from '../support/service.ts';
import { flagsByCommand } from '../support/surface.ts';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
/** A bucket, a model, Redis or the reader's own files. The flags of such a command are still checked. */
const NEEDS_MORE = /s3:\/\/|--engine (openai|command)|~\/|^worker|\b[A-Z]+_[A-Z]+\b|\bFOLDER\b/;

const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const wordsOf = (line: string) =>
  execFileSync('sh', ['-c', `set -f; printf '%s\\0' ${line}`], { encoding: 'utf8' })
    .split('\0')
    .slice(0, -1);

/** What follows `gistree` or `npm start --` in a page's shell blocks. */
function commandsOf(page: string): string[] {
  const blocks = Array.from(textOf(page).matchAll(/^```sh\n([\s\S]*?)^```/gm), ([, block]) =>
    block.replaceAll('\\\n', ' '),
  );
  return blocks.flatMap((block) =>
    Array.from(block.matchAll(/^(?:gistree|npm start(?: --silent)? --) (.*?)(?: +#.*)?$/gm), ([, line]) => line),
  );
}

const flags = flagsByCommand();

describe.each(PAGES)('%s', (page) => {
  test('has no dead link, and names only flags that exist', () => {
    for (const [, path, anchor] of textOf(page)
      .replace(/^```[\s\S]*?^```/gm, '')
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect([target, existsSync(join(ROOT, target))]).toEqual([target, true]);
      if (!anchor) continue;
      const slugs = Array.from(textOf(target).matchAll(/^#+ (.*)/gm), ([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
      expect(slugs).toContain(anchor);
    }
    const unknown = commandsOf(page).flatMap((line) => {
      const [name, ...words] = line.replace(/'[^']*'/g, '').split(/ +/);
      return words
        .filter((word) => /^--[a-z]/.test(word) && !flags.get(name)?.includes(word))
        .map((flag) => `${name} ${flag}`);
    });
    expect(unknown).toEqual([]);
  });
});

test.each(PAGES.filter((page) => commandsOf(page).some((line) => !NEEDS_MORE.test(line))))(
  'the commands of %s work, in order',
  async (page) => {
    const cwd = scratch();
    cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
    const env = { GISTREE_CACHE: scratch(), GISTREE_URL: undefined };
    for (const line of commandsOf(page).filter((one) => !NEEDS_MORE.test(one))) {
      const words = wordsOf(line);
      if (words[0] === 'serve')
        env.GISTREE_URL = (await startServer('gistree-archive', words.slice(1), { cwd, env })).url;
      else {
        const { status, stdout, stderr } = await (words[0] === 'doctor' ? gistree : command)(words, { cwd, env });
        // Without a terminal, a hierarchy's questions end the command.
        expect(status === 3 && words[0] === 'hierarchy' ? 0 : status, `${line}\n${stderr}`).toBe(0);
        expect(stderr, line).not.toMatch(/^gistree: |Warning:|^ +at /m);
        expect([line, stdout]).not.toEqual([line, expect.stringMatching(/^Nothing matches/)]);
      }
    }
  },
);

test("npm start makes the examples' archive, as the README shows", () => {
  const cwd = scratch();
  const { status, stdout } = spawnSync('npm', ['start', '--silent', '--prefix', ROOT], { cwd, encoding: 'utf8' });
  expect([status, existsSync(join(cwd, 'gistree-archive/index.md'))]).toEqual([0, true]);
  expect(stdout).toMatch(/^4 completed in /m);
});

test("the README's sample lines are what the examples give", async () => {
  const archive = join(scratch(), 'archive');
  await command(['run', 'examples/meetings', '--out', archive], { cwd: ROOT });
  const summary = join(archive, 'packets/2026-03-10-09-30-quarterly-planning-transcript-output/01-summary.md');
  const shown = readFileSync(summary, 'utf8').replace(/\[([^\]]*)\]\([^)]*\)/g, '$1');
  const samples = textOf('README.md').match(/(?<=^> )- .*/gm);
  expect(samples).toHaveLength(2);
  for (const line of samples) expect(shown).toContain(line);
});

import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '../..');
export const EXAMPLES = join(ROOT, 'examples/meetings');
/** Search indexes of tests stay out of the developer's own cache. */
export const CACHE = join(ROOT, 'node_modules/.cache/test-indexes');

export interface Result {
  status: number | null;
  stdout: string;
  stderr: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests read into whatever was printed
  readonly json: any;
}

export interface Running {
  child: ChildProcess;
  stderr(): string;
  ended: Promise<Result>;
}

export interface Surroundings {
  env?: Record<string, string | undefined>;
  cwd?: string;
}

/** Nothing of the developer's own configuration reaches a test. */
export const environmentWith = (variables: Surroundings['env']) => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GISTREE|OPENAI|REDIS|AWS|NODE_EXTRA)_/.test(name)),
  ),
  AWS_EC2_METADATA_DISABLED: 'true',
  GISTREE_LEASE_MS: '1500',
  GISTREE_CACHE: CACHE,
  ...variables,
});

export const resultOf = (status: number | null, stdout: string, stderr: string): Result => ({
  status,
  stdout,
  stderr,
  get json() {
    return JSON.parse(stdout);
  },
});

/** A test's process is over before optimised code, or a heap that starts small, would pay. Benchmarks run as usual. */
const NODE_FLAGS = process.env.VITEST
  ? ['--no-opt', '--no-wasm-dynamic-tiering', '--no-wasm-tier-up', '--single-threaded-gc', '--min-semi-space-size=32']
  : [];

/** The variables with which a process signals itself, once it has written `after` files of a folder store that match. */
export const tripwire = (signal: NodeJS.Signals, { source: pattern }: RegExp, after = 1) => ({
  NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'tripwire.cjs'))}`,
  TEST_TRIPWIRE: JSON.stringify({ signal, pattern, after }),
});

/** Starts the built command. The caller ends it. */
export function spawnGistree(words: string[], { env, cwd = tmpdir() }: Surroundings = {}): Running {
  const child = spawn(process.execPath, [...NODE_FLAGS, join(ROOT, 'bin/gistree.js'), ...words], {
    cwd,
    env: environmentWith(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const ended = new Promise<Result>((resolve) =>
    child.on('close', (status) => resolve(resultOf(status, stdout, stderr))),
  );
  return { child, ended, stderr: () => stderr };
}

/** Starts the built command, which is killed if it outlives the test. */
export function start(words: string[], surroundings?: Surroundings): Running {
  const running = spawnGistree(words, surroundings);
  onTestFinished(async () => {
    running.child.kill('SIGKILL');
    await running.ended;
  });
  return running;
}

export const gistree = (words: string[], surroundings?: Surroundings) => start(words, surroundings).ended;

/** A folder that lasts for one test, holding `files`. */
export function scratch(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'gistree-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A server may be deleting its own files meanwhile. */
export const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
    .sort();

/** What two runs over the same sources must agree on. */
export const comparable = (files: Iterable<[string, string]>) =>
  Object.fromEntries(
    [...files]
      .filter(([path]) => !path.startsWith('.gistree/'))
      .map(([path, text]) => [path, text.replace(/^> \*\*Processed:.*$/m, '')]),
  );

export const snapshot = (archive: string) =>
  comparable(filesIn(archive).map((path) => [path, readFileSync(join(archive, path), 'utf8')]));

/** Polls until `read` gives something truthy. */
export async function until<T>(what: string, read: () => T | Promise<T>, pause = 25): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 150_000; Date.now() < deadline; ) {
    const value = await read();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  throw new Error(`Gave up waiting for ${what}`);
}

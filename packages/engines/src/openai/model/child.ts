import { spawn } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const MOST_OUTPUT_BYTES = 2 ** 20;
/** Of stderr only the end is kept, since that is where an error stands. */
const KEPT_ERROR_BYTES = 16_384;
/** How long output may trail after the command has ended, as it does when something that it started holds the pipe. */
const LINGER_MILLISECONDS = 1000;

/** The service's own secrets, which no model needs. */
const WITHHELD = /^(GISTREE_\w*(KEYS?|SECRETS?)|REDIS_URL)$/;

/**
 * Runs $1. The command has a process group of its own, so a signal to ours misses it. A watcher therefore waits on a pipe
 * that closes when this process dies, however it dies, and then clears the folder $2 and ends the group.
 */
const LAUNCHER = `{ read -r _ <&3; rm -rf "$2"; kill -s KILL 0; } >/dev/null 2>&1 &
sh -c "$1" 3<&-
status=$?
{ kill $!; wait $!; } 2>/dev/null
exit $status`;

export interface Ending {
  /** The exit status, or why the command was ended. */
  status: number | 'late' | 'flooded';
  stdout: string;
  stderr: string;
}

interface Launch {
  command: string;
  input: string;
  /** The content of the file that GISTREE_SCHEMA_FILE names. */
  schema: string;
  timeoutMilliseconds: number;
  signal: AbortSignal;
}

function runIn(folder: string, { command, input, timeoutMilliseconds, signal }: Launch): Promise<Ending> {
  const inherited = Object.entries(process.env).filter(([name]) => !WITHHELD.test(name));
  const child = spawn('/bin/sh', ['-c', LAUNCHER, 'gistree', command, folder], {
    cwd: join(folder, 'empty'),
    env: { ...Object.fromEntries(inherited), GISTREE_SCHEMA_FILE: join(folder, 'schema.json') },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    detached: true,
  });
  const output: Buffer[] = [];
  let [bytes, errors] = [0, Buffer.alloc(0)];
  let cause: Ending['status'] | undefined;

  function end(why?: Ending['status']): void {
    cause ??= why;
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // Nothing is left of the group.
    }
    for (const stream of child.stdio) stream?.destroy();
  }

  const abort = (): void => end();
  let timer = setTimeout(end, timeoutMilliseconds, 'late');
  signal.addEventListener('abort', abort);
  return new Promise<Ending>((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', () => {
      clearTimeout(timer);
      timer = setTimeout(end, LINGER_MILLISECONDS);
    });
    child.on('close', (status) => {
      resolve({ status: cause ?? status ?? 137, stdout: Buffer.concat(output).toString(), stderr: errors.toString() });
    });
    child.stdout.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MOST_OUTPUT_BYTES) end('flooded');
      else output.push(chunk);
    });
    child.stderr.on('data', (chunk: Buffer) => {
      errors = Buffer.concat([errors, chunk]).subarray(-KEPT_ERROR_BYTES);
    });
    // A command that fails need not read its input.
    child.stdin.on('error', () => {}).end(input);
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
    end();
  });
}

/** Runs the user's command line in an empty folder. The input goes only to its stdin, and nothing of its group outlives it. */
export async function runChild(launch: Launch): Promise<Ending> {
  const folder = await mkdtemp(join(tmpdir(), 'gistree-model-'));
  try {
    await Promise.all([mkdir(join(folder, 'empty')), writeFile(join(folder, 'schema.json'), launch.schema)]);
    launch.signal.throwIfAborted();
    const ending = await runIn(folder, launch);
    launch.signal.throwIfAborted();
    return ending;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 2 });
  }
}

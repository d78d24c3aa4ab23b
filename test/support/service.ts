import { onTestFinished } from 'vitest';
import { type Result, type Running, type Surroundings, spawnGistree, until } from './cli.ts';

/** Short enough that a drill takes seconds. */
const QUICK = {
  GISTREE_THREADS: '1',
  GISTREE_LOCK_MS: '3000',
  GISTREE_BACKOFF_MS: '100',
  GISTREE_POLL_MS: '100',
  GISTREE_RECOVER_MS: '800',
};

export interface Process extends Running {
  kill(signal?: NodeJS.Signals): Promise<Result>;
}

async function startUntil(
  words: string[],
  { env, cwd }: Surroundings,
  sign: RegExp,
): Promise<Process & { shown: string }> {
  const running = spawnGistree(words, { cwd, env: { ...QUICK, ...env } });
  const { child, ended } = running;
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (text) => (output += text));
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return ended;
  };
  await until(`gistree ${words[0]} to start`, () => sign.test(output) || child.exitCode !== null).catch(() => kill());
  const shown = sign.exec(output)?.[0];
  if (!shown) throw new Error(`gistree ${words[0]} did not start: ${output}`);
  return { ...running, kill, shown };
}

export interface Call {
  method?: string;
  headers?: Record<string, string>;
  /** A plain object goes as JSON. */
  body?: unknown;
}

/** Starts `gistree serve` on a free port, unless `flags` name one. The caller kills it. */
export async function spawnServer(store: string, flags: string[] = [], surroundings: Surroundings = {}) {
  const server = await startUntil(
    ['serve', '--out', store, '--port', '0', ...flags],
    surroundings,
    /http:\/\/[\d.]+:\d+/,
  );
  const url = server.shown;

  async function call(path: string, { method, headers, body }: Call = {}) {
    const isJson = body?.constructor === Object;
    const reply = await fetch(url + path, {
      method: method ?? (body === undefined ? 'GET' : 'POST'),
      headers: { ...(isJson && { 'content-type': 'application/json' }), ...headers },
      body: (isJson ? JSON.stringify(body) : body) as string | undefined,
    });
    const text = await reply.text();
    const json = /json/.test(reply.headers.get('content-type') ?? '') ? JSON.parse(text) : undefined;
    return { status: reply.status, headers: reply.headers, text, json };
  }

  /** Polls a job until it is neither queued nor running. */
  const ending = (id: string) =>
    until(
      `job ${id}`,
      async () => {
        const { status, json } = await call(`/v1/jobs/${id}`);
        return status === 200 && !['queued', 'running'].includes(json.status) && json;
      },
      300,
    );

  /** Posts what starts a job, and gives the job as it ended. */
  async function finish(path: string, request: Call) {
    const { status, text, json } = await call(path, { method: 'POST', ...request });
    if (status !== 202) throw new Error(`${path} answered ${status}: ${text}`);
    return ending(json.id);
  }

  return { ...server, url, call, ending, finish };
}

export type Server = Awaited<ReturnType<typeof spawnServer>>;

/** The caller kills it. */
export const spawnWorker = (store: string, flags: string[], surroundings: Surroundings) =>
  startUntil(['worker', '--out', store, ...flags], surroundings, /"working"/);

function forOneTest<Words extends unknown[], Started extends Process>(spawn: (...words: Words) => Promise<Started>) {
  return async (...words: Words) => {
    const started = await spawn(...words);
    onTestFinished(async () => void (await started.kill()));
    return started;
  };
}

export const startServer = forOneTest(spawnServer);
export const startWorker = forOneTest(spawnWorker);

export function formOf(files: Record<string, string | Uint8Array>, options?: object): FormData {
  const form = new FormData();
  if (options) form.append('options', JSON.stringify(options));
  for (const [name, content] of Object.entries(files)) form.append('file', new Blob([content]), name);
  return form;
}

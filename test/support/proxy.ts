import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

/**
 * - `fail`: it is answered with a 503, and not passed on;
 * - `drop`: its connection is closed, and it is not passed on;
 * - `lose`: it is carried out, and its connection is closed before any answer;
 * - `cut`: it is carried out, and its answer breaks off.
 */
export const MISHAPS = ['fail', 'drop', 'lose', 'cut'] as const;
export type Mishap = (typeof MISHAPS)[number];

/** A mishap, or the status and code of an error to answer with. */
type Verdict = Mishap | [status: number, code: string] | undefined | false;

/** Such as `GET sources` or `LIST packets`. */
function kindOf(method = '', url = ''): string {
  const { pathname, searchParams } = new URL(url, 'http://proxy');
  const prefix = searchParams.get('prefix');
  const below = (prefix ?? pathname.replace(/^\/[^/]+\//, '')).replace(/^[^/]*\/?(\.gistree\/)?/, '');
  return `${prefix === null ? method : 'LIST'} ${/^(\.?[a-z-]+)(\/|\.json$)/.exec(below)?.[1] ?? 'other'}`;
}

/** Stands before an S3 server on a loopback port. It counts requests, and spoils those that `mishapOf` picks by their method and path. */
export async function startProxy(port: number, mishapOf: (line: string) => Verdict | Promise<Verdict> = () => false) {
  const agent = new Agent({ keepAlive: true });
  const tallies = new Set<Record<string, number>>();
  const server = createServer(async (asked, answer) => {
    const { method, url: path, headers } = asked;
    for (const tally of tallies) tally[kindOf(method, path)] = (tally[kindOf(method, path)] ?? 0) + 1;
    const picked = await mishapOf(`${method} ${path}`);
    const mishap = picked === 'fail' ? ([503, 'SlowDown'] as const) : picked;
    if (mishap === 'drop') return void answer.destroy();
    if (mishap && typeof mishap === 'object')
      return void answer.writeHead(mishap[0]).end(`<Error><Code>${mishap[1]}</Code></Error>`);
    const passed = request({ host: '127.0.0.1', port, method, path, headers, agent }, (reply) => {
      reply.on('error', () => answer.destroy());
      if (mishap !== 'lose') answer.writeHead(reply.statusCode ?? 502, reply.headers);
      if (!mishap) return void reply.pipe(answer);
      if (mishap === 'cut') reply.once('data', (bytes) => answer.write(bytes.subarray(0, bytes.length / 2)));
      reply.resume().on('end', () => setImmediate(() => answer.destroy()));
    });
    asked.on('error', () => passed.destroy()).pipe(passed.on('error', () => answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The requests that came while `work` ran. */
    async count<T>(work: () => Promise<T>) {
      const kinds: Record<string, number> = {};
      tallies.add(kinds);
      const value = await work().finally(() => tallies.delete(kinds));
      return { value, kinds, total: Object.values(kinds).reduce((all, some) => all + some, 0) };
    },
    close() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}

export type StoreProxy = Awaited<ReturnType<typeof startProxy>>;

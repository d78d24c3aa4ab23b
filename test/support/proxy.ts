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

/** Such as `GET sources` or `LIST packets`. */
function kindOf(method = '', url = ''): string {
  const { pathname, searchParams } = new URL(url, 'http://proxy');
  const prefix = searchParams.get('prefix');
  const below = (prefix ?? pathname.replace(/^\/[^/]+\//, '')).replace(/^[^/]*\/?(\.gistree\/)?/, '');
  return `${prefix === null ? method : 'LIST'} ${/^(\.?[a-z-]+)(\/|\.json$)/.exec(below)?.[1] ?? 'other'}`;
}

/** Stands before an S3 server on a loopback port. It counts requests, and spoils those that `mishapOf` picks. */
export async function startProxy(port: number, mishapOf: () => Mishap | undefined = () => undefined) {
  const agent = new Agent({ keepAlive: true });
  const tallies = new Set<Record<string, number>>();
  const server = createServer((asked, answer) => {
    const { method, url: path, headers } = asked;
    for (const tally of tallies) tally[kindOf(method, path)] = (tally[kindOf(method, path)] ?? 0) + 1;
    const mishap = mishapOf();
    if (mishap === 'drop') return void answer.destroy();
    if (mishap === 'fail') return void answer.writeHead(503).end('<Error><Code>SlowDown</Code></Error>');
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

export type Proxy = Awaited<ReturnType<typeof startProxy>>;

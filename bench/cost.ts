import { setTimeout } from 'node:timers/promises';
import { formatCount } from '@gistree/core';
import { type StoreProxy, startProxy } from '../test/support/proxy.ts';
import { type Server, spawnServer } from '../test/support/service.ts';
import { type MinioServer, type RedisServer, startMinio, startRedis } from '../test/support/services.ts';
import { putAll } from '../test/support/stores.ts';
import { MEASURED, report } from './measure.ts';
import { inventFile, inventMeeting } from './meetings.ts';

const WORDS = 200;
/** The caretaker's rounds follow the clock, and not the work. */
const NO_ROUNDS = { GISTREE_RECOVER_MS: String(2 ** 28) };

async function countAt(meetings: number, minio: MinioServer, redis: RedisServer, proxy: StoreProxy): Promise<void> {
  const files = Array.from({ length: meetings }, (_, index) => inventFile(index, WORDS));
  const [source, out] = [await putAll(minio.newLocation(), files), minio.newLocation()];
  const env = { ...MEASURED, ...NO_ROUNDS, ...minio.env, AWS_ENDPOINT_URL: proxy.url, REDIS_URL: redis.url };

  /** Each on a server that has just started, and so remembers nothing. */
  async function count(measure: string, most: number, work: (server: Server) => Promise<unknown>, each = 1) {
    const server = await spawnServer(out, ['--source-root', source], { env });
    try {
      // Its first and only round.
      await setTimeout(1000);
      const { total, kinds } = await proxy.count(() => work(server));
      const figure = each > 1 ? (total / each).toFixed(1) : formatCount(total);
      report(`${formatCount(meetings)} meetings: ${measure}`, figure, Number.isFinite(most) ? `at most ${most}` : '');
      const commonest = Object.entries(kinds).sort(([, a], [, b]) => b - a);
      console.log(
        `      ${commonest
          .slice(0, 12)
          .map((entry) => entry.join(' '))
          .join(', ')}`,
      );
    } finally {
      await server.kill();
    }
  }

  /** It waits on the log, because a poll is a request too. */
  const job = (from: string, completed: number) => async (server: Server) => {
    const { id } = (await server.call('/v1/jobs', { body: { source: from } })).json;
    while (!server.stderr().includes('job ended')) await setTimeout(100);
    const { status, counts } = await server.ending(id);
    if (status !== 'completed' || counts.completed !== completed)
      throw new Error(`The job ended as ${status}, with ${JSON.stringify(counts)}`);
  };
  const answer = (path: string, method: string) => async (server: Server) => {
    const { status, text } = await server.call(path, { method });
    if (status >= 300) throw new Error(`${path} answered ${text}`);
  };

  const night = 60 + Math.ceil((3 * meetings) / 100);
  await count('first ingest, for each meeting', 32, job(source, meetings), meetings);
  await count('a night with nothing new', night, job(source, 0));
  await putAll(source, [['2024-06-01 newcomer.md', inventMeeting(-1, WORDS)]]);
  await count('a night with one new file', night + 60, job(source, 1));
  await putAll(source, [['2024-06-02 single.txt', inventMeeting(-2, WORDS)]]);
  await count('a job of one file', Infinity, job(`${source}/2024-06-02 single.txt`, 1));
  await count('the first page of meetings', Infinity, answer('/v1/meetings?limit=20', 'GET'));
  await count('removing one meeting', 100, answer('/v1/meetings/2024-01-06-00-00-team-5', 'DELETE'));
}

/** What the service's work costs in requests to the store, counted at a proxy. */
export async function benchCost(sizes: number[]): Promise<void> {
  const [minio, redis] = await Promise.all([startMinio(), startRedis()]);
  const proxy = await startProxy(minio.port);
  try {
    Object.assign(process.env, minio.env);
    for (const meetings of sizes) await countAt(meetings, minio, redis, proxy);
  } finally {
    proxy.close();
    await Promise.all([minio.remove(), redis.remove()]);
  }
}

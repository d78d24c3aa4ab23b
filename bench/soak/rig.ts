// The service as a soak has it: real processes that are started again whenever they end.
import { setTimeout } from 'node:timers/promises';
import type { Result } from '../../test/support/cli.ts';
import { type Mishap, startProxy } from '../../test/support/proxy.ts';
import { type Process, spawnServer, spawnWorker } from '../../test/support/service.ts';
import { freePort, type MinioServer, type RedisServer } from '../../test/support/services.ts';

export interface Services {
  minio: MinioServer;
  redis: RedisServer;
}

/** One process, kept alive as a supervisor would. */
export class Supervised {
  /** Absent while it starts. */
  current: Process | undefined;
  private isWanted = true;
  private readonly kept: Promise<void>;

  constructor(spawn: () => Promise<Process>, onEnd: (end: Result) => void) {
    this.kept = (async () => {
      while (this.isWanted) {
        // A process does not start while Redis or the store is away.
        this.current = await spawn().catch(() => undefined);
        if (!this.isWanted) await this.current?.kill();
        const end = await this.current?.ended;
        this.current = undefined;
        if (end) onEnd(end);
      }
    })();
  }

  async end(): Promise<void> {
    this.isWanted = false;
    await this.current?.kill();
    await this.kept;
  }
}

export async function startRig({ minio, redis }: Services, random: () => number, settings: Record<string, string>) {
  const [source, out, port] = [minio.newLocation(), minio.newLocation(), await freePort()];
  /** While a spell lasts, this share of the requests to the store meets its mishap. */
  const spells = new Set<{ mishap: Mishap; share: number }>();
  const proxy = await startProxy(minio.port, () => [...spells].find(({ share }) => random() < share)?.mishap);
  const env = { ...minio.env, AWS_ENDPOINT_URL: proxy.url, REDIS_URL: redis.url, GISTREE_FEED: '24', ...settings };
  const ends: Result[] = [];
  const keep = (spawn: () => Promise<Process>) => new Supervised(spawn, (end) => ends.push(end));
  const server = keep(() => spawnServer(out, ['--no-worker', '--port', `${port}`, '--source-root', source], { env }));
  // The second lacks a stage, so what it reads goes through flows of child jobs, however short.
  const workers = [[], ['--stages', 'index,chunk,summarize,combine']].map((flags) =>
    keep(() => spawnWorker(out, flags, { env })),
  );

  /** Asks until the server gives a final answer, as a careful client does. */
  async function call(path: string, request: RequestInit = {}) {
    for (; ; await setTimeout(200)) {
      try {
        const reply = await fetch(`http://127.0.0.1:${port}${path}`, request);
        const text = await reply.text();
        if (reply.status !== 503) return { status: reply.status, json: text && JSON.parse(text) };
      } catch {
        if (isOver) throw new Error('The soak is over');
      }
    }
  }
  let isOver = false;
  async function end(): Promise<void> {
    isOver = true;
    await Promise.all([server, ...workers].map((one) => one.end()));
    proxy.close();
  }
  return { source, out, redis, spells, server, workers, ends, call, end };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

import { setTimeout } from 'node:timers/promises';
import { formatCount } from '@gistree/core';
import { spawnServer, spawnWorker } from '../test/support/service.ts';
import { type MinioServer, type RedisServer, startMinio, startRedis } from '../test/support/services.ts';
import { putAll } from '../test/support/stores.ts';
import { MEASURED, measureCommand, percentile, report, resourcesOf, timed } from './measure.ts';
import { inventFile } from './meetings.ts';

const WORDS = 1500;

interface Measured {
  seconds: number;
  nightlySeconds: number;
  /** Milliseconds. */
  polls: number[];
  /** The API's first. */
  megabytes: number[];
  redisMegabytes: number;
}

async function throughService(
  minio: MinioServer,
  redis: RedisServer,
  source: string,
  workerCount: number,
  threads = '',
): Promise<Measured> {
  const out = minio.newLocation();
  const env = { ...MEASURED, ...minio.env, REDIS_URL: redis.url, GISTREE_THREADS: threads };
  const api = await spawnServer(out, ['--no-worker', '--source-root', source], { env });
  const processes = [
    api,
    ...(await Promise.all(Array.from({ length: workerCount }, () => spawnWorker(out, [], { env })))),
  ];
  const polls: number[] = [];
  let redisBytes = 0;

  async function runJob(): Promise<void> {
    for (let job = (await api.call('/v1/jobs', { body: { source } })).json; job.status !== 'completed'; ) {
      if (job.finished) throw new Error(`The job ended as ${JSON.stringify(job)}`);
      await setTimeout(200);
      const { seconds, value } = await timed(() => api.call(`/v1/jobs/${job.id}`));
      job = value.json;
      polls.push(seconds * 1000);
      if (polls.length % 10 === 1)
        redisBytes = Math.max(
          redisBytes,
          Number(/used_memory:(\d+)/.exec(String(await redis.call('info', 'memory')))?.[1]),
        );
    }
  }

  try {
    const [first, nightly] = [await timed(runJob), await timed(runJob)];
    const ends = await Promise.all(processes.map(({ kill }) => kill('SIGTERM')));
    const megabytes = ends.map((end) => resourcesOf(end).megabytes);
    return {
      seconds: first.seconds,
      nightlySeconds: nightly.seconds,
      polls,
      megabytes,
      redisMegabytes: redisBytes / 2 ** 20,
    };
  } finally {
    await Promise.all(processes.map(({ kill }) => kill()));
  }
}

function reportService(
  meetings: number,
  { seconds, nightlySeconds, polls, megabytes, redisMegabytes }: Measured,
): void {
  const of = `${formatCount(meetings)} meetings`;
  report(`${of}: throughput`, `${(meetings / seconds).toFixed(1)} a second, ${seconds.toFixed(0)} s`);
  report(`${of}: peak memory of the API and each worker`, `${megabytes.join(', ')} MB`, 'under 600');
  report(`${of}: peak memory of Redis`, `${redisMegabytes.toFixed(1)} MB`);
  report(
    `${of}: an unchanged nightly run`,
    `${((100 * nightlySeconds) / seconds).toFixed(1)}% of the first, ${nightlySeconds.toFixed(1)} s`,
    'under 5%',
  );
  report(`${of}: status polls, p95`, `${percentile(polls, 0.95).toFixed(0)} ms`, 'under 50');
}

async function compareWithRun(minio: MinioServer, source: string, meetings: number, service: Measured): Promise<void> {
  const { seconds, megabytes } = await measureCommand(['run', source, '--out', minio.newLocation()], minio.env);
  const of = `${formatCount(meetings)} meetings`;
  report(`${of}: the same through run`, `${(meetings / seconds).toFixed(1)} a second, ${megabytes} MB`);
  report(`${of}: the service's share of that`, (seconds / service.seconds).toFixed(2), 'at least 0.8');
}

/** Invented meetings from a bucket to a bucket, through the API, Redis and worker processes, and through `run`. */
export async function benchService(meetings: number): Promise<void> {
  const [minio, redis] = await Promise.all([startMinio(), startRedis()]);
  try {
    Object.assign(process.env, minio.env);
    const sourceOf = (count: number): Promise<string> =>
      putAll(
        minio.newLocation(),
        Array.from({ length: count }, (_, index) => inventFile(index, WORDS)),
      );
    const tenth = Math.ceil(meetings / 10);
    const few = await sourceOf(tenth);

    const [one, two] = [
      await throughService(minio, redis, few, 1, '1'),
      await throughService(minio, redis, few, 2, '1'),
    ];
    report(
      'A second worker process, with one thread each',
      `${(one.seconds / two.seconds).toFixed(2)} times the throughput`,
    );
    reportService(tenth, two);
    await compareWithRun(minio, few, tenth, two);

    const many = await sourceOf(meetings);
    const large = await throughService(minio, redis, many, 2, '1');
    reportService(meetings, large);
    await compareWithRun(minio, many, meetings, large);
  } finally {
    await Promise.all([minio.remove(), redis.remove()]);
  }
}

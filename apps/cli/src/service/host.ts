import { failureOf } from '@gistree/core';
import { type Archive, checkOptions } from '@gistree/pipeline';
import { checkReading } from '@gistree/pipeline/sources';
import { Queues } from '@gistree/queue';
import { startWorkers } from '@gistree/worker';
import { type Logger, pino } from 'pino';
import { withArchive } from '../archive.ts';
import { builtFile, type Configuration } from '../configuration.ts';
import { keepHeapsModest, tuneForStages } from '../tuning.ts';

/** What a server and a worker both stand on. Whatever is started registers its own end, and the ends run in reverse. */
export interface Host {
  configuration: Configuration;
  archive: Archive;
  queues: Queues;
  log: Logger;
  defer(end: () => unknown): void;
}

const REPEAT_MILLISECONDS = 10_000;

/** Options that cannot work are refused before the archive is made. */
export function withHostArchive(
  configuration: Configuration,
  work: (archive: Archive) => Promise<void>,
): Promise<void> {
  const { options } = configuration;
  async function host(archive: Archive): Promise<void> {
    checkOptions(options, archive.settings);
    await checkReading(options);
    await archive.prepare(options.timezone);
    await work(archive);
  }
  return withArchive(configuration, host, { isServer: true });
}

/** Every connection complains at every try while Redis is away; one line now and then says as much. */
function queueErrorLogger(log: Logger): (error: Error) => void {
  let last = -Infinity;
  return (error) => {
    if (performance.now() - last < REPEAT_MILLISECONDS) return;
    last = performance.now();
    log.warn({ error: failureOf(error).message }, 'trouble with the queue');
  };
}

/** Opens the queue, calls `start`, and keeps everything running until SIGTERM or SIGINT. */
export async function runHost(
  configuration: Configuration,
  archive: Archive,
  start: (host: Host) => Promise<void>,
): Promise<void> {
  tuneForStages();
  keepHeapsModest();
  const signalled = new Promise<string>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, resolve);
  });
  const { attempts, backoffMs, lockMs, logLevel } = configuration;
  const log = pino({ level: logLevel }, process.stderr);
  const redisUrl = process.env.REDIS_URL;
  const { id } = await archive.describe();
  const place = redisUrl ? { redisUrl, prefix: `gistree-${id}` } : { seedFile: builtFile('queue-seed.tar.gz') };
  const queues = await Queues.open(
    place,
    { attempts, backoffMilliseconds: backoffMs, lockMilliseconds: lockMs },
    queueErrorLogger(log),
  );
  const ends: (() => unknown)[] = [() => queues.close()];
  try {
    await start({ configuration, archive, queues, log, defer: (end) => ends.push(end) });
    log.info({ signal: await signalled }, 'stopping');
    // Whatever hangs on a service that is away, the process ends. The store has everything that was accepted.
    setTimeout(() => process.exit(), configuration.drainMs + 3000).unref();
  } finally {
    for (const end of ends.reverse()) await end();
  }
}

export function addWorkers({ configuration, archive, queues, log, defer }: Host): void {
  const { stages, concurrency, feed, pollMs, drainMs } = configuration;
  const workshop = { archive, queues, log, stages, feed, pollMilliseconds: pollMs };
  const workers = startWorkers(workshop, concurrency);
  defer(async () => {
    if (await workers.drain(drainMs)) return;
    log.warn('some jobs missed the deadline; they will be taken up again');
    // Ending the threads first would fail those jobs, where dying leaves them to another worker.
    process.exit();
  });
}

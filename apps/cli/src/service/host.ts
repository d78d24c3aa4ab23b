import { failureOf } from '@gistree/core';
import { type Archive, checkOptions, checkReading, prepareArchive } from '@gistree/pipeline';
import { Threads } from '@gistree/pipeline/jobs';
import { Queues } from '@gistree/queue';
import { startWorkers } from '@gistree/worker';
import { type Logger, pino } from 'pino';
import { builtFile, type Configuration, settingsOf, threadsOf } from '../configuration.ts';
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

export async function openHostArchive(configuration: Configuration): Promise<Archive> {
  checkOptions(configuration.options, settingsOf(configuration));
  await checkReading(configuration.options);
  return prepareArchive(configuration.store, configuration.options.timezone);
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
  const place = redisUrl ? { redisUrl, prefix: `gistree-${archive.id}` } : { seedFile: builtFile('queue-seed.tar.gz') };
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
  const threads = new Threads(threadsOf(configuration));
  const workshop = {
    archive,
    queues,
    threads,
    log,
    feed,
    settings: settingsOf(configuration),
    pollMilliseconds: pollMs,
  };
  const workers = startWorkers(workshop, stages, concurrency);
  defer(async () => {
    if (await workers.drain(drainMs)) return threads.close();
    log.warn('some jobs missed the deadline; they will be taken up again');
    // Ending the threads first would fail those jobs, where dying leaves them to another worker.
    process.exit();
  });
}

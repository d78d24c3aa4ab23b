import { GistreeError } from '@gistree/core';
import { startCaretaker } from '@gistree/worker';
import type { Configuration } from '../configuration.ts';
import { addWorkers, runHost, withHostArchive } from './host.ts';

export async function runWorker(configuration: Configuration): Promise<void> {
  if (!process.env.REDIS_URL) {
    throw new GistreeError('usage', 'A worker needs REDIS_URL. Without Redis, gistree serve runs the workers itself.');
  }
  await withHostArchive(configuration, (archive) =>
    runHost(configuration, archive, async (host) => {
      const { queues, log } = host;
      addWorkers(host);
      host.defer(startCaretaker({ store: archive.store, queues, log, everyMilliseconds: configuration.recoverMs }));
      log.info({ store: archive.store.location, stages: configuration.stages }, 'working');
    }),
  );
}

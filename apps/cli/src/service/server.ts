import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createApi, isLoopback } from '@gistree/api';
import { GistreeError, messageOf } from '@gistree/core';
import { httpHandlerOf } from '@gistree/mcp';
import { parseBucketAddress } from '@gistree/storage';
import { startCaretaker } from '@gistree/worker';
import manifest from '../../../../package.json' with { type: 'json' };
import { builtFile, type Configuration } from '../configuration.ts';
import { addWorkers, type Host, runHost, withHostArchive } from './host.ts';
import { webhooksOf } from './webhooks.ts';

function checkServer({ host, apiKeys, sourceRoots }: Configuration, hasWorkers: boolean): void {
  if (!isLoopback(host) && !apiKeys.length) {
    throw new GistreeError(
      'usage',
      `Anyone who can reach ${host} could read every meeting. Set GISTREE_API_KEYS first.`,
    );
  }
  if (!hasWorkers && !process.env.REDIS_URL) {
    throw new GistreeError('usage', '--no-worker needs REDIS_URL: no other process can reach an embedded queue');
  }
  const missing = sourceRoots.find((root) => !parseBucketAddress(root) && !existsSync(root));
  if (missing) throw new GistreeError('usage', `The source root ${missing} does not exist`);
}

async function listen({ configuration, archive, queues, log, defer }: Host): Promise<string> {
  const { host, port, options, apiKeys, readKeys, sourceRoots, maxUploadBytes } = configuration;
  const { version } = manifest;
  const onError = (error: Error): void => log.error({ err: error }, 'an MCP call failed');
  const api = await createApi({
    ...{ archive, queues, log, options, maxUploadBytes, version },
    mcp: httpHandlerOf({
      archive,
      version,
      budget: configuration.mcpTokens,
      allowsWrites: configuration.allowWrites,
      onError,
    }),
    keys: { write: apiKeys, read: readKeys },
    sourceRoots: sourceRoots.map((root) => (parseBucketAddress(root) ? root : resolve(root))),
    webhookUrls: webhooksOf(configuration)?.urls ?? [],
    boardFolder: builtFile('board'),
    viewerFolder: builtFile('viewer'),
  });
  defer(() => api.close());
  await api.ready();
  return api.listen({ host, port }).catch((error) => {
    throw new GistreeError('usage', `Cannot listen on ${host}:${port}: ${messageOf(error)}. Choose another --port.`);
  });
}

/** The API, the scheduler and, unless left out, the workers. It ends on a signal. */
export async function runServer(
  configuration: Configuration,
  hasWorkers: boolean,
  onReady: (url: string) => void,
): Promise<void> {
  checkServer(configuration, hasWorkers);
  const webhooks = webhooksOf(configuration);
  return withHostArchive(configuration, (archive) => {
    const { store } = archive;
    const { recoverMs, keepDays } = configuration;
    const run = (): Promise<void> =>
      runHost(configuration, archive, async (host) => {
        if (hasWorkers) addWorkers(host);
        const url = await listen(host);
        const server = { keepDays, webhooks: webhooks && { ...webhooks, serverUrl: configuration.url ?? url } };
        host.defer(startCaretaker({ store, queues: host.queues, log: host.log, everyMilliseconds: recoverMs, server }));
        onReady(url);
      });
    if (process.env.REDIS_URL) return run();
    const refusal = `Another gistree serve is using ${store.location} with its embedded queue. Stop it, or give both a REDIS_URL.`;
    return archive.withLease('the embedded queue', run, new GistreeError('usage', refusal));
  });
}

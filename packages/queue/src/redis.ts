import { GistreeError, messageOf } from '@gistree/core';
import { Redis, type RedisOptions } from 'ioredis';
import type { Backend } from './backend.ts';

const PATIENT: RedisOptions = {
  retryStrategy: (tries) => Math.min(2000, 100 * tries),
  // After a failover the connection stays with the old primary, now a replica, while the address leads to the new one.
  reconnectOnError: ({ message }) => /\bREADONLY\b/.test(message),
  lazyConnect: true,
};

export async function openRedis(url: string, prefix: string): Promise<Backend> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new GistreeError('usage', 'REDIS_URL is not an address such as redis://127.0.0.1:6379');
  }
  const connection = new Redis(url, {
    ...PATIENT,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 1,
    commandTimeout: 30_000,
  });
  const workerConnection = new Redis(url, { ...PATIENT, maxRetriesPerRequest: null });
  let lastError: unknown;
  const clients = [connection, workerConnection].map((client) => {
    return client.on('error', (error) => {
      lastError = error;
    });
  });
  const close = async (): Promise<void> => {
    for (const client of clients) client.disconnect();
  };
  try {
    await Promise.all(clients.map((client) => client.connect()));
    await connection.ping();
  } catch (error) {
    await close();
    throw new GistreeError(
      'usage',
      `Cannot use Redis at ${new URL(url).host}: ${messageOf(lastError ?? error)}. Check REDIS_URL.`,
    );
  }
  return { connection, workerConnection, prefix, close };
}

/** What about a Redis server would trouble the queue, and how to mend it. */
export async function inspectRedis(url: string): Promise<{ version: string; concerns: string[] }> {
  const { connection, close } = await openRedis(url, '');
  const info = await (connection as Redis).info().finally(close);
  const fact = (name: string): string => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1] ?? '';
  const version = fact('redis_version');
  const concerns = [
    fact('role') === 'slave' && 'This Redis is a replica, which takes no jobs: point REDIS_URL at its primary.',
    Number.parseFloat(version) < 6.2 && `Redis ${version} is old: use 6.2 or later.`,
    fact('maxmemory_policy') !== 'noeviction' &&
      'Redis may evict jobs, which can stall a batch: set maxmemory-policy noeviction.',
    fact('aof_enabled') !== '1' && 'Redis has no AOF, so a restart repeats the steps in flight: set appendonly yes.',
  ];
  return { version, concerns: concerns.filter((concern) => concern !== false) };
}

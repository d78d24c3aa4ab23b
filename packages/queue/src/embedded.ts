import { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { PGlite } from '@electric-sql/pglite';
import { type BackendFactory, type ConnectionOptions, createPostgresBackend } from 'bullmq';
import type { Backend } from './backend.ts';

const TIDYING_MILLISECONDS = 30_000;
const BIGINT = 20;

interface Rows {
  rows: unknown[];
  rowCount: number;
}

/** As much of a `pg` pool as BullMQ uses, over PGlite's single session. */
class Pool extends EventEmitter {
  readonly options = { keepAlive: true };

  constructor(private readonly database: PGlite) {
    super();
    this.setMaxListeners(0);
    database.onNotification((channel, payload) => this.emit(`notify ${channel}`, { channel, payload }));
  }

  async query(text: string, values?: unknown[]): Promise<Rows> {
    // PGlite answers on microtasks alone, which would starve every timer and request.
    await setImmediate();
    const result = values?.length ? await this.database.query(text, values) : (await this.database.exec(text)).at(-1);
    return { rows: result?.rows ?? [], rowCount: result?.affectedRows || result?.rows.length || 0 };
  }

  async connect(): Promise<EventEmitter> {
    const client = new EventEmitter();
    const events = new Set<string>();
    const pass = (notification: unknown): boolean => client.emit('notification', notification);
    return Object.assign(client, {
      query: (text: string, values?: unknown[]): Promise<Rows> => {
        const channel = /^\s*LISTEN\s+"?(\w+)/m.exec(text)?.[1];
        if (channel && !events.has(`notify ${channel}`)) this.on(`notify ${channel}`, pass);
        if (channel) events.add(`notify ${channel}`);
        return this.query(text, values);
      },
      release: (): void => {
        for (const event of events) this.off(event, pass);
      },
    });
  }

  end(): Promise<void> {
    return this.database.close();
  }
}

/** BullMQ's Postgres backend, in this process's memory. It starts empty, and is refilled from the store. */
export async function openEmbedded(seedFile: string): Promise<Backend> {
  const database = await PGlite.create({
    loadDataDir: new Blob([await readFile(seedFile)]),
    // As text, which is how `pg` gives it.
    parsers: { [BIGINT]: (value) => value },
    startParams: [
      ...PGlite.defaultStartParams,
      '-c',
      'max_wal_size=32MB',
      '-c',
      'min_wal_size=32MB',
      '-c',
      'shared_buffers=16MB',
    ],
  });
  await database.exec('SET search_path TO bullmq, public');
  const pool = new Pool(database);
  // Nothing tidies up by itself here, and the events that BullMQ logs have no reader.
  const tidying = setInterval(async () => {
    for (const statement of ['TRUNCATE event', 'VACUUM', 'CHECKPOINT']) await pool.query(statement).catch(() => {});
  }, TIDYING_MILLISECONDS);
  const connection = pool as unknown as ConnectionOptions;
  return {
    connection,
    workerConnection: connection,
    factory: createPostgresBackend as unknown as BackendFactory,
    close: () => {
      clearInterval(tidying);
      return pool.end();
    },
  };
}

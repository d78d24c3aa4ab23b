import type { BackendFactory, ConnectionOptions } from 'bullmq';

/** Where BullMQ keeps its jobs. Everything above this is the same on Redis and embedded. */
export interface Backend {
  /** For adding and inspecting: fails at once while the backend is away. */
  connection: ConnectionOptions;
  /** For workers: waits for it to come back. */
  workerConnection: ConnectionOptions;
  factory?: BackendFactory;
  prefix?: string;
  close(): Promise<void>;
}

import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { Redis } from 'ioredis';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'gistree-test-services');
const CREDENTIALS = { accessKeyId: 'gistree-test', secretAccessKey: 'gistree-test-secret' };

interface Recipe {
  program: string;
  image: string;
  words(address: { host: string; port: number; data: string }): string[];
  env?: Record<string, string>;
  isUp(port: number): Promise<boolean>;
}

/** A real server on a loopback port, which keeps its data and its port when it is stopped and started again. */
export interface Server {
  port: number;
  stop(): Promise<void>;
  start(): Promise<void>;
  remove(): Promise<void>;
}

const succeeds = (program: string, ...words: string[]) => spawnSync(program, words, { stdio: 'ignore' }).status === 0;
const hasDocker = () => succeeds('docker', 'info');
const locate = (program: string) =>
  [...(process.env.PATH ?? '').split(delimiter), join(CACHE, 'bin')]
    .map((folder) => join(folder, program))
    .find(existsSync);

/** Makes sure that there is a way to start Redis and MinIO: Docker, or PATH, or else an install from conda-forge. */
export function provideServices(): void {
  const isThere = () => locate('redis-server') && locate('minio');
  if (hasDocker() || isThere()) return;
  console.error('Installing Redis and MinIO for the tests…');
  const words = ['create', '--yes', '--prefix', CACHE, '--channel', 'conda-forge', 'redis-server', 'minio-server'];
  const { error, stderr } = spawnSync('micromamba', words, { stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' });
  if (isThere()) return;
  throw new Error(
    'The tests need Redis and MinIO. Start Docker, or put redis-server and minio on PATH, or install micromamba.',
    { cause: error ?? stderr },
  );
}

export async function freePort(): Promise<number> {
  // Below the range that the system hands to outgoing connections, so that a port stays free while its server restarts.
  for (;;) {
    const server = createServer().listen(12_000 + Math.floor(Math.random() * 20_000), '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => null))) continue;
    const { port } = server.address() as AddressInfo;
    await new Promise((resolve) => server.close(resolve));
    return port;
  }
}

function asProcess(recipe: Recipe, port: number): Server {
  const data = mkdtempSync(join(tmpdir(), 'gistree-service-'));
  let stop = async () => {};
  return {
    port,
    async start() {
      const child = spawn(locate(recipe.program) ?? recipe.program, recipe.words({ host: '127.0.0.1', port, data }), {
        env: { ...process.env, ...recipe.env },
        stdio: 'ignore',
      });
      const ended = once(child, 'exit');
      stop = async () => {
        child.kill('SIGKILL');
        await ended;
      };
    },
    stop: () => stop(),
    async remove() {
      await stop();
      rmSync(data, { recursive: true, force: true });
    },
  };
}

async function asContainer(recipe: Recipe, port: number): Promise<Server> {
  const { GenericContainer } = await import('testcontainers');
  class LoopbackContainer extends GenericContainer {
    override async start() {
      this.hostConfig.PortBindings = { [`${port}/tcp`]: [{ HostIp: '127.0.0.1', HostPort: String(port) }] };
      return super.start();
    }
  }
  const container = await new LoopbackContainer(recipe.image)
    .withEnvironment(recipe.env ?? {})
    .withCommand(recipe.words({ host: '0.0.0.0', port, data: '/data' }))
    .withExposedPorts({ container: port, host: port })
    .start();
  return {
    port,
    start: async () => void succeeds('docker', 'start', container.getId()),
    stop: async () => void succeeds('docker', 'kill', container.getId()),
    remove: async () => void (await container.stop()),
  };
}

async function launch(recipe: Recipe): Promise<Server> {
  const port = await freePort();
  const server = hasDocker() ? await asContainer(recipe, port) : asProcess(recipe, port);
  async function start() {
    await server.start();
    for (let tries = 0; !(await recipe.isUp(port).catch(() => false)); tries++) {
      if (tries === 1200) throw new Error(`${recipe.program} did not come up on port ${port}`);
      await setTimeout(50);
    }
  }
  await start();
  return { ...server, start };
}

async function redisCommand(port: number, command: string, ...words: string[]): Promise<unknown> {
  const client = new Redis(port, '127.0.0.1', { retryStrategy: () => null }).on('error', () => {});
  try {
    return await client.call(command, ...words);
  } finally {
    client.disconnect();
  }
}

export const redisAt = (port: number) => ({
  url: `redis://127.0.0.1:${port}`,
  call: (command: string, ...words: string[]) => redisCommand(port, command, ...words),
});

export const minioAt = (port: number) => ({
  port,
  /** An empty prefix of its own. */
  newLocation: () => `s3://test/${randomUUID()}`,
  env: {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${port}`,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  },
});

export async function startRedis() {
  const server = await launch({
    program: 'redis-server',
    image: process.env.TEST_REDIS_IMAGE ?? 'redis:8-alpine',
    words: ({ host, port, data }) => ['--bind', host, '--port', `${port}`, '--dir', data, '--appendonly', 'yes'],
    isUp: async (port) => (await redisCommand(port, 'ping')) === 'PONG',
  });
  return { ...server, ...redisAt(server.port) };
}

export async function startMinio() {
  const server = await launch({
    program: 'minio',
    image: process.env.TEST_MINIO_IMAGE ?? 'pgsty/silo:RELEASE.2026-11-12T00-00-00Z',
    words: ({ host, port, data }) => [
      'server',
      join(data, 'objects'),
      '--address',
      `${host}:${port}`,
      '--certs-dir',
      join(data, 'certs'),
    ],
    env: {
      ...{ MINIO_ROOT_USER: CREDENTIALS.accessKeyId, MINIO_ROOT_PASSWORD: CREDENTIALS.secretAccessKey },
      ...{ MINIO_UPDATE: 'off', MINIO_BROWSER: 'off', MINIO_CALLHOME_ENABLE: 'off' },
    },
    isUp: async (port) => (await fetch(`http://127.0.0.1:${port}/minio/health/cluster`)).ok,
  });
  const endpoint = `http://127.0.0.1:${server.port}`;
  const client = new S3Client({
    endpoint,
    region: 'us-east-1',
    forcePathStyle: true,
    credentials: CREDENTIALS,
    maxAttempts: 8,
  });
  await client.send(new CreateBucketCommand({ Bucket: 'test' }));
  client.destroy();
  return { ...server, ...minioAt(server.port) };
}

export type RedisServer = Awaited<ReturnType<typeof startRedis>>;
export type MinioServer = Awaited<ReturnType<typeof startMinio>>;

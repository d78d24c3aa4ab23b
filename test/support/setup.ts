import type { TestProject } from 'vitest/node';
import { provideServices, startMinio, startRedis } from './services.ts';

/** The system tests share one Redis and one MinIO. A test that stops a server, or changes its settings, starts its own. */
export async function setup(project: TestProject) {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  provideServices();
  if (project.name !== 'system') return;
  const [redis, minio] = await Promise.all([startRedis(), startMinio()]);
  project.provide('ports', { redis: redis.port, minio: minio.port });
  return async () => void (await Promise.all([redis.remove(), minio.remove()]));
}

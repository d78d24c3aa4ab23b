import { relative } from 'node:path';
import type { TestProject } from 'vitest/node';

/**
 * Tests share one Redis and one MinIO, which unit tests alone do not start. A test that stops a server, or changes its
 * settings, starts its own.
 */
export async function setup(project: TestProject) {
  const files = project.vitest.state.getPaths().map((path) => relative(project.config.root, path));
  if (!files.some((file) => /^test.(system|drills)\b/.test(file))) return;
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const { provideServices, startMinio, startRedis } = await import('./services.ts');
  provideServices();
  const [redis, minio] = await Promise.all([startRedis(), startMinio()]);
  project.provide('ports', { redis: redis.port, minio: minio.port });
  return async () => void (await Promise.all([redis.remove(), minio.remove()]));
}

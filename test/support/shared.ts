import { inject } from 'vitest';
import { minioAt, redisAt } from './services.ts';

declare module 'vitest' {
  interface ProvidedContext {
    ports: { redis: number; minio: number };
  }
}

/** The servers that all system tests share. Each archive has its own queues and its own prefix, so tests do not meet. */
export const redis = redisAt(inject('ports').redis);
export const minio = minioAt(inject('ports').minio);

import { expect, onTestFinished, test } from 'vitest';
import { soakRound } from '../../bench/soak/round.ts';
import { useEnvironment } from '../support/library.ts';
import { startMinio, startRedis } from '../support/services.ts';

test('a short soak leaves every meeting there once, and nothing else', async () => {
  const [minio, redis] = await Promise.all([startMinio(), startRedis()]);
  onTestFinished(async () => void (await Promise.all([minio.remove(), redis.remove()])));
  useEnvironment(minio.env);
  const { problems, jobs } = await soakRound(
    { minio, redis },
    { seed: 1, meetings: 12, faults: 10, milliseconds: 400 },
  );
  expect([problems, jobs > 1]).toEqual([[], true]);
});

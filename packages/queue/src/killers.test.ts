import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { givingUpKillers } from './killers.ts';

const forEver = () => new Promise(() => {});

test.each([
  ['six workers that never came back', 'abcdef', forEver, 'given up'],
  ['five that never came back', 'abcde', forEver, 'done'],
  ['six that ended it without its lock', 'abcdef', async () => {}, 'done'],
  ['six in which it failed', 'abcdef', () => Promise.reject(new Error('away')), 'done'],
  ['two slow ones, again and again', 'abababab', forEver, 'done'],
])('a job that stalled on %s', async (_, workers, work, expected) => {
  const logs: string[] = [];
  const queue = { getJobLogs: async () => ({ logs }) };
  const job = { id: 'job', stalledCounter: 0, log: async (line) => logs.push(line) };
  for (const worker of workers) {
    givingUpKillers(queue, worker, work)(job).catch(() => {});
    await setImmediate();
    job.stalledCounter++;
  }
  expect(await givingUpKillers(queue, 'last', async () => 'done')(job).catch(() => 'given up')).toBe(expected);
});

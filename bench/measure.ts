import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { at } from '@gistree/core';
import { type Result, type Surroundings, spawnGistree } from '../test/support/cli.ts';

const REPORT_AT_EXIT = `
import { isMainThread } from 'node:worker_threads';
if (isMainThread) process.on('exit', () => console.error('resources', JSON.stringify(process.resourceUsage())));`;

/** Makes a process say at its exit what it used, and gives it the settings that users get instead of the tests' quick ones. */
export const MEASURED = {
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT_AT_EXIT)}`,
  ...Object.fromEntries(
    ['THREADS', 'LEASE_MS', 'LOCK_MS', 'BACKOFF_MS', 'POLL_MS', 'RECOVER_MS'].map((name) => [`GISTREE_${name}`, '']),
  ),
};

export interface Resources {
  megabytes: number;
  cpuSeconds: number;
}

export function resourcesOf({ stderr }: Result): Resources {
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(/^resources (.*)$/m.exec(stderr)?.[1] ?? '{}');
  return { megabytes: Math.round(maxRSS / 1024), cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
}

export async function timed<T>(work: () => T | Promise<T>): Promise<{ seconds: number; value: T }> {
  const start = performance.now();
  const value = await work();
  return { seconds: (performance.now() - start) / 1000, value };
}

/** One whole command, from a cold start. */
export async function measureCommand(
  words: string[],
  env: Surroundings['env'] = {},
): Promise<Resources & { seconds: number }> {
  const { seconds, value } = await timed(() => spawnGistree(words, { env: { ...MEASURED, ...env } }).ended);
  if (value.status !== 0) throw new Error(`gistree ${words.join(' ')} failed:\n${value.stdout}${value.stderr}`);
  return { seconds, ...resourcesOf(value) };
}

export const percentile = (values: number[], share: number): number =>
  at(
    values.toSorted((a, b) => a - b),
    Math.min(values.length - 1, Math.floor(values.length * share)),
  );

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'gistree-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function report(measure: string, figure: string, target = ''): void {
  console.log(`  ${measure.padEnd(58)} ${figure}${target && `   (target: ${target})`}`);
}

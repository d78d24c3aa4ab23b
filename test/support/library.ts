import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ArchiveOptions, openArchive, type RunOptions } from '@gistree/pipeline';
import { expect, onTestFinished, vi } from 'vitest';
import { ROOT, scratch } from './cli.ts';

export const CASES = join(ROOT, 'test/cases');

/** Sets variables in this process, until the next test begins. */
export function useEnvironment(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** An archive in this process, on this thread, for one test. */
export async function open(store = scratch(), options: ArchiveOptions = {}) {
  const archive = await openArchive(store, { cacheFolder: scratch(), ...options });
  onTestFinished(() => archive.close());
  return archive;
}

/** A folder of sources and an empty archive for them. */
export async function setUp(files: Record<string, string | Uint8Array>, options?: ArchiveOptions) {
  const [sources, out] = [scratch(files), scratch()];
  const archive = await open(out, options);
  const run = (more?: RunOptions) => archive.run(sources, more);
  return {
    ...{ sources, out, archive, run },
    statuses: async (more?: RunOptions) =>
      (await run(more)).items.map(({ status, sessionId }) => `${status} ${sessionId}`),
    read: (path: string) => readFileSync(join(out, path), 'utf8'),
    speechOf: async (id: string) => (await archive.meeting(id)).utterances.map(({ text }) => text).join('\n'),
    expectSound: async () => expect((await archive.verify()).faults).toEqual([]),
  };
}

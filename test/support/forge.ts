// A few meetings of an invented firm, for the tests of search, ask, list and MCP.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Archive, openArchive } from '@gistree/pipeline';
import { afterAll, beforeAll } from 'vitest';
import { inventMeeting } from '../../bench/meetings.ts';
import { writeFiles } from './cli.ts';

export const [MARCH, APRIL] = ['2024-03-04-00-00-protocol-sync', '2024-04-08-00-00-protocol-sync'];
export const [KITCHEN, LONG] = ['2024-05-06-00-00-kitchen', '2024-06-01-00-00-long'];

export const FORGE = {
  'sync/2024-03-04 protocol sync.txt': [
    'José Núñez: The repricing in EIP-7904 makes hashing cheaper for the validators.',
    'Ingrid Holm: Our client is written in C++ and the bindings are fine.',
    'José Núñez: We decided to raise the gas limit to sixty million.',
    'Ingrid Holm: José, can you send the benchmark report to the validators by Friday?',
    'José Núñez: Yes, I will.',
  ].join('\n'),
  'sync/2024-04-08 protocol sync.txt': [
    'Ingrid Holm: Nobody objects to EIP7904 any more.',
    'Bo Marsh: Plan C is to wait, and EIP 7904 can follow the fork.',
    'Ingrid Holm: The validators like 7904, and the validators want the gas limit kept.',
  ].join('\n'),
  'other/2024-05-06 kitchen.txt': [
    'Bo Marsh: The dishwasher leaks because its hose has split.',
    'Ines Ray: Maybe we could rent a dishwasher from the caterers.',
    'Bo Marsh: The validators never wash up anyway.',
  ].join('\n'),
  'other/2024-06-01 long.txt': inventMeeting(1, 3000),
};

/** The firm's archive, made once for a file of tests that only read it. */
export function useForge() {
  const home = mkdtempSync(join(tmpdir(), 'gistree-'));
  const forge = { out: join(home, 'archive'), cache: join(home, 'cache'), archive: undefined as unknown as Archive };
  beforeAll(async () => {
    writeFiles(home, FORGE);
    forge.archive = await openArchive(forge.out, { cacheFolder: forge.cache });
    await forge.archive.run(join(home, 'sync'), { series: 'Protocol Guild' });
    await forge.archive.run(join(home, 'other'));
  });
  afterAll(async () => {
    await forge.archive.close();
    rmSync(home, { recursive: true });
  });
  return forge;
}

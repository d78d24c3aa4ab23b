import { GistreeError, parseValue, plural } from '@gistree/core';
import type { Command } from 'commander';
import { z } from 'zod';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag } from '../flags.ts';
import { print, printJson } from '../output.ts';

async function remove(named: string[], flags: Flags): Promise<void> {
  if (named.length > 0 === (flags.before !== undefined))
    throw new GistreeError('usage', 'Give either session ids or --before DATE');
  const before = parseValue(z.iso.date('write it as YYYY-MM-DD').optional(), flags.before, '--before', 'usage');
  const { removed, dryRun } = await withArchive(configure(flags), async (archive) => {
    const sessionIds = await Promise.all(named.map((part) => archive.resolve(part, { isFinal: true })));
    return archive.remove(before ? { before } : sessionIds, { dryRun: Boolean(flags.dryRun) });
  });
  if (flags.json) return printJson({ removed, dryRun });
  print([...removed, `${dryRun ? 'Would remove' : 'Removed'} ${plural(removed.length, 'meeting')}.`].join('\n'));
}

export function addRemove(program: Command): void {
  program
    .command('remove')
    .summary('delete meetings for good')
    .description(
      'Deletes all that the archive has of a meeting. Its source is left alone, and later runs pass it by unless given --restore.',
    )
    .argument('[session-id...]', 'or a unique part of each')
    .option('--before <date>', 'every meeting before this day, as YYYY-MM-DD')
    .option('--dry-run', 'only list what would be removed')
    .addOption(outFlag())
    .addOption(jsonFlag())
    .action(remove);
}

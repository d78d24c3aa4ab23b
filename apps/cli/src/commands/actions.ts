import { formatCount, oneLine, SURE } from '@gistree/core';
import type { FoundItem } from '@gistree/search/schema';
import type { Command } from 'commander';
import { itemsFor, withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag, withItemFlags } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';
import { whoAndWhen } from '../report.ts';

function describeItem(item: FoundItem): string {
  const { date, title, owner, text, due, quote, file, confidence } = item;
  const remarks = [...(due ? [`due ${due}`] : []), ...(confidence < SURE ? ['unsure'] : [])].join('; ');
  const said = [
    ...whoAndWhen(item),
    ...(item.channel === 'talk' ? [] : [`in the ${item.channel}`]),
    `${title}, ${date}`,
  ].join(', ');
  return `${owner ? `${owner}: ` : ''}${text}${remarks && ` (${remarks})`}\n  “${oneLine(quote)}” — ${said}\n  ${file}\n`;
}

async function actions(flags: Flags): Promise<void> {
  const { items, hasMore } = await withArchive(configure(flags), (archive) =>
    itemsFor(archive, flags, Number(flags.limit)),
  );
  if (flags.json) return printJson({ items, hasMore });
  print(
    items.map(describeItem).join('\n') || `Nothing matches${flags.unsure ? '' : '; --unsure adds the doubtful items'}.`,
  );
  if (hasMore) printNote(`Older items follow these ${formatCount(items.length)}: raise --limit.`);
}

export function addActions(program: Command): void {
  const command = program
    .command('actions')
    .summary('list action items across meetings')
    .description('Lists action items across meetings, the newest first, each with its quote.')
    .option('--meeting <session-id>', 'only this meeting; a unique part of its id will do')
    .option('--limit <number>', 'how many to show', '100')
    .action(actions);
  withItemFlags(command, 'action').addOption(outFlag()).addOption(jsonFlag());
}

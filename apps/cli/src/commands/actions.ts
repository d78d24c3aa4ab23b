import { formatCount, oneLine } from '@gistree/core';
import type { FollowUp, TrackedItem } from '@gistree/search/schema';
import { latestOn, type MarkedItem, remarksOn, SEEMS } from '@gistree/search/tracking';
import type { Command } from 'commander';
import { itemsFor, withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag, withItemFlags } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';
import { whoAndWhen } from '../report.ts';

function describeQuote(said: MarkedItem | FollowUp): string {
  const channel = 'channel' in said && said.channel !== 'talk' ? [`in the ${said.channel}`] : [];
  return `“${oneLine(said.quote)}” — ${[...whoAndWhen(said), ...channel, said.title, said.date].join(', ')}`;
}

export function describeItem(item: MarkedItem | TrackedItem): string {
  const { owner, text, key, file } = item;
  const remarks = remarksOn(item).join('; ');
  const sequel = 'followUps' in item && latestOn(item);
  const lines = [
    `${owner ? `${owner}: ` : ''}${text}${remarks && ` (${remarks})`}`,
    describeQuote(item),
    ...(sequel ? [`${SEEMS[sequel.relation]}: ${describeQuote(sequel)}`] : []),
    file,
    `key ${key}`,
  ];
  return `${lines.join('\n  ')}\n`;
}

async function actions(flags: Flags): Promise<void> {
  const list = await withArchive(configure(flags), (archive) => itemsFor(archive, flags, Number(flags.limit)));
  if (flags.json) return printJson(list);
  const { items, hasMore } = list;
  print(
    items.map(describeItem).join('\n') || `Nothing matches${flags.unsure ? '' : '; --unsure adds the doubtful items'}.`,
  );
  if (hasMore) printNote(`More items follow these ${formatCount(items.length)}: raise --limit.`);
}

export function addActions(program: Command): void {
  const command = program
    .command('actions')
    .summary('list action items across meetings')
    .description(
      'Lists action items across meetings, the newest first, each with its quote, its key and what later meetings say of it.',
    )
    .option('--meeting <session-id>', 'only this meeting; a unique part of its id will do')
    .option('--limit <number>', 'how many to show', '100')
    .action(actions);
  withItemFlags(command, 'action').addOption(outFlag()).addOption(jsonFlag());
}

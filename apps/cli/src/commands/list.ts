import { formatCount, formatDuration, plural } from '@gistree/core';
import type { Listing } from '@gistree/pipeline';
import type { Command } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag, withScopeFlags } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';

function describeMeeting({ sessionId, title, series, status, duration, speakers }: Listing): string {
  const facts = [
    status === 'partial' && 'PARTIAL',
    series && `series ${series}`,
    duration !== null && formatDuration(duration),
    speakers && plural(speakers, 'speaker'),
  ].filter(Boolean);
  return `${sessionId}  ${title}${facts.length ? ` (${facts.join(', ')})` : ''}`;
}

async function list(words: string[], flags: Flags): Promise<void> {
  const filter = { ...flags, q: words.join(' '), limit: flags.limit === undefined ? undefined : Number(flags.limit) };
  const page = await withArchive(configure(flags), (archive) => archive.list(filter));
  if (flags.json) return printJson(page);
  print(page.items.map(describeMeeting).join('\n') || 'No meeting matches.');
  if (page.next) printNote(`These are the newest of ${formatCount(page.total)}: raise --limit.`);
}

export function addList(program: Command): void {
  const command = program
    .command('list')
    .summary('list meetings')
    .description('Lists meetings with their session ids, the newest first.')
    .argument('[words...]', 'only meetings with these in their title, headline or id')
    .option('--speaker <name>', 'only meetings in which this person spoke')
    .option('--limit <number>', 'how many to show (default: all)')
    .action(list);
  withScopeFlags(command).addOption(outFlag()).addOption(jsonFlag());
}

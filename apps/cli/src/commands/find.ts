import { formatClock, formatCount, oneLine, parseValue, SURE } from '@gistree/core';
import { type FoundItem, type Hit, hitKindSchema, searchQuerySchema } from '@gistree/search/schema';
import { type Command, Option } from 'commander';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag } from '../flags.ts';
import { itemsFor, openIndex, withItemFlags, withPeriodFlags } from '../index-access.ts';
import { print, printJson, printNote } from '../output.ts';

const whoAndWhen = ({ speaker, time }: Hit | FoundItem): string[] => [
  ...(speaker ? [speaker] : []),
  ...(time === null ? [] : [formatClock(time)]),
];

function describeHit(hit: Hit): string {
  const { kind, date, title, snippet, sessionId, utterance, file } = hit;
  const way =
    kind === 'speech' ? `gistree show ${sessionId} --utterances ${Math.max(0, utterance - 2)}-${utterance + 4}` : file;
  return `${[date, title, kind, ...whoAndWhen(hit)].join(' · ')}\n  ${oneLine(snippet)}\n  ${way}\n`;
}

function describeItem(item: FoundItem): string {
  const { date, title, owner, text, due, quote, file, confidence } = item;
  const remarks = [...(due ? [`due ${due}`] : []), ...(confidence < SURE ? ['unsure'] : [])].join('; ');
  const said = [...whoAndWhen(item), `${title}, ${date}`].join(', ');
  return `${owner ? `${owner}: ` : ''}${text}${remarks && ` (${remarks})`}\n  “${oneLine(quote)}” — ${said}\n  ${file}\n`;
}

async function search(words: string[], flags: Flags): Promise<void> {
  // The shell has taken the quotes off a phrase that is one of several arguments.
  const q = words.map((word) => (words.length > 1 && /^[^"]*\s[^"]*$/.test(word) ? `"${word}"` : word)).join(' ');
  const query = parseValue(
    searchQuerySchema,
    { ...flags, q, limit: Number(flags.limit), offset: 0 },
    'The search',
    'usage',
  );
  const { index } = await openIndex(configure(flags), flags);
  const { items, hasMore, isCapped } = await index.search(query);
  if (flags.json) return printJson({ items, hasMore, isCapped });
  print(items.map(describeHit).join('\n') || 'Nothing matches.');
  if (isCapped)
    printNote('So much matches that only the newest was ranked. More words, or --to DATE, reach further back.');
  else if (hasMore) printNote('There is more: raise --limit.');
}

async function actions(flags: Flags): Promise<void> {
  const { items, hasMore } = await itemsFor(configure(flags), flags, Number(flags.limit));
  if (flags.json) return printJson({ items, hasMore });
  print(
    items.map(describeItem).join('\n') || `Nothing matches${flags.unsure ? '' : '; --unsure adds the doubtful items'}.`,
  );
  if (hasMore) printNote(`Older items follow these ${formatCount(items.length)}: raise --limit.`);
}

export function addFindCommands(program: Command): void {
  const searching = program
    .command('search')
    .summary('search speech, summaries and items')
    .description(
      'Searches an archive, the best match first. Words must all occur; also "a phrase", prefix*, OR, and -word inside quotes.',
    )
    .argument('<query...>')
    .option('--speaker <name>', 'only what this person said')
    .addOption(new Option('--kind <kind>', 'only this kind of text').choices(hitKindSchema.options))
    .option('--limit <number>', 'how many to show', '10')
    .option('--rebuild', 'make the index again first')
    .action(search);
  const listing = program
    .command('actions')
    .summary('list action items across meetings')
    .description('Lists action items across meetings, the newest first, each with its quote.')
    .option('--limit <number>', 'how many to show', '100')
    .action(actions);
  for (const command of [withPeriodFlags(searching), withItemFlags(listing, 'action')])
    command.addOption(outFlag()).addOption(jsonFlag());
}

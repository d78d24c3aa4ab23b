import { oneLine } from '@gistree/core';
import { type Hit, hitKindSchema } from '@gistree/search/schema';
import { type Command, Option } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag, withPeriodFlags } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';
import { whoAndWhen } from '../report.ts';

function describeHit(hit: Hit): string {
  const { kind, date, title, snippet, sessionId, utterance, file } = hit;
  const way =
    kind === 'speech' ? `gistree show ${sessionId} --utterances ${Math.max(0, utterance - 2)}-${utterance + 4}` : file;
  return `${[date, title, kind, ...whoAndWhen(hit)].join(' · ')}\n  ${oneLine(snippet)}\n  ${way}\n`;
}

async function search(words: string[], flags: Flags): Promise<void> {
  // The shell has taken the quotes off a phrase that is one of several arguments.
  const q = words.map((word) => (words.length > 1 && /^[^"]*\s[^"]*$/.test(word) ? `"${word}"` : word)).join(' ');
  const { items, hasMore, isCapped } = await withArchive(configure(flags), async (archive) => {
    if (flags.rebuild) await archive.describe().then(() => archive.reader.levelIndex(0, 'rebuild'));
    return archive.search(q, { ...flags, limit: Number(flags.limit) });
  });
  if (flags.json) return printJson({ items, hasMore, isCapped });
  print(items.map(describeHit).join('\n') || 'Nothing matches.');
  if (isCapped)
    printNote('So much matches that only the newest was ranked. More words, or --to DATE, reach further back.');
  else if (hasMore) printNote('There is more: raise --limit.');
}

export function addSearch(program: Command): void {
  const command = program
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
  withPeriodFlags(command).addOption(outFlag()).addOption(jsonFlag());
}

// The commands that print one Markdown page.
import { formatCount } from '@gistree/core';
import type { Archive, Page } from '@gistree/pipeline';
import { type Command, Option } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag, withScopeFlags } from '../flags.ts';
import { print, printJson } from '../output.ts';

async function show(flags: Flags, write: (archive: Archive) => Promise<Page>): Promise<void> {
  const page = await withArchive(configure(flags), write);
  if (flags.json) printJson(page);
  else print(page.markdown.trimEnd());
}

const withPageFlags = (command: Command, tokens: number): Command =>
  command
    .option('--max-tokens <number>', `the page's budget (default: ${formatCount(tokens)})`, Number)
    .addOption(
      new Option('--links <kind>', "to the archive's files, or as ids for `gistree show` (default: files)").choices([
        'files',
        'ids',
      ]),
    )
    .addOption(outFlag())
    .addOption(jsonFlag());

export function addPages(program: Command): void {
  const history = program
    .command('history')
    .summary("tell a subject's story")
    .description('Gives each meeting that dealt with a subject, the oldest first, with what was said and decided.')
    .argument('<subject...>', 'words that must all occur, as for `gistree search`')
    .option('--limit <number>', 'how many meetings; those that say least are left out (default: 30)', Number)
    .action((words: string[], flags: Flags) => show(flags, (archive) => archive.history(words.join(' '), flags)));
  withPageFlags(withScopeFlags(history), 6000);

  const brief = program
    .command('brief')
    .summary("what to know before a series' next meeting")
    .description("Gives last time's summary, open and overdue items by person, open questions and recent decisions.")
    .argument('<series>', 'a unique part of its name will do')
    .option('--as-of <date>', 'the day on which it is read; later meetings are left out (default: today)')
    .action((series: string, flags: Flags) => show(flags, (archive) => archive.brief(series, flags)));
  withPageFlags(brief, 3000);

  const digest = program
    .command('digest')
    .summary('what happened in a period')
    .description("Gives a period's meetings, decisions and action items, by series. Default: the last seven days.")
    .action((flags: Flags) => show(flags, (archive) => archive.digest(flags)));
  withPageFlags(withScopeFlags(digest), 3000);
}

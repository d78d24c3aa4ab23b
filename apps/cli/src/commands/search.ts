import { oneLine, plural } from '@gistree/core';
import type { Hit } from '@gistree/search/schema';
import { type Command, Option } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag, withSearchFlags } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';
import { whoAndWhen } from '../report.ts';

function describeHit(hit: Hit): string {
  const { kind, date, title, snippet, sessionId, first, last, file, channel, owner, unsure, matches } = hit;
  const way = kind === 'speech' ? `gistree show ${sessionId} --utterances ${Math.max(0, first - 2)}-${last + 4}` : file;
  const what = `${kind === 'speech' && channel !== 'talk' ? channel : kind}${unsure ? ' (unsure)' : ''}`;
  const facts = [date, title, what, ...whoAndWhen({ ...hit, speaker: owner ?? hit.speaker })];
  if (matches) facts.push(plural(matches, 'match', 'matches'));
  return `${facts.join(' · ')}\n  ${oneLine(snippet)}\n  ${way}\n`;
}

async function search(words: string[], flags: Flags): Promise<void> {
  // The shell has taken the quotes off a phrase that is one of several arguments.
  const q = words.map((word) => (words.length > 1 && /^[^"]*\s[^"]*$/.test(word) ? `"${word}"` : word)).join(' ');
  const found = await withArchive(configure(flags), async (archive) => {
    if (flags.rebuild) await archive.describe().then(() => archive.reader.levelIndex(0, 'rebuild'));
    return archive.search(q, { ...flags, limit: Number(flags.limit) });
  });
  if (flags.json) return printJson(found);
  const { items, hasMore, isCapped, fallback, suggestion } = found;
  if (fallback === 'spelling') print(`Nothing matches as typed. These match: ${suggestion}\n`);
  if (fallback === 'partial')
    print(`Nothing matches in full. These match in part${suggestion ? `: ${suggestion}` : '.'}\n`);
  print(items.map(describeHit).join('\n') || `Nothing matches${suggestion ? `, nor does: ${suggestion}` : '.'}`);
  if (isCapped && (flags.order ?? 'best') === 'best')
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
    .addOption(new Option('--order <order>', 'which come first (default: best)').choices(['best', 'newest', 'oldest']))
    .addOption(new Option('--group <by>', "only each meeting's best hit").choices(['meeting']))
    .option('--exact', 'never fall back to another spelling or to partial matches')
    .option('--limit <number>', 'how many to show', '10')
    .option('--rebuild', 'make the index again first')
    .action(search);
  withSearchFlags(command).addOption(outFlag()).addOption(jsonFlag());
}

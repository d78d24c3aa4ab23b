import { formatCount, plural } from '@gistree/core';
import type { Archive, People, Person } from '@gistree/pipeline';
import type { Command } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { byFlag, jsonFlag, outFlag, withScopeFlags } from '../flags.ts';
import { print, printJson } from '../output.ts';

const MOST_SUGGESTIONS = 15;

const RULINGS = [
  ['merge', 'mergePeople', 'Says that these labels are one person, whose name is the first.'],
  ['split', 'splitPeople', 'Takes one label from its person, or says that several are different people.'],
] as const;

const inQuotes = (names: string[]): string[] => names.map((name) => `"${name}"`);

function describePerson({ name, labels, meetings, openItems }: Person): string {
  const others = labels.filter((label) => label !== name);
  const facts = [plural(meetings, 'meeting'), ...(openItems ? [plural(openItems, 'open item')] : [])];
  return `${name}: ${facts.join(', ')}${others.length ? `; also ${inQuotes(others).join(', ')}` : ''}`;
}

async function show(flags: Flags, find: (archive: Archive) => Promise<People>): Promise<void> {
  const people = await withArchive(configure(flags), find);
  if (flags.json) return printJson(people);
  const { items, suggestions } = people;
  print(items.map(describePerson).join('\n') || 'Nobody matches.');
  if (!suggestions.length) return;
  print('\nPerhaps one person; `gistree people merge` or `split` with both names settles it:');
  for (const { names, reason } of suggestions.slice(0, MOST_SUGGESTIONS))
    print(`  ${inQuotes(names).join(' ')} (${reason})`);
  const rest = suggestions.length - MOST_SUGGESTIONS;
  if (rest > 0) print(`  … and ${formatCount(rest)} more; --json lists all`);
}

export function addPeople(program: Command): void {
  const people = program
    .command('people')
    .summary('list people, and say who is who')
    .description('Lists each person once, with their labels, meetings and open action items.')
    .argument('[name]', 'the start of any word of a label')
    .configureHelp({ showGlobalOptions: true })
    .action((q: string | undefined, flags: Flags) => show(flags, (archive) => archive.people({ ...flags, q })));
  withScopeFlags(people).addOption(outFlag()).addOption(jsonFlag());
  for (const [name, method, description] of RULINGS) {
    people
      .command(name)
      .description(description)
      .argument('<labels...>')
      .addOption(byFlag())
      .action((labels: string[], _, command: Command) => {
        const flags = command.optsWithGlobals();
        return show(flags, (archive) => archive[method](labels, flags));
      });
  }
}

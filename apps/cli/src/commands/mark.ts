import type { Mark } from '@gistree/pipeline';
import { statusSchema } from '@gistree/search/schema';
import { Argument, type Command } from 'commander';
import { withArchive } from '../archive.ts';
import { configure } from '../configuration.ts';
import { byFlag, jsonFlag, outFlag } from '../flags.ts';
import { print, printJson } from '../output.ts';
import { describeItem } from './actions.ts';

type MarkFlags = Partial<Record<'owner' | 'due' | 'note' | 'by' | 'json', string>>;

const orNone = (value: string | undefined): string | null | undefined => (value === '' ? null : value);

async function mark(key: string, status: Mark['status'], flags: MarkFlags): Promise<void> {
  const { owner, due, note, by } = flags;
  const item = await withArchive(configure(flags), (archive) =>
    archive.mark(key, { status, owner: orNone(owner), due: orNone(due), note: orNone(note), by }),
  );
  if (flags.json) printJson(item);
  else print(describeItem(item).trimEnd());
}

export function addMark(program: Command): void {
  program
    .command('mark')
    .summary('say that an item is done, or correct it')
    .description("Sets an item's status, or corrects it. The mark lasts through reruns and edits of the source.")
    .argument('<key>', 'as `gistree actions` gives it')
    .addArgument(new Argument('[status]', 'a dismissed item leaves lists and briefs').choices(statusSchema.options))
    .option('--owner <name>', 'who really owns it; "" for nobody')
    .option('--due <date>', 'the day on which it is due, as YYYY-MM-DD; "" for none')
    .option('--note <text>', 'a remark to show with it; "" for none')
    .addOption(byFlag())
    .addOption(outFlag())
    .addOption(jsonFlag())
    .action(mark);
}

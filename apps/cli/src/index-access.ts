import { parseValue } from '@gistree/core';
import type { Archive } from '@gistree/pipeline';
import type { SearchIndex } from '@gistree/search';
import { type FoundItem, type ItemQuery, itemQuerySchema } from '@gistree/search/schema';
import { type Command, Option } from 'commander';
import { type Configuration, type Flags, settingsOf } from './configuration.ts';
import { startProgress } from './output.ts';

/** An archive with its search index, which is first brought up to date. */
export async function openIndex(configuration: Configuration, flags: Flags): Promise<Archive & { index: SearchIndex }> {
  const [{ openArchive }, { finderOf }] = await Promise.all([
    import('@gistree/pipeline'),
    import('@gistree/pipeline/browse'),
  ]);
  const archive = await openArchive(configuration.store);
  const finder = await finderOf({ store: archive.store, settings: settingsOf(configuration) });
  if (flags.rebuild) finder.index.clear();
  const progress = startProgress('meetings indexed');
  for (let state = await finder.catchUp(300); state; state = await finder.catchUp(300))
    progress.update(state.done, state.total);
  progress.end();
  return { ...archive, index: finder.index };
}

export async function itemsFor(
  configuration: Configuration,
  flags: Flags,
  limit: number,
): Promise<Archive & { items: FoundItem[]; hasMore: boolean }> {
  // People write both "decision" and "decisions".
  const kind = String(flags.kind).replace(/s$/, '');
  const query = parseValue(itemQuerySchema, { ...flags, kind, limit, offset: 0 }, 'The filter', 'usage');
  const archive = await openIndex(configuration, flags);
  return { ...archive, ...(await archive.index.items(query)) };
}

export const withPeriodFlags = (command: Command): Command =>
  command
    .option('--from <date>', 'meetings on or after this day, as YYYY-MM-DD')
    .option('--to <date>', 'meetings on or before this day');

export const withItemFlags = (command: Command, kind: ItemQuery['kind']): Command =>
  withPeriodFlags(command)
    .addOption(new Option('--kind <kind>', 'action, decision, question (the open ones), idea or all').default(kind))
    .option('--owner <name>', 'who owns, decided or asked it')
    .option('--due-by <date>', 'due on or before this day')
    .option('--due-from <date>', 'due on or after this day')
    .option('--unsure', 'include the items that the engine is unsure of');

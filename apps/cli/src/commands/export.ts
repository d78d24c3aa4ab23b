import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GistreeError, groupBy, messageOf, plural } from '@gistree/core';
import type { Archive } from '@gistree/pipeline';
import { foundItemSchema, type TrackedItem } from '@gistree/search/schema';
import { type Command, Option } from 'commander';
import { itemsFor, withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { jsonFlag, outFlag, withItemFlags } from '../flags.ts';
import { print, printJson } from '../output.ts';

const ALL = 2 ** 31;
const COLUMNS: (keyof TrackedItem)[] = [...foundItemSchema.keyof().options, 'key', 'status', 'suggested', 'note'];

async function textOf(archive: Archive, flags: Flags): Promise<string> {
  const { format, sessionId } = flags;
  if (format === 'html') {
    if (!sessionId) throw new GistreeError('usage', 'Name the meeting, as in: gistree export SESSION_ID --format html');
    return archive.reader.exportPage(String(sessionId));
  }
  const { items } = await itemsFor(archive, flags, ALL);
  if (format === 'jsonl') return items.map((item) => `${JSON.stringify(item)}\n`).join('');
  return (await import('@gistree/packet/exports')).csvOf(COLUMNS, items);
}

/** Numbers go on from the tasks that the folder has, so that none of them is overwritten. */
async function writeTasks(archive: Archive, flags: Flags, folder: string, parent?: string): Promise<string[]> {
  const { items } = await itemsFor(archive, { status: 'open', ...flags, kind: 'action' }, ALL);
  const taken = (existsSync(folder) ? readdirSync(folder) : []).map((name) =>
    Number(/^TASK-(\d+)/.exec(name)?.[1] ?? 0),
  );
  const first = taken.reduce((most, number) => Math.max(most, number), 0) + 1;
  const written: string[] = [];
  mkdirSync(folder, { recursive: true });
  for (const [sessionId, own] of [...groupBy(items, (item) => item.sessionId)].reverse()) {
    const tasks = await archive.reader.exportTasks(sessionId, own, first + written.length, parent);
    for (const { name, text } of tasks) {
      writeFileSync(join(folder, name), text, { flag: 'wx' });
      written.push(join(folder, name));
    }
  }
  return written;
}

async function exportFrom(archive: Archive, part: string | undefined, given: Flags, parent?: string): Promise<void> {
  const output = given.output === undefined ? undefined : String(given.output);
  if (!output && (given.json || given.format === 'tasks'))
    throw new GistreeError('usage', 'Say where to write, with --output');
  await archive.describe();
  const sessionId = part && (await archive.resolve(part));
  const flags = { ...given, sessionId };
  if (sessionId) await archive.meeting(sessionId);
  if (!output) return void process.stdout.write(await textOf(archive, flags));
  let files = [output];
  try {
    if (given.format === 'tasks') files = await writeTasks(archive, flags, output, parent);
    else writeFileSync(output, await textOf(archive, flags));
  } catch (error) {
    throw error instanceof GistreeError
      ? error
      : new GistreeError('usage', `Cannot write ${output}: ${messageOf(error)}`);
  }
  if (given.json) printJson({ files });
  else
    print(
      given.format === 'tasks'
        ? `Wrote ${plural(files.length, 'task')} to ${output}${given.unsure ? '' : '; --unsure adds the doubtful ones'}`
        : `Wrote ${output}`,
    );
}

export function addExport(program: Command): void {
  const command = program
    .command('export')
    .summary('export items, task files, or a meeting as one page')
    .description(
      'Exports items as CSV or JSON Lines, action items as Jerry worktracker tasks, or one meeting as a self-contained HTML file.',
    )
    .argument('[session-id]', 'only this meeting; a unique part of its id will do')
    .addOption(
      new Option('--format <format>', 'what to write').choices(['csv', 'jsonl', 'tasks', 'html']).default('csv'),
    )
    .option('--output <path>', 'the file, or for tasks the folder (default: standard output)')
    .option('--parent <id>', "the tasks' parent (default: the packet's)")
    .addOption(outFlag())
    .addOption(jsonFlag())
    .action((sessionId: string | undefined, flags: Flags) => {
      // Here --format names what is written, not how a source is read.
      const configuration = configure({ ...flags, format: undefined });
      return withArchive(configuration, (archive) =>
        exportFrom(archive, sessionId, flags, configuration.options.parent),
      );
    });
  withItemFlags(command, 'all');
}

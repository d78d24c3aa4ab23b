import { readFileSync } from 'node:fs';
import {
  DEFAULT_LIMITS,
  ENGINES,
  formatCount,
  GistreeError,
  messageOf,
  type Options,
  optionsSchema,
  parseJson,
} from '@gistree/core';
import { STAGES } from '@gistree/queue/stages';
import { FORMATS } from '@gistree/readers/names';
import { hitKindSchema, type ItemQuery, itemQuerySchema } from '@gistree/search/schema';
import { type Command, Option } from 'commander';
import { z } from 'zod';

type Name = keyof Options;

interface Flag {
  /** What the flag takes; a flag without one is a switch. */
  value?: string;
  parse?: (text: string, earlier: string[] | undefined) => unknown;
  choices?: readonly string[];
  /** The option is on unless this switch turns it off. */
  isNegated?: boolean;
}

function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new GistreeError('usage', `Cannot read ${path}: ${messageOf(error)}`);
  }
}

function oneMeeting(part: string, earlier: unknown): string {
  if (earlier === undefined) return part;
  throw new GistreeError('usage', '--meeting takes one meeting; --series, --from and --to choose several');
}

const number: Flag = { value: 'number', parse: (text) => (text.trim() ? Number(text) : Number.NaN) };
const globs: Flag = { value: 'glob', parse: (glob, earlier = []) => [...earlier, glob] };
// A file's content becomes the option, so that a job carries the text and never a path.
const jsonFile: Flag = { value: 'json-file', parse: (path) => parseJson(z.unknown(), readText(path), path, 'usage') };

/** Every option's flag, under the heading that `--help` shows. The descriptions come from the options' schema. */
const FLAGS = {
  Choosing: { include: globs, exclude: globs, group: { isNegated: true }, refresh: {}, force: {}, restore: {} },
  'From the archive': {
    meeting: { value: 'session-id', parse: oneMeeting },
    from: { value: 'date' },
    to: { value: 'date' },
  },
  Reading: {
    format: { value: 'name', choices: FORMATS },
    encoding: { value: 'name' },
    dateOrder: { value: 'order', choices: ['dmy', 'mdy'] },
    timeUnit: { value: 'unit', choices: ['s', 'ms'] },
    timezone: { value: 'zone' },
    keepDirectMessages: {},
  },
  Notes: {
    engine: { value: 'name', choices: ENGINES },
    speakers: jsonFile,
    series: { value: 'name' },
    parent: { value: 'id' },
  },
  Model: {
    model: { value: 'name' },
    contextTokens: number,
    language: { value: 'name' },
    instructions: { value: 'file', parse: readText },
    maxCost: { ...number, value: 'dollars' },
    prices: jsonFile,
    flex: {},
  },
  Limits: {
    maxFileBytes: number,
    maxUnpackedBytes: number,
    maxWords: number,
    maxJsonDepth: number,
    maxEntities: number,
  },
} satisfies Record<string, Partial<Record<Name, Flag>>>;

export type FlagGroup = keyof typeof FLAGS;

const GROUPS = Object.keys(FLAGS) as FlagGroup[];

/** Adds whole groups of flags, and single flags by their options' names. */
export function addOptionFlags(command: Command, wanted: (FlagGroup | Name)[] = GROUPS): Command {
  const limits: Partial<Record<Name, number>> = DEFAULT_LIMITS;
  for (const group of GROUPS) {
    for (const [name, { value, parse, choices, isNegated }] of Object.entries(FLAGS[group]) as [Name, Flag][]) {
      if (!wanted.includes(group) && !wanted.includes(name)) continue;
      const flag = `--${isNegated ? 'no-' : ''}${name.replace(/[A-Z]/g, '-$&').toLowerCase()}${value ? ` <${value}>` : ''}`;
      const limit = limits[name] ? ` (default: ${formatCount(limits[name])})` : '';
      const option = new Option(flag, optionsSchema.shape[name].unwrap().description + limit).helpGroup(`${group}:`);
      if (parse) option.argParser<unknown>(parse as (text: string, earlier: unknown) => unknown);
      if (choices) option.choices(choices);
      command.addOption(option);
      // Commander would give it a default, which would count as a choice and beat the configuration file.
      if (isNegated) command.setOptionValue(name, undefined);
    }
  }
  return command;
}

/** A setting and no option, so only the commands that call a model themselves have it, and no job carries it. */
export const modelCommandFlag = (): Option =>
  new Option(
    '--model-command <command>',
    'for --engine command: what reads a prompt on stdin and prints the answer (default: GISTREE_MODEL_COMMAND)',
  ).helpGroup('Model:');

export const outFlag = (): Option =>
  new Option('-o, --out <store>', 'the archive: a folder or s3://bucket/prefix (default: gistree-archive)');

export const jsonFlag = (): Option => new Option('--json', 'print one JSON value');

export const byFlag = (): Option => new Option('--by <name>', 'who says so (default: your user name)');

export const allowWritesFlag = (): Option =>
  new Option('--allow-writes', 'let MCP clients mark items, and merge and split people');

/** For the commands that talk to a server. Its key comes from GISTREE_API_KEY, because others can see a command line. */
export const withClientFlags = (command: Command): Command =>
  command
    .option('--url <address>', 'the server (default: GISTREE_URL, or http://127.0.0.1:8080)')
    .addOption(jsonFlag());

export const waitFlag = (): Option => new Option('--wait', 'poll until the job ends, and exit with its outcome');

export const withScopeFlags = (command: Command): Command =>
  command
    .option('--series <name>', 'meetings of this series; a unique part of its name will do')
    .option('--from <date>', 'meetings on or after this day, as YYYY-MM-DD')
    .option('--to <date>', 'meetings on or before this day');

export const withSearchFlags = (command: Command): Command =>
  withScopeFlags(command)
    .option('--meeting <session-id>', 'only this meeting; a unique part of its id will do')
    .option('--speaker <name>', 'only what this person said, and the items that they own')
    .addOption(new Option('--kind <kind>', 'only this kind of text').choices(hitKindSchema.options));

export const withItemFlags = (command: Command, kind: ItemQuery['kind']): Command =>
  withScopeFlags(command)
    .addOption(new Option('--kind <kind>', 'action, decision, question (the open ones), idea or all').default(kind))
    .option('--owner <name>', 'who owns, decided or asked it')
    .option('--due-by <date>', 'due on or before this day')
    .option('--due-from <date>', 'due on or after this day')
    .option('--overdue', 'open, and due before today')
    .addOption(
      new Option('--status <status>', 'as people marked it (default: open or done)').choices(
        itemQuerySchema.shape.status.unwrap().options,
      ),
    )
    .addOption(new Option('--sort <order>', 'by due date, or the newest first').choices(['newest', 'due']))
    .option('--unsure', 'include the items that the engine is unsure of');

export const withWorkerFlags = (command: Command): Command =>
  command
    .addOption(outFlag())
    .addOption(modelCommandFlag())
    .option('--stages <list>', `the stages to work on, with commas between (default: ${STAGES.join(',')})`)
    .option('--concurrency <number>', 'the most jobs of one stage at once (default: 8)')
    .option('--threads <number>', 'how many threads to use (default: one for each core)');

import { createInterface } from 'node:readline';
import { GistreeError, parseValue, plural, withoutUndefined } from '@gistree/core';
import { answersSchema, LAYOUTS, type NeedsInput, TOPS, TYPES } from '@gistree/hierarchy/schema';
import type { MadeHierarchy } from '@gistree/pipeline/hierarchies';
import type { Asker } from '@gistree/pipeline/hierarchies/run';
import { type Command, Option } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, jsonFlag, modelCommandFlag, outFlag } from '../flags.ts';
import { EXIT, print, printJson, printNote } from '../output.ts';
import { describeUsage } from '../report.ts';

const numeric = (text: string): number | string => (/^\d+$/.test(text) ? Number(text) : text);

const describeInterpretations = ({ interpretations = [] }: NeedsInput): string[] =>
  interpretations.flatMap(({ interpretation, description, levels }) => [
    `${interpretation}: ${description}`,
    ...levels.map((names, index) => `   level ${index + 1}: ${names.join(', ')}`),
  ]);

/** Questions go to stderr, so that stdout holds only the result. */
function terminal(): Asker & { close(): void } {
  const lines = createInterface({ input: process.stdin, terminal: false });
  const replies = lines[Symbol.asyncIterator]();
  return {
    async ask(question) {
      process.stderr.write(`${question}\n> `);
      const { done, value } = await replies.next();
      if (done) throw new GistreeError('cancelled', 'The questions were not answered, so nothing was made');
      return value;
    },
    offer: (choice) => printNote(describeInterpretations(choice).join('\n')),
    close: () => lines.close(),
  };
}

function printQuestions(asked: NeedsInput, flags: Flags): void {
  printJson(asked);
  if (flags.json) return;
  const three = 'Answer with --subject, --type, and --levels with --top; or add --yes to have the rest worked out.';
  printNote(asked.interpretations ? 'Choose with --interpretation 1 or --interpretation 2.' : three);
}

function printSummary({ name, hierarchy, usage }: MadeHierarchy, store: string): void {
  const { total_entities: entities, total_levels: levels } = hierarchy.hierarchy_stats;
  for (const warning of hierarchy.warnings) print(`warning: ${warning}`);
  for (const { level_number, level_name, entities } of hierarchy.level_map.slice(0, 20)) {
    print(`${String(level_number).padStart(2)}  ${level_name}${entities.length > 1 ? ` (${entities.length})` : ''}`);
  }
  if (usage.calls) print(describeUsage(usage));
  const layout = hierarchy.rendering_hints.recommended_layout;
  print(
    `${plural(entities, 'entity', 'entities')} on ${levels} levels; type ${hierarchy.hierarchy_type}, drawn as ${layout}.`,
  );
  print(`Open ${store.replace(/\/$/, '')}/hierarchies/${name}.svg; the .json is beside it.`);
}

async function make(file: string, flags: Flags): Promise<void> {
  const configuration = configure(flags);
  const { store, options } = configuration;
  const answers = withoutUndefined(parseValue(answersSchema, flags, 'An answer', 'usage'));
  const { runHierarchy } = await import('@gistree/pipeline/hierarchies/run');
  const asker = process.stdin.isTTY && process.stderr.isTTY && !answers.yes ? terminal() : undefined;
  const run = { file, answers, options, asker };
  const result = await withArchive(configuration, (archive) => runHierarchy(archive, run)).finally(() =>
    asker?.close(),
  );
  process.exitCode = { completed: EXIT.done, partial: EXIT.failed, needs_input: EXIT.needsInput }[result.status];
  if (result.status === 'needs_input') printQuestions(result, flags);
  else if (flags.json) printJson(result.hierarchy);
  else printSummary(result, store);
}

export function addHierarchy(program: Command): void {
  const flag = (name: keyof typeof answersSchema.shape, value = ''): Option =>
    new Option(`--${name}${value && ` <${value}>`}`, answersSchema.shape[name].unwrap().description).helpGroup(
      'Answers:',
    );
  const command = program
    .command('hierarchy')
    .summary('make a level schema and a picture of a hierarchy')
    .description(
      'Asks three questions, then stores a level schema and an SVG picture of an organisation, a taxonomy or a framework.',
    )
    .argument('<file>', 'an outline, a table, numbered levels or sentences, in English or Bulgarian')
    .addOption(outFlag())
    .addOption(jsonFlag())
    .addOption(flag('subject', 'text'))
    .addOption(flag('type', 'type').choices([...TYPES, 'auto']))
    .addOption(flag('levels', 'number').argParser(numeric))
    .addOption(flag('top', 'end').choices([...TOPS, 'auto']))
    .addOption(flag('yes'))
    .addOption(flag('layout', 'name').choices(LAYOUTS))
    .addOption(flag('interpretation', '1|2').argParser(numeric))
    .addHelpText('after', '\nExample:\n  gistree hierarchy examples/hierarchies/maslow.md --yes')
    .action(make);
  addOptionFlags(command.addOption(modelCommandFlag()), ['engine', 'Model', 'encoding', 'maxEntities']);
}

import { isAllDone } from '@gistree/core';
import type { DialogueOutcome } from '@gistree/pipeline/dialogues';
import type { Command } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, jsonFlag, modelCommandFlag } from '../flags.ts';
import { EXIT, print, printJson, printProblem } from '../output.ts';
import { describeCounts, describeUsage } from '../report.ts';

function printOutcome({ status, source, round, dialogueStatus, warnings = [], error }: DialogueOutcome): void {
  for (const warning of warnings) print(`warning    ${source}: ${warning}`);
  if (status === 'failed') printProblem(error?.message ?? source);
  else print(`${status.padEnd(10)} ${round ? `${source}/summary.md: round ${round}, ${dialogueStatus}` : source}`);
}

async function summarize(path: string, flags: Flags): Promise<void> {
  const configuration = configure(flags);
  const { runDialogues } = await import('@gistree/pipeline/dialogues');
  const report = await withArchive(configuration, (archive) => runDialogues(archive, path, configuration.options));
  const { counts, items, usage, error } = report;
  process.exitCode = isAllDone(counts) ? EXIT.done : EXIT.failed;
  if (error) printProblem(error.message);
  if (flags.json) return printJson(report);
  for (const item of items) printOutcome(item);
  if (usage.calls) print(describeUsage(usage));
  if (items.length > 1) print(`${describeCounts(counts)}.`);
}

export function addDialogue(program: Command): void {
  const command = program
    .command('dialogue')
    .summary('summarise a debate between agents, round by round')
    .description(
      'Writes summary.md, and a snapshot of each round, beside a dialogue.json. A rerun reads only new rounds.',
    )
    .argument('<path>', 'a folder with a dialogue.json, or one that has such folders below it')
    .addOption(jsonFlag())
    .option('--force', 'read every round again')
    .addHelpText('after', '\nExample:\n  gistree dialogue examples/dialogues')
    .action(summarize);
  addOptionFlags(command.addOption(modelCommandFlag()), ['engine', 'Model']);
}

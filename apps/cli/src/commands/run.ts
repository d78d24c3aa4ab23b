import { relative } from 'node:path';
import { GistreeError, groupBy, isAllDone, plural, type RunReport } from '@gistree/core';
import type { Command } from 'commander';
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, jsonFlag, modelCommandFlag, outFlag } from '../flags.ts';
import { EXIT, print, printJson, printNote, printProblem, startProgress } from '../output.ts';
import { describeCounts, describeOutcomes, describeUsage } from '../report.ts';
import { tuneForStages } from '../tuning.ts';

/** The first signal lets the packets that are being written end; a second one ends the process at once. */
function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.once(name, () => {
      printNote('\nStopping; the next run does the rest. Interrupt again to stop at once.');
      controller.abort();
    });
  }
  return controller.signal;
}

function printReport({ counts, items, usage }: RunReport, store: string, isOffline: boolean, seconds: number): void {
  for (const line of describeOutcomes(items)) print(line);
  const outdated = items.filter((item) => item.outdated).length;
  if (outdated) print(`An older gistree wrote ${plural(outdated, 'meeting')}; --refresh redoes the outdated ones.`);
  const regroupable = items.filter((item) => item.regroupable).length;
  if (regroupable)
    print(
      `With these sources, --refresh would regroup ${plural(regroupable, 'meeting')}, each made of one file of several.`,
    );
  if (usage.calls) print(describeUsage(usage));
  if (counts.completed && isOffline)
    print("The notes are extracted from the speakers' own words; --engine openai or command has a model write them.");
  print(`${describeCounts(counts)} in ${seconds.toFixed(1)} s.`);
  const near = store.includes('://') || relative('', store).startsWith('..') ? store : relative('', store) || '.';
  if (items.some(({ sessionId }) => sessionId)) print(`Open ${near.replace(/\/$/, '')}/index.md`);
}

function printDryRun({ counts, items, usage, server }: RunReport, maxCost: number | undefined): void {
  const partsOf = groupBy(items, ({ partOf }) => partOf);
  const plannedIds = new Set(items.flatMap(({ planned, sessionId }) => (planned ? sessionId : [])));
  for (const line of describeOutcomes(items.filter(({ planned, partOf }) => !planned && !plannedIds.has(partOf))))
    print(line);
  for (const { source, sessionId, usage, planned } of items) {
    if (!planned) continue;
    print(`would do   ${source}${usage?.calls ? `: ${describeUsage(usage)}` : ''}`);
    print(
      `           "${planned.title}", ${planned.date ?? 'no date'}${planned.series ? `, in the series "${planned.series}"` : ''}`,
    );
    for (const part of partsOf.get(sessionId) ?? []) print(`           with ${part.source}: ${part.reason}`);
  }
  if (usage.calls) print(`Estimate for ${server}: ${describeUsage(usage)}`);
  if ((usage.costUsd ?? 0) > (maxCost ?? Infinity)) print('--max-cost would stop the run before its end.');
  print(`${describeCounts(counts)}. This was a dry run: nothing was written or sent.`);
}

async function run(sources: string[], flags: Flags): Promise<void> {
  const started = performance.now();
  const configuration = configure(flags);
  const { store, options } = configuration;
  if (flags.modelCommand && options.engine !== 'command') {
    throw new GistreeError('usage', '--model-command is run only with --engine command');
  }
  tuneForStages();
  const progress = startProgress('files');
  const control = flags.dryRun ? { dryRun: true } : { signal: stopSignal() };
  const report = await withArchive(configuration, (archive) =>
    archive.run(sources, { ...options, ...control, onProgress: progress.update }),
  ).finally(progress.end);

  if (report.error) printProblem(report.error.message);
  if (flags.json) printJson(report);
  else if (flags.dryRun) printDryRun(report, options.maxCost);
  else
    printReport(
      report,
      store,
      (options.engine ?? 'offline') === 'offline' && !report.usage.calls,
      (performance.now() - started) / 1000,
    );
  const isDone = isAllDone(flags.dryRun ? { ...report.counts, pending: 0, partial: 0 } : report.counts);
  process.exitCode = isDone && !report.error ? EXIT.done : EXIT.failed;
}

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .summary('turn transcripts into an archive')
    .description('Turns transcripts into an archive of trees and packets. A rerun does only what is new or changed.')
    .argument(
      '[source...]',
      'a file, a folder, a zip or s3://bucket/prefix; none with --meeting, --refresh and the like',
    )
    .addOption(outFlag())
    .addOption(jsonFlag())
    .option('--dry-run', 'say what would be done and what it would cost; write and send nothing')
    .option('--threads <number>', 'how many threads to use (default: one for each core)')
    .addHelpText(
      'after',
      '\nExamples:\n  gistree run ~/Documents/Zoom\n  gistree run s3://meetings/raw --out s3://meetings/archive\n  gistree run --meeting SESSION_ID --engine openai',
    )
    .action(run);
  addOptionFlags(command.addOption(modelCommandFlag()));
}

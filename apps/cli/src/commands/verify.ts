import { plural } from '@gistree/core';
import type { Command } from 'commander';
import type { Flags } from '../configuration.ts';
import { jsonFlag } from '../flags.ts';
import { EXIT, print, printJson } from '../output.ts';

async function check(path: string, flags: Flags): Promise<void> {
  const verdict = await (await import('@gistree/pipeline/verify')).verify(path);
  const { kind, checked, faults, warnings } = verdict;
  process.exitCode = faults.length ? EXIT.failed : EXIT.done;
  if (flags.json) return printJson({ ok: !faults.length, ...verdict });
  for (const { path, message } of warnings) print(`warning  ${path}: ${message}`);
  for (const { path, message } of faults) print(`fault    ${path}: ${message}`);
  const what =
    kind === 'archive'
      ? `an archive of ${plural(checked, 'meeting')}`
      : checked > 1
        ? plural(checked, kind)
        : `a ${kind}`;
  print(`Checked ${what}: ${faults.length ? plural(faults.length, 'fault') : 'no faults'}.`);
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .summary('check an archive, or one thing in it')
    .description('Checks an archive, a packet, a tree, a dialogue summary or a hierarchy, and names every fault.')
    .argument('<path>', 'a path or an s3:// address')
    .addOption(jsonFlag())
    .action(check);
}

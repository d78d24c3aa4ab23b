import type { Command } from 'commander';
import type { Flags } from '../configuration.ts';
import { addOptionFlags, jsonFlag, modelCommandFlag, outFlag } from '../flags.ts';
import { EXIT, print, printJson } from '../output.ts';

async function doctor(flags: Flags): Promise<void> {
  const checks = await (await import('../checkups.ts')).runCheckups(flags);
  const ok = checks.every(({ status }) => status !== 'problem');
  process.exitCode = ok ? EXIT.done : EXIT.failed;
  if (flags.json) return printJson({ ok, checks });
  for (const { name, status, detail } of checks) print(`${status.padEnd(8)} ${name.padEnd(14)} ${detail}`);
}

export function addDoctor(program: Command): void {
  const command = program
    .command('doctor')
    .summary('check the configuration, store, queue and model')
    .description(
      'Checks the configuration, the store, the queue and, with --engine openai or command, the model, and says how to mend each. No transcript is sent.',
    )
    .addOption(outFlag())
    .addOption(jsonFlag())
    .action(doctor);
  addOptionFlags(command.addOption(modelCommandFlag()), ['Notes', 'Model']);
}

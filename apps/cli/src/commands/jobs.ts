import { jobSchema } from '@gistree/pipeline/job';
import type { Command } from 'commander';
import { z } from 'zod';
import { configure, type Flags } from '../configuration.ts';
import { waitFlag, withClientFlags } from '../flags.ts';
import { EXIT, print, printJson } from '../output.ts';
import { Client } from '../service/client.ts';
import { follow, jobLine, jobPath } from '../service/follow.ts';

async function status(id: string | undefined, flags: Flags): Promise<void> {
  const client = new Client(configure(flags));
  if (id) return follow(client, await client.call(jobPath(id), jobSchema), flags);
  const page = await client.call(
    '/v1/jobs?limit=20',
    z.object({ items: z.array(jobSchema), next: z.string().nullable() }),
  );
  if (flags.json) printJson(page);
  else print(page.items.map(jobLine).join('\n') || 'There are no jobs.');
}

async function act(action: 'cancel' | 'retry', id: string, flags: Flags): Promise<void> {
  const client = new Client(configure(flags));
  await follow(client, await client.call(`${jobPath(id)}/${action}`, jobSchema, { method: 'POST' }), flags);
  if (action === 'cancel') process.exitCode = EXIT.done;
}

export function addJobCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    withClientFlags(program.command(name).description(description)).addOption(waitFlag());
  command('status', "show a job's progress, or the latest jobs").argument('[job-id]').action(status);
  command('cancel', 'stop a job; what is done stays')
    .argument('<job-id>')
    .action((id: string, flags: Flags) => act('cancel', id, flags));
  command('retry', "redo a job's failed, partial and pending items")
    .argument('<job-id>')
    .action((id: string, flags: Flags) => act('retry', id, flags));
}

import { GistreeError, withoutUndefined } from '@gistree/core';
import { jobSchema } from '@gistree/pipeline/job';
import type { Command } from 'commander';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, waitFlag, withClientFlags } from '../flags.ts';
import { Client } from '../service/client.ts';
import { follow } from '../service/follow.ts';

async function submit(sources: string[], flags: Flags): Promise<void> {
  const configuration = configure(flags);
  const { options } = configuration;
  const isOnServer = !sources.length || flags.onServer || sources.some((source) => source.startsWith('s3://'));
  if (isOnServer && (sources.length > 1 || flags.replaces)) {
    throw new GistreeError('usage', 'A source on the server must be the only one, and takes no --replaces');
  }
  const client = new Client(configuration);
  const query = new URLSearchParams(
    withoutUndefined({ replaces: flags.replaces, webhook: flags.webhook }) as Record<string, string>,
  );
  const body = isOnServer
    ? { source: sources[0], options }
    : await (await import('../service/form.ts')).formOf(client, sources, options);
  const job = await client.call(`/v1/jobs?${query}`, jobSchema, {
    method: 'POST',
    body,
    headers: flags.idempotencyKey ? { 'idempotency-key': String(flags.idempotencyKey) } : {},
  });
  await follow(client, job, flags);
}

export function addSubmit(program: Command): void {
  const command = program
    .command('submit')
    .summary('start a job on a server')
    .description('Uploads files or folders to a server as one job, or has it read a source that it can reach itself.')
    .argument('[source...]', 'files and folders to upload, or one s3://bucket/prefix; none with --meeting and the like')
    .option('--on-server', 'the source is a path on the server, under one of its source roots')
    .option('--replaces <session-id>', 'the file is an edit of this meeting')
    .option('--idempotency-key <key>', 'the same key gives the same job, however often it is submitted')
    .option('--webhook <url>', "call this when the job ends; one of the server's GISTREE_WEBHOOK_URLS")
    .addOption(waitFlag())
    .action(submit);
  addOptionFlags(withClientFlags(command));
}

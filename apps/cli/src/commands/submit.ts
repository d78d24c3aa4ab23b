import { openAsBlob } from 'node:fs';
import { GistreeError, type Options } from '@gistree/core';
import { jobSchema } from '@gistree/pipeline/job';
import type { Command } from 'commander';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, waitFlag, withClientFlags } from '../flags.ts';
import { Client } from '../service/client.ts';
import { follow } from '../service/follow.ts';

/** Files go with the paths and times that `run` would see. One that is no transcript goes empty, only to be reported. */
async function formOf(sources: string[], { include, exclude, ...options }: Options): Promise<FormData> {
  const { findInputs, tellingPath } = await import('@gistree/pipeline');
  const inputs = await findInputs(sources, undefined, { include, exclude });
  if (!inputs.length) throw new GistreeError('usage', `There are no files in ${sources.join(', ')}`);
  const form = new FormData();
  form.append('options', JSON.stringify(options));
  for (const input of inputs) {
    const { place, shown, refusal, modified, direct } = input;
    if (refusal?.status === 'failed') throw new GistreeError('usage', `Cannot read ${shown}: ${refusal.reason}`);
    // Without a stamp it is a folder or a link that was not followed.
    if (!input.stamp) continue;
    form.append('modified', new Date(modified).toISOString());
    form.append('direct', String(direct));
    form.append('file', refusal ? new Blob([]) : await openAsBlob(place), tellingPath(input));
  }
  return form;
}

async function submit(sources: string[], flags: Flags): Promise<void> {
  const configuration = configure(flags);
  const { options } = configuration;
  const isOnServer = flags.onServer || sources.some((source) => source.startsWith('s3://'));
  if (isOnServer && (sources.length > 1 || flags.replaces)) {
    throw new GistreeError('usage', 'A source on the server must be the only one, and takes no --replaces');
  }
  const client = new Client(configuration);
  const query = flags.replaces ? `?replaces=${encodeURIComponent(String(flags.replaces))}` : '';
  const job = await client.call(`/v1/jobs${query}`, jobSchema, {
    method: 'POST',
    body: isOnServer ? { source: sources[0], options } : await formOf(sources, options),
    headers: flags.idempotencyKey ? { 'idempotency-key': String(flags.idempotencyKey) } : {},
  });
  await follow(client, job, flags);
}

export function addSubmit(program: Command): void {
  const command = program
    .command('submit')
    .summary('start a job on a server')
    .description('Uploads files or folders to a server as one job, or has it read a source that it can reach itself.')
    .argument('<source...>', 'files and folders to upload, or one s3://bucket/prefix')
    .option('--on-server', 'the source is a path on the server, under one of its source roots')
    .option('--replaces <session-id>', 'the file is an edit of this meeting')
    .option('--idempotency-key <key>', 'the same key gives the same job, however often it is submitted')
    .addOption(waitFlag())
    .action(submit);
  addOptionFlags(withClientFlags(command));
}

import { GistreeError, optionsSchema } from '@gistree/core';
import { type Schedule, scheduleSchema } from '@gistree/pipeline/job';
import type { Command } from 'commander';
import { z } from 'zod';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, withClientFlags } from '../flags.ts';
import { print, printJson } from '../output.ts';
import { Client } from '../service/client.ts';

function describe({ name, cron, timezone, source, nextRun, lastRun, webhook, digest }: Schedule): string {
  const last = lastRun ? `last ${lastRun.at} (job ${lastRun.jobId}, ${lastRun.status})` : 'not run yet';
  const extras = `${webhook ? `; calls ${webhook}` : ''}${digest ? '; writes a digest' : ''}`;
  return `${name}: ${source} at "${cron}" ${timezone}; next ${nextRun}; ${last}${extras}`;
}

async function schedule(
  name: string | undefined,
  source: string | undefined,
  flags: Flags,
  command: Command,
): Promise<void> {
  const configuration = configure(flags);
  const client = new Client(configuration);
  const show = (value: unknown, text: string): void => (flags.json ? printJson(value) : print(text));
  if (Boolean(source) !== Boolean(flags.cron) || (flags.delete && (source || !name))) {
    throw new GistreeError(
      'usage',
      'Use one of: schedule NAME SOURCE --cron LINE; schedule NAME --delete; schedule [NAME]',
    );
  }
  const settings = [...Object.keys(optionsSchema.shape), 'webhook', 'digest'];
  if (!source && settings.some((setting) => command.getOptionValueSource(setting) === 'cli'))
    throw new GistreeError(
      'usage',
      'To change a schedule, give all of it: schedule NAME SOURCE --cron LINE, and its flags',
    );
  if (!name) {
    const page = await client.call(
      '/v1/schedules?limit=1000',
      z.object({ items: z.array(scheduleSchema), next: z.string().nullable() }),
    );
    return show(page, page.items.map(describe).join('\n') || 'There are no schedules.');
  }
  const path = `/v1/schedules/${encodeURIComponent(name)}`;
  if (flags.delete) {
    await client.call(path, z.null(), { method: 'DELETE' });
    return show({ deleted: name }, `Deleted ${name}.`);
  }
  // Here the zone is the cron line's: a schedule should not change how the whole archive shows times.
  const { timezone, ...options } = configuration.options;
  const order = source
    ? {
        method: 'PUT',
        body: { cron: flags.cron, timezone, source, options, webhook: flags.webhook, digest: flags.digest },
      }
    : {};
  const saved = await client.call(path, scheduleSchema, order);
  show(saved, describe(saved));
}

export function addSchedule(program: Command): void {
  const command = program
    .command('schedule')
    .summary('make, show or delete a nightly run')
    .description(
      "Makes or changes a schedule on a server; with a name alone, shows it; with nothing, lists all. --timezone is the cron line's zone.",
    )
    .argument('[name]')
    .argument('[source]', "a folder on the server or s3://bucket/prefix, under one of the server's source roots")
    .option('--cron <line>', 'when to run, such as "0 2 * * *"')
    .option('--webhook <url>', "call this when a run ends; one of the server's GISTREE_WEBHOOK_URLS")
    .option('--digest', 'write a digest of what each run takes in, in digests/')
    .option('--delete', 'delete the schedule')
    .addHelpText(
      'after',
      '\nExample:\n  gistree schedule nightly s3://meetings/raw --cron "0 2 * * *" --timezone Europe/Sofia',
    )
    .action(schedule);
  addOptionFlags(withClientFlags(command), ['Choosing', 'Reading', 'Notes', 'Model', 'Limits']);
}

import type { Command } from 'commander';
import { configure, type Flags } from '../configuration.ts';
import { withWorkerFlags } from '../flags.ts';

export function addWorker(program: Command): void {
  const command = program
    .command('worker')
    .summary("work on a service's jobs")
    .description("Works on the jobs in the Redis at REDIS_URL. Start as many as you like, with the server's --out.")
    .action(async (flags: Flags) => (await import('../service/worker.ts')).runWorker(configure(flags)));
  withWorkerFlags(command);
}

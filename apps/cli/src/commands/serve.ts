import type { Command } from 'commander';
import { configure, type Flags } from '../configuration.ts';
import { addOptionFlags, allowWritesFlag, jsonFlag, withWorkerFlags } from '../flags.ts';
import { print } from '../output.ts';

async function serve(flags: Flags): Promise<void> {
  const configuration = configure(flags);
  const { runServer } = await import('../service/server.ts');
  const queue = process.env.REDIS_URL ? 'Redis' : 'embedded';
  await runServer(configuration, flags.worker !== false, (url) => {
    const { store } = configuration;
    print(
      flags.json
        ? JSON.stringify({ url, store, queue })
        : `Serving ${store} at ${url} (queue: ${queue}). Ctrl-C stops it.`,
    );
  });
}

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .summary('run the API, the viewer, the scheduler and the workers')
    .description(
      'Runs the whole service in one process: on Redis if REDIS_URL is set, and otherwise with no other service. Options are the defaults of its jobs.',
    )
    .option('--port <number>', 'the port (default: 8080; 0 takes any free one)')
    .option('--host <address>', 'the address (default: 127.0.0.1; any other needs GISTREE_API_KEYS)')
    .option(
      '--source-root <place>',
      'a folder or s3:// prefix under which jobs may name sources; repeatable',
      (root, earlier: string[] = []) => [...earlier, root],
    )
    .option(
      '--keep-days <number>',
      'how long finished jobs, failed uploads and idempotency keys are kept (default: 30)',
    )
    .option('--max-upload-bytes <number>', 'the largest request (default: 2 GB)')
    .option('--no-worker', 'leave the workers to other processes')
    .addOption(allowWritesFlag())
    .addOption(jsonFlag())
    .action(serve);
  addOptionFlags(withWorkerFlags(command), ['Reading', 'Notes', 'Model', 'Limits']);
}

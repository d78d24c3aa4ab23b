import type { Command } from 'commander';
import manifest from '../../../../package.json' with { type: 'json' };
import { withArchive } from '../archive.ts';
import { configure, type Flags } from '../configuration.ts';
import { allowWritesFlag, outFlag } from '../flags.ts';
import { printProblem } from '../output.ts';

/** Clients give a call about a minute. */
const PATIENCE_MILLISECONDS = 30_000;

async function mcp(flags: Flags): Promise<void> {
  const configuration = configure(flags);
  const { serveOverStdio } = await import('@gistree/mcp');
  await withArchive(
    configuration,
    async (archive) => {
      await archive.describe();
      const { mcpTokens: budget, allowWrites: allowsWrites } = configuration;
      await serveOverStdio({
        archive,
        version: manifest.version,
        budget,
        allowsWrites,
        onError: ({ message }) => printProblem(message),
      });
    },
    { patienceMilliseconds: PATIENCE_MILLISECONDS },
  );
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .summary('serve the archive to an agent')
    .description('Serves the archive over standard input and output, by the Model Context Protocol.')
    .option(
      '--mcp-tokens <number>',
      'the most tokens in a reply, unless a call asks for another budget (default: 4,000)',
    )
    .addOption(allowWritesFlag())
    .addOption(outFlag())
    .action(mcp);
}

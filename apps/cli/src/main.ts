import { failureOf, hasCode, reachOf } from '@gistree/core';
import { CommanderError } from 'commander';
import { EXIT, printJson, printProblem } from './output.ts';
import { createProgram } from './program.ts';

// A reader such as `head` has seen enough.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? process.exitCode : EXIT.failed));

try {
  await createProgram().parseAsync();
} catch (error) {
  const isCommander = error instanceof CommanderError;
  const failure = isCommander ? { code: 'usage', message: error.message.replace(/^error: /, '') } : failureOf(error);
  if (!isCommander || error.exitCode !== 0) {
    if (process.argv.includes('--json')) printJson({ error: failure });
    if (!isCommander) printProblem(failure.message);
    if (process.env.GISTREE_DEBUG) console.error(error);
    process.exitCode = reachOf(failure) === 'usage' ? EXIT.usage : EXIT.failed;
  }
}

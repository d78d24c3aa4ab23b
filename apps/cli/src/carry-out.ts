import { failureOf, reachOf } from '@gistree/core';
import { CommanderError } from 'commander';
import { EXIT, printJson, printProblem } from './output.ts';
import { createProgram } from './program.ts';

/** Carries out one command line. A failure is printed and sets the exit status; it is never thrown. */
export async function carryOut(words: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(words, { from: 'user' });
  } catch (error) {
    const isCommander = error instanceof CommanderError;
    if (isCommander && error.exitCode === 0) return;
    const failure = isCommander ? { code: 'usage', message: error.message.replace(/^error: /, '') } : failureOf(error);
    if (words.includes('--json')) printJson({ error: failure });
    if (!isCommander) printProblem(failure.message);
    if (process.env.GISTREE_DEBUG) console.error(error);
    process.exitCode = reachOf(failure) === 'usage' ? EXIT.usage : EXIT.failed;
  }
}

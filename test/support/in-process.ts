import { tmpdir } from 'node:os';
import { vi } from 'vitest';
import { carryOut } from '../../apps/cli/src/carry-out.ts';
import * as configuration from '../../apps/cli/src/configuration.ts';
import { environmentWith, type Result, resultOf, type Surroundings } from './cli.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

function useOnly(variables: Record<string, string | undefined>): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) if (value !== undefined) process.env[name] = value;
}

async function borrowProcess(words: string[], { env, cwd = tmpdir() }: Surroundings): Promise<Result> {
  const before = {
    cwd: process.cwd(),
    env: { ...process.env },
    listeners: SIGNALS.flatMap((name) => process.listeners(name)),
  };
  const writes = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  // With no built file for threads to start from, the work stays on this one.
  const built = vi.spyOn(configuration, 'builtFile').mockReturnValue('');
  useOnly(environmentWith(env));
  process.chdir(cwd);
  try {
    await carryOut(words);
    const [stdout, stderr] = writes.map((write) => write.mock.calls.map(([text]) => text).join(''));
    return resultOf(Number(process.exitCode ?? 0), stdout, stderr);
  } finally {
    for (const spy of [...writes, built]) spy.mockRestore();
    for (const name of SIGNALS)
      for (const listener of process.listeners(name))
        if (!before.listeners.includes(listener)) process.off(name, listener);
    process.exitCode = undefined;
    process.chdir(before.cwd);
    useOnly(before.env);
  }
}

let turn: Promise<unknown> = Promise.resolve();

/** The command in this process, at a fraction of a spawn's cost. Calls take turns, since each has the folder and the variables. */
export function command(words: string[], surroundings: Surroundings = {}): Promise<Result> {
  const result = turn.then(() => borrowProcess(words, surroundings));
  turn = result.catch(() => {});
  return result;
}

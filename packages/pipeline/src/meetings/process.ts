import { failureOf, type Outcome, type Outline, reachOf } from '@gistree/core';
import pMap from 'p-map';
import { accountFor } from '../models/connect.ts';
import { outcomeOfFailure } from '../run/outcomes.ts';
import { type Run, stopBatch } from '../run/run.ts';
import type { Input } from '../sources/input.ts';
import { analyse } from './analyse.ts';
import { closeInput } from './close-input.ts';
import { type Entry, type Found, openInput } from './open-input.ts';
import { publish } from './publish.ts';
import type { Task } from './task.ts';

const CONVERSATIONS_AT_ONCE = 4;

/** Every stage for one conversation, in this thread. */
export async function write(run: Run, task: Task, outline?: Outline | null): Promise<Outcome> {
  const account = accountFor(run, task.sessionId);
  const outcome = await analyse(run, task, account, outline)
    .then((analysis) => publish(run, task, analysis))
    .catch((error) => {
      if (reachOf(failureOf(error)) === 'fatal') stopBatch(run);
      return outcomeOfFailure(task.source, failureOf(error));
    });
  return account.usage.calls ? { ...outcome, usage: account.usage } : outcome;
}

/** Every stage for one input, in this thread. A dry run has its own `work` for the conversations that need some. */
export async function processInput(run: Run, input: Input, work = write): Promise<Outcome[]> {
  const { parts, ...opening } = await openInput(run, input);
  async function finish(found: Found): Promise<Entry> {
    if (!('task' in found)) return found;
    const { task, ...entry } = found;
    return { ...entry, outcome: await work(run, task) };
  }
  const entries = await pMap(parts, finish, { concurrency: CONVERSATIONS_AT_ONCE });
  // Without its ledger a file is only read again, so the work that was done is still reported.
  return closeInput(run, input, opening, entries).catch(() => entries.map(({ outcome }) => outcome));
}

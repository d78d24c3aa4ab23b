import { failureOf, type Outcome, reachOf } from '@gistree/core';
import pMap from 'p-map';
import { analyse } from '../stages/analyse.ts';
import { accountFor } from '../stages/engine.ts';
import { publish } from '../stages/publish.ts';
import { closeInput, type Entry, type Found, openInput } from '../stages/read.ts';
import { type Context, stopBatch } from './batch.ts';
import { outcomeOfFailure } from './outcomes.ts';
import type { Input } from './plan.ts';

const CONVERSATIONS_AT_ONCE = 4;

async function finish(context: Context, found: Found): Promise<Entry> {
  if (!('task' in found)) return found;
  const { task, ...entry } = found;
  const account = accountFor(context, task.sessionId);
  const outcome = await analyse(context, task, account)
    .then((analysis) => publish(context, task, analysis))
    .catch((error) => {
      if (reachOf(failureOf(error)) === 'fatal') stopBatch(context);
      return outcomeOfFailure(task.source, failureOf(error));
    });
  return { ...entry, outcome: account.usage.calls ? { ...outcome, usage: account.usage } : outcome };
}

/** Every stage for one input, in this thread. */
export async function processInput(context: Context, input: Input): Promise<Outcome[]> {
  const { sha256, parts } = await openInput(context, input);
  const entries = await pMap(parts, (found) => finish(context, found), { concurrency: CONVERSATIONS_AT_ONCE });
  // Without its ledger a file is only read again, so the work that was done is still reported.
  return closeInput(context, input, sha256, entries).catch(() => entries.map(({ outcome }) => outcome));
}

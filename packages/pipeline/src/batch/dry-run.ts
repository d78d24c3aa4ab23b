import { randomUUID } from 'node:crypto';
import { type Account, addUsage, countOutcomes, failureOf, NO_USAGE, type Outcome, type Usage } from '@gistree/core';
import { openStore } from '@gistree/storage';
import pMap from 'p-map';
import { KEYS } from '../archive/keys.ts';
import { inspectStore, openArchive } from '../archive/open.ts';
import { modelAccessOf, usesModel } from '../engines/index.ts';
import { rememberIn } from '../spending/account.ts';
import { analyse } from '../stages/analyse.ts';
import { openInput } from '../stages/read.ts';
import type { Task } from '../stages/task.ts';
import { outcomesWithoutWork } from '../stages/unchanged.ts';
import { Threads } from '../threads/threads.ts';
import { type Context, newStopFlag } from './batch.ts';
import { checkReading } from './check-options.ts';
import { DraftStore } from './draft-store.ts';
import { markDuplicates } from './duplicates.ts';
import { outcomeOfFailure, usageOf } from './outcomes.ts';
import { findInputs, findLeftovers, type Input } from './plan.ts';
import type { RunReport, RunRequest } from './run.ts';

export interface DryRunReport extends RunReport {
  dryRun: true;
  /** Where the transcripts would go, if anywhere. */
  server?: string;
}

/** Takes a meeting through the real engine, with guessed answers where none is kept, and adds up the calls. */
async function estimate(batch: Context, task: Task): Promise<Usage> {
  // A draft of its own, so that its guesses are not held in memory for the rest of the batch.
  const context = { ...batch, store: new DraftStore(batch.store) };
  let usage = NO_USAGE;
  if (!usesModel(task.options)) return usage;
  const account: Account = {
    remember: rememberIn(context.store, KEYS.answers(task.sessionId), context.settings.leaseMilliseconds),
    spend: (_most, call) =>
      call((used) => {
        usage = addUsage(usage, used);
      }),
    async pause() {},
  };
  await analyse(context, task, account);
  return usage;
}

/** `planned` has the texts that were met already: a copy of one costs nothing. */
async function plan(context: Context, task: Task, planned: Set<string>): Promise<Outcome> {
  const { source, sessionId, identity } = task;
  if (planned.has(identity)) return { source, status: 'unchanged', sessionId };
  planned.add(identity);
  return { source, status: 'pending', sessionId, reason: 'would be written', usage: await estimate(context, task) };
}

async function rehearse(context: Context, input: Input, planned: Set<string>): Promise<Outcome[]> {
  const known = await outcomesWithoutWork(context, input);
  if (known) return known;
  const outcomes: Outcome[] = [];
  for await (const found of (await openInput(context, input)).parts) {
    outcomes.push('task' in found ? await plan(context, found.task, planned) : found.outcome);
  }
  return outcomes;
}

/** What `runBatch` would do and spend. It writes nothing, calls no model and needs no key. */
export async function dryRunBatch(request: RunRequest): Promise<DryRunReport> {
  const { sources, options, settings, onProgress } = request;
  const access = modelAccessOf(options);
  access?.checkPlan(options, settings);
  const server = access?.server();
  await checkReading(options);
  const draft = new DraftStore(await openStore(request.store));
  const found = await findInputs(sources, draft.location, options);
  const timezone = (await inspectStore(draft)) ? (await openArchive(draft.location)).timezone : 'UTC';
  const context: Context = {
    store: draft,
    timezone: options.timezone ?? timezone,
    ...{ id: randomUUID(), attempt: 1, storeLocation: draft.location, options, settings },
    stop: newStopFlag(),
    isDryRun: true,
  };

  const planned = new Set<string>();
  async function rehearseAll(inputs: Input[]): Promise<Outcome[]> {
    let done = 0;
    const rehearseOne = (input: Input): Promise<Outcome[]> =>
      rehearse(context, input, planned)
        .catch((error) => [outcomeOfFailure(input.shown, failureOf(error))])
        .finally(() => onProgress?.(++done, inputs.length));
    return (await pMap(inputs, rehearseOne, { concurrency: 4 })).flat();
  }
  const read = await rehearseAll(await markDuplicates(context, found, new Threads()));
  const seen = new Set(read.flatMap(({ sessionId }) => sessionId ?? []));
  const items = read.concat(await rehearseAll(await findLeftovers(context, sources.length > 0, seen)));

  const usage = usageOf(items);
  const error = items.find((item) => item.status === 'pending' && item.error)?.error;
  return { dryRun: true, counts: countOutcomes(items), items, usage, server, ...(error && { error }) };
}

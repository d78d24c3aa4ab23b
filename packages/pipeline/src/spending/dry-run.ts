import { randomUUID } from 'node:crypto';
import {
  type Account,
  addUsage,
  countOutcomes,
  failureOf,
  NO_USAGE,
  type Outcome,
  type Store,
  type Usage,
} from '@gistree/core';
import { openStore } from '@gistree/storage';
import pMap from 'p-map';
import { KEYS } from '../archive/keys.ts';
import { openArchive } from '../archive/open.ts';
import { type Context, newStopFlag } from '../batch/batch.ts';
import { markDuplicates } from '../batch/duplicates.ts';
import { outcomeOfFailure, usageOf } from '../batch/outcomes.ts';
import { findInputs, findLeftovers, type Input } from '../batch/plan.ts';
import type { RunReport, RunRequest } from '../batch/run.ts';
import { modelAccessOf, usesModel } from '../engines/index.ts';
import { chunk, combine, summarize } from '../stages/analyse.ts';
import { openInput } from '../stages/read.ts';
import type { Task } from '../stages/task.ts';
import { outcomesWithoutWork } from '../stages/unchanged.ts';
import { Threads } from '../threads/threads.ts';
import { rememberIn } from './account.ts';
import { DraftStore } from './draft-store.ts';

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
  if (!usesModel(task.options) || task.reusesAnalysis) return usage;
  const account: Account = {
    remember: rememberIn(context.store, KEYS.answers(task.sessionId), context.settings.leaseMilliseconds),
    spend: (_most, call) =>
      call((used) => {
        usage = addUsage(usage, used);
      }),
    async pause() {},
  };
  const outline = await chunk(context, task);
  const windows = [];
  for (const index of outline.windows.keys()) windows.push(await summarize(context, task, outline, index, account));
  await combine(context, task, outline, windows, account);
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

/** A place that holds nothing yet would become a new archive. */
async function timezoneOf(store: Store): Promise<string> {
  for await (const { key } of store.list('')) {
    if (key === KEYS.archive || !key.startsWith('.')) return (await openArchive(store.location)).timezone;
  }
  return 'UTC';
}

/** What `runBatch` would do and spend. It writes nothing, calls no model and needs no key. */
export async function dryRunBatch(request: RunRequest): Promise<DryRunReport> {
  const { sources, options, settings, onProgress } = request;
  const access = modelAccessOf(options);
  access?.checkPlan(options, settings);
  const server = access?.server();
  const draft = new DraftStore(await openStore(request.store));
  const found = await findInputs(sources, draft.location, options);
  const timezone = await timezoneOf(draft);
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

import { randomUUID } from 'node:crypto';
import {
  countOutcomes,
  type Failure,
  failureOf,
  GistreeError,
  NO_USAGE,
  type Options,
  type Outcome,
  reachOf,
  type Store,
} from '@gistree/core';
import type { Status } from '@gistree/dialogue/schema';
import { openStore } from '@gistree/storage';
import pMap from 'p-map';
import type { Settings } from '../batch/batch.ts';
import { checkOptions } from '../batch/check-options.ts';
import { outcomeOfFailure } from '../batch/outcomes.ts';
import type { RunReport } from '../batch/run.ts';
import { usesModel } from '../engines/index.ts';
import { closeSpending } from '../spending/budget.ts';
import { DIALOGUE_FILES } from './state.ts';
import { type DialogueResult, summarizeDialogue } from './summarize.ts';

export interface DialogueOutcome extends Outcome, Partial<Pick<DialogueResult, 'rounds'>> {
  /** The last round, and its status. */
  round?: number;
  dialogueStatus?: Status;
}

export type DialoguesReport = RunReport & { items: DialogueOutcome[] };

/** The name of the folder that a store is. */
export const folderNameOf = ({ location }: Store): string => location.split(/[/\\]/).findLast(Boolean) ?? '';

/** The prefix of each dialogue in a store, in order. Hidden folders and node_modules are passed over. */
export async function findDialogues(store: Store, prefix = ''): Promise<string[]> {
  const prefixes: string[] = [];
  for await (const { key } of store.list(prefix)) {
    const isDialogue = `/${key}`.endsWith(`/${DIALOGUE_FILES.dialogue}`) && !/(?:^|\/)(?:\.|node_modules\/)/.test(key);
    if (isDialogue) prefixes.push(key.slice(0, -DIALOGUE_FILES.dialogue.length));
  }
  return prefixes.sort();
}

/** Summarises the dialogue at a path or an `s3://` address, or every one below it. One that fails does not stop the rest. */
export async function runDialogues(path: string, options: Options, settings: Settings): Promise<DialoguesReport> {
  checkOptions(options, settings);
  const location = path.replace(/(^|[/\\])dialogue\.json$/, '$1').replace(/(?<=.)[/\\]+$/, '') || '.';
  const prefixes = await findDialogues(await openStore(location));
  const sources = prefixes.map((prefix) => `${location}/${prefix}`.slice(0, -1));
  if (sources[0] === undefined)
    throw new GistreeError('not_found', `There is no ${DIALOGUE_FILES.dialogue} at or below ${path}`);
  // One cost cap and one set of rate limits cover them all; the first dialogue's folder keeps the count.
  const payer = { id: randomUUID(), store: await openStore(sources[0]), options, settings };
  let error: Failure | undefined;

  async function outcomeOf(source: string): Promise<DialogueOutcome> {
    if (error) return { source, status: 'pending', reason: 'the batch was stopped first' };
    try {
      const store = await openStore(source);
      const result = await summarizeDialogue(payer, '', folderNameOf(store), store);
      return { source, ...result, round: result.rounds.length, dialogueStatus: result.rounds.at(-1)?.status };
    } catch (cause) {
      const failure = failureOf(cause);
      // Each folder is a store of its own, so one that cannot be written says nothing of the others.
      if (failure.code === 'store_failed') return { source, status: 'failed', error: failure };
      if (reachOf(failure) === 'fatal') error ??= failure;
      return outcomeOfFailure(source, failure);
    }
  }

  const items = await pMap(sources, outcomeOf, { concurrency: 4 });
  const usage = usesModel(options) ? await closeSpending(payer.store, payer.id) : NO_USAGE;
  return { counts: countOutcomes(items), items, usage, ...(error && { error }) };
}

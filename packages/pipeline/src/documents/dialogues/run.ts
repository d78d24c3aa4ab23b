import { randomUUID } from 'node:crypto';
import {
  countOutcomes,
  type Failure,
  failureOf,
  GistreeError,
  NO_USAGE,
  type Options,
  type Outcome,
  type RunReport,
  reachOf,
  type Store,
} from '@gistree/core';
import type { Status } from '@gistree/dialogue/schema';
import pMap from 'p-map';
import type { OpenArchive } from '../../archive/open-archive.ts';
import { closeSpending } from '../../models/budget.ts';
import { checkOptions, usesModel } from '../../models/engines.ts';
import { outcomeOfFailure } from '../../run/outcomes.ts';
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
export async function runDialogues(archive: OpenArchive, path: string, options: Options): Promise<DialoguesReport> {
  checkOptions(options, archive.settings);
  const open = async (location: string): Promise<OpenArchive> => archive.over(await archive.places.store(location));
  const location = path.replace(/(^|[/\\])dialogue\.json$/, '$1').replace(/(?<=.)[/\\]+$/, '') || '.';
  const prefixes = await findDialogues(await archive.places.store(location));
  const sources = prefixes.map((prefix) => `${location}/${prefix}`.slice(0, -1));
  if (sources[0] === undefined)
    throw new GistreeError('not_found', `There is no ${DIALOGUE_FILES.dialogue} at or below ${path}`);
  // One cost cap and one set of rate limits cover them all; the first dialogue's folder keeps the count.
  const payer = { id: randomUUID(), archive: await open(sources[0]), options };
  let error: Failure | undefined;

  async function outcomeOf(source: string): Promise<DialogueOutcome> {
    if (error) return { source, status: 'pending', reason: 'the batch was stopped first' };
    try {
      const folder = await open(source);
      const result = await summarizeDialogue(payer, '', folderNameOf(folder.store), folder);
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
  const usage = usesModel(options) ? await closeSpending(payer.archive.store, payer.id) : NO_USAGE;
  return { counts: countOutcomes(items), items, usage, ...(error && { error }) };
}

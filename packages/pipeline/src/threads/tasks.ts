import { type Failure, failureOf } from '@gistree/core';
import { openStore } from '@gistree/storage';
import { updateCatalogue } from '../archive/catalogue.ts';
import type { Batch, Context } from '../batch/batch.ts';
import { processInput } from '../batch/process-input.ts';
import { exportPage } from '../browse/export.ts';
import { findItems, search, tendIndex } from '../browse/find.ts';
import { removeMeetings } from '../browse/remove.ts';
import { showNode } from '../browse/show.ts';
import { runDocumentJob } from '../jobs/documents.ts';
import { assembleMeeting, chunkInput, closeStagedInput, combineWindows, summarizeWindow } from '../jobs/staged.ts';
import { likenessOfInput } from '../stages/fetch.ts';
import { recallAll } from '../stages/unchanged.ts';

/** What can run on a thread. Arguments and results are plain data. */
const TASKS = {
  likenessOfInput,
  processInput,
  recallAll,
  chunkInput,
  summarizeWindow,
  combineWindows,
  assembleMeeting,
  closeStagedInput,
  runDocumentJob,
  search,
  findItems,
  tendIndex,
  showNode,
  exportPage,
  removeMeetings,
  catalogue: ({ store, settings }: Context, periods: string[] | undefined): Promise<void> =>
    updateCatalogue(store, settings.leaseMilliseconds, periods),
};

export type Tasks = typeof TASKS;

export interface Request {
  name: keyof Tasks;
  batch: Batch;
  values: unknown[];
}

/** An error would lose its code between threads, so it travels as data. */
export type Reply = { value: unknown } | { failure: Failure };

export default async function perform({ name, batch, values }: Request): Promise<Reply> {
  try {
    const task = TASKS[name] as (context: Context, ...values: unknown[]) => Promise<unknown>;
    return { value: await task({ ...batch, store: await openStore(batch.storeLocation) }, ...values) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

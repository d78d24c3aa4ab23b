import { GistreeError, type Options, type Store } from '@gistree/core';
import type { OpenArchive } from '../archive/open-archive.ts';

/** One run or one job, as plain data that can go to another thread. */
export interface Batch {
  id: string;
  /** Counts the retries of a job, from 1. */
  attempt: number;
  timezone: string;
  options: Options;
  /** If given, no source outside these is read. */
  roots?: readonly string[] | undefined;
  /** The model is not called: its answers are guessed. */
  isDryRun?: boolean;
  /** Shared between threads; not 0 once the batch is to stop. */
  stop: Int32Array;
}

/** A batch, in the archive as this thread has it open. */
export interface Run extends Batch {
  archive: OpenArchive;
  store: Store;
}

export const runOf = (archive: OpenArchive, batch: Batch): Run => ({ ...batch, archive, store: archive.store });

export const batchOf = ({ archive: _, store: __, ...batch }: Run): Batch => batch;

export const newStopFlag = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));

const [STOPPED, CANCELLED] = [1, 2];

/** Starts no more work. Model calls that are under way end, and are kept. */
export const stopBatch = ({ stop }: Pick<Batch, 'stop'>): void => void Atomics.or(stop, 0, STOPPED);

/** Stops it because someone asked, which also aborts the model calls that are under way. */
export const cancelBatch = ({ stop }: Pick<Batch, 'stop'>): void => void Atomics.or(stop, 0, CANCELLED);

export const isCancelled = ({ stop }: Pick<Batch, 'stop'>): boolean => (Atomics.load(stop, 0) & CANCELLED) !== 0;

export function throwIfStopped({ stop }: Pick<Batch, 'stop'>): void {
  if (Atomics.load(stop, 0) !== 0) throw new GistreeError('cancelled', 'The batch was stopped first');
}

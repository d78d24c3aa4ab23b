import { GistreeError, type Options, type Store } from '@gistree/core';
import type { CallSettings } from '@gistree/engines/openai/setup';
import type { RateLimits } from '../spending/gate.ts';

/** How a process works. Unlike options, these never change what is written. */
export interface Settings {
  /** How long a dead writer holds up a meeting. */
  leaseMilliseconds: number;
  /** Where this machine keeps search indexes. */
  cacheFolder: string;
  model?: CallSettings & RateLimits;
}

/** One run or one job, as plain data that can go to another thread. */
export interface Batch {
  id: string;
  /** Counts the retries of a job, from 1. */
  attempt: number;
  storeLocation: string;
  timezone: string;
  options: Options;
  settings: Settings;
  /** Shared between threads; not 0 once the batch is to stop. */
  stop: Int32Array;
}

export interface Context extends Batch {
  store: Store;
  /** The model is not called: its answers are guessed. */
  isDryRun?: boolean;
}

export const newStopFlag = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));

export const stopBatch = ({ stop }: Pick<Batch, 'stop'>): void => void Atomics.store(stop, 0, 1);

export function throwIfStopped({ stop }: Pick<Batch, 'stop'>): void {
  if (Atomics.load(stop, 0) !== 0) throw new GistreeError('cancelled', 'The batch was stopped first');
}

export const batchOf = ({ store: _, ...batch }: Context): Batch => batch;

import { errorOf, type Failure, GistreeError, messageOf } from '@gistree/core';
import pRetry from 'p-retry';
import type { Piscina } from 'piscina';
import type { OpenArchive } from '../archive/open-archive.ts';
import type { Settings } from '../archive/settings.ts';
import { bindTasks, type TaskName, type Tasks } from './tasks.ts';

export interface Request {
  location: string;
  settings: Settings;
  name: TaskName;
  values: unknown[];
}

/** An error would lose its code between threads, so it travels as data. */
export type Reply = { value: unknown } | { failure: Failure };

/** Reading and analysis make many short-lived objects; with more room for them, fewer are ever copied. */
export const YOUNG_MEGABYTES = 96;

/** Runs tasks away from the thread that renews locks and answers requests. Threads start when first needed. */
export class Pool {
  readonly tasks: Tasks = bindTasks((name, values) => this.run(name, values));
  private piscina: Promise<Piscina<Request, Reply>> | undefined;

  /** `file` is the built form of `thread.ts`. */
  constructor(
    private readonly archive: OpenArchive,
    private readonly file: string,
    private readonly count: number,
  ) {}

  async close(): Promise<void> {
    await (await this.piscina)?.destroy();
  }

  private async run(name: TaskName, values: unknown[]): Promise<unknown> {
    const request = { location: this.archive.store.location, settings: this.archive.settings, name, values };
    // A thread that dies takes innocent tasks with it, so each gets more tries.
    const reply = await pRetry(async () => (await this.start()).run(request), { retries: 2, minTimeout: 0 }).catch(
      (error) => {
        throw new GistreeError('internal', `its thread kept dying (${messageOf(error)}); it may need more memory`);
      },
    );
    if ('failure' in reply) throw errorOf(reply.failure);
    return reply.value;
  }

  private start(): Promise<Piscina<Request, Reply>> {
    this.piscina ??= import('piscina').then(({ Piscina }) => {
      const piscina = new Piscina<Request, Reply>({
        filename: this.file,
        minThreads: this.count,
        maxThreads: this.count,
        // The flags of a program that uses the library, such as its loaders, are not meant for these threads.
        execArgv: [],
        // Callers bound the work. A thread that waits for the store or the model takes more, and its timers keep running.
        concurrentTasksPerWorker: 1000,
        atomics: 'disabled',
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
      });
      // A thread that dies fails its own tasks, and is replaced.
      return piscina.on('error', () => {});
    });
    return this.piscina;
  }
}

import { errorOf, GistreeError, messageOf } from '@gistree/core';
import type { Piscina } from 'piscina';
import type { Batch } from '../batch/batch.ts';
import type { Reply, Request, Tasks } from './tasks.ts';

type Values<Name extends keyof Tasks> = Parameters<Tasks[Name]> extends [unknown, ...infer Rest] ? Rest : never;
type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

const THREAD_ATTEMPTS = 3;
/** Reading and analysis make many short-lived objects; with more room for them, fewer are ever copied. */
export const YOUNG_MEGABYTES = 96;

export interface ThreadPlan {
  /** The built file whose default export is that of `tasks.ts`. */
  file: string;
  count: number;
}

/** Runs the stages away from the thread that renews locks and answers requests. Threads start when first needed. */
export class Threads {
  private pool: Promise<Piscina<Request, Reply>> | undefined;

  /** Without a plan, tasks run on the calling thread. */
  constructor(private readonly plan?: ThreadPlan) {}

  get count(): number {
    return this.plan?.count ?? 1;
  }

  async run<Name extends keyof Tasks>(name: Name, batch: Batch, ...values: Values<Name>): Promise<Result<Name>> {
    const request = { name, batch, values };
    const reply = this.plan
      ? await this.runInPool(this.plan, request)
      : await (await import('./tasks.ts')).default(request);
    if ('failure' in reply) throw errorOf(reply.failure);
    return reply.value as Result<Name>;
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }

  /** A thread that dies takes innocent tasks with it, so each gets more tries. */
  private async runInPool(plan: ThreadPlan, request: Request): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await (await this.start(plan)).run(request);
      } catch (error) {
        if (attempt === THREAD_ATTEMPTS)
          throw new GistreeError('internal', `its thread kept dying (${messageOf(error)}); it may need more memory`);
      }
    }
  }

  private start({ file, count }: ThreadPlan): Promise<Piscina<Request, Reply>> {
    this.pool ??= import('piscina').then(({ Piscina }) => {
      const pool = new Piscina<Request, Reply>({
        filename: file,
        minThreads: count,
        maxThreads: count,
        // Callers bound the work. A thread that waits for the store or the model takes more, and its timers keep running.
        concurrentTasksPerWorker: 1000,
        atomics: 'disabled',
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
      });
      // A thread that dies fails its own tasks, and is replaced.
      return pool.on('error', () => {});
    });
    return this.pool;
  }
}

import { randomUUID } from 'node:crypto';
import { FlowProducer, type Processor, Queue, Worker } from 'bullmq';
import type { Backend } from './backend.ts';
import { backoffOf, type RetryRules, stageOfTicket, type Ticket, ticketOptions } from './jobs.ts';
import { givingUpKillers } from './killers.ts';
import { STAGES, type Stage } from './stages.ts';

export interface QueueSettings extends RetryRules {
  /** How long a dead worker keeps a job. */
  lockMilliseconds: number;
}

export type QueuePlace = { redisUrl: string; prefix: string } | { seedFile: string };

/** Only ends a job that outlasts its lock every time. */
const MOST_STALLS = 50;

/** One queue for each stage, on either backend. */
export class Queues {
  readonly of: Record<Stage, Queue>;
  readonly flows: FlowProducer;

  private constructor(
    private readonly backend: Backend,
    readonly settings: QueueSettings,
    private readonly onError: (error: Error) => void,
  ) {
    const { connection, prefix, factory } = backend;
    const options = { connection, ...(prefix && { prefix }), streams: { events: { maxLen: 100 } } };
    const queues = STAGES.map((stage) => [stage, new Queue(stage, options, factory as undefined).on('error', onError)]);
    this.of = Object.fromEntries(queues);
    this.flows = new FlowProducer(options, factory as undefined).on('error', onError);
  }

  static async open(place: QueuePlace, settings: QueueSettings, onError: (error: Error) => void): Promise<Queues> {
    const backend =
      'redisUrl' in place
        ? await (await import('./redis.ts')).openRedis(place.redisUrl, place.prefix)
        : await (await import('./embedded.ts')).openEmbedded(place.seedFile);
    return new Queues(backend, settings, onError);
  }

  /** Harmless to repeat. */
  async enqueue({ id, attempt, kind }: Ticket): Promise<void> {
    const ticket = { id, attempt, kind };
    await this.of[stageOfTicket(ticket)].add(kind, ticket, ticketOptions(ticket));
  }

  /** The caller closes it. */
  startWorker(stage: Stage, processor: Processor, concurrency: number): Worker {
    const { workerConnection: connection, prefix, factory } = this.backend;
    const { lockMilliseconds } = this.settings;
    const options = {
      ...{ connection, concurrency, ...(prefix && { prefix }) },
      ...{ lockDuration: lockMilliseconds, stalledInterval: lockMilliseconds / 2, maxStalledCount: MOST_STALLS },
      runRetryDelay: this.settings.backoffMilliseconds,
      settings: { backoffStrategy: (attemptsMade: number): number => backoffOf(attemptsMade, this.settings) },
    };
    const guarded = givingUpKillers(this.of[stage], randomUUID(), processor);
    return new Worker(stage, guarded, options, factory as undefined).on('error', this.onError);
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.flows, ...Object.values(this.of)].map((user) => user.close()));
    await this.backend.close();
  }
}

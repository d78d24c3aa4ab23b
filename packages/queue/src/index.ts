export { DelayedError, type Job as QueueJob, UnrecoverableError, WaitingChildrenError } from 'bullmq';
export * from './jobs.ts';
export { type QueuePlace, type QueueSettings, Queues } from './queues.ts';
export { inspectRedis } from './redis.ts';
export { STAGES, type Stage } from './stages.ts';

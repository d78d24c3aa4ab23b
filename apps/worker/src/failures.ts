import { type Failure, failureOf, failureSchema, GistreeError, reachOf } from '@gistree/core';
import { UnrecoverableError } from '@gistree/queue';

/** BullMQ keeps only an error's message, so the code travels inside it. Only what may pass is retried. */
export function toQueueError(error: unknown): Error {
  // What is not ours here is the queue's own trouble: errors of the stages come typed from their threads.
  const failure = error instanceof GistreeError ? failureOf(error) : { ...failureOf(error), code: 'unavailable' };
  const message = JSON.stringify(failure);
  return reachOf(failure) === 'temporary' ? new Error(message) : new UnrecoverableError(message);
}

export function failureInReason(reason: string): Failure {
  try {
    return failureSchema.parse(JSON.parse(reason));
  } catch {
    return { code: 'internal', message: `its workers kept dying (${reason}); it may need more memory than they have` };
  }
}

/** Passes on a child's final failure, without retrying what has already used up its retries. */
export function throwChildFailure(reasons: Record<string, string>): void {
  const failures = Object.values(reasons).map(failureInReason);
  const failure = failures.find(({ code }) => code !== 'cancelled') ?? failures[0];
  if (failure) throw new UnrecoverableError(JSON.stringify(failure));
}

import { type Failure, type Outcome, reachOf } from '@gistree/core';

export const labelOf = (shown: string, key: string): string => (key ? `${shown}#${key}` : shown);

/** An input's own fault fails it. Any other leaves it pending, for the next run. */
export function outcomeOfFailure(source: string, { code, message }: Failure, sessionId?: string): Outcome {
  const reach = reachOf({ code, message });
  const known = sessionId === undefined ? {} : { sessionId };
  if (code === 'cancelled') return { source, status: 'pending', reason: 'the batch was stopped first' };
  if (reach === 'fatal' || reach === 'temporary') return { source, status: 'pending', error: { code, message } };
  return { source, status: 'failed', ...known, error: { code, message: `${source}: ${message}` } };
}

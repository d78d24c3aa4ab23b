import { addUsage, type Failure, NO_USAGE, type Outcome, reachOf, type Usage } from '@gistree/core';

export const FRAGMENT = 'it is cut short, and the whole of its meeting is being written from another file';
export const PUT_OFF = 'it is cut short, and waits for the other files, one of which may be its whole';
export const STRANDED =
  'cut short, and the archive has the whole meeting; to add the chat or notes, put them beside the whole file';
export const PART = 'a part of a meeting that the archive has whole';
export const REMOVED = 'removed from the archive; --restore brings it back';

export const labelOf = (shown: string, key: string): string => (key ? `${shown}#${key}` : shown);

/** An input's own fault fails it. Any other leaves it pending, for the next run. */
export function outcomeOfFailure(source: string, { code, message }: Failure, sessionId?: string): Outcome {
  const reach = reachOf({ code, message });
  const known = sessionId === undefined ? {} : { sessionId };
  if (code === 'cancelled') return { source, status: 'pending', reason: 'the batch was stopped first' };
  if (reach === 'fatal' || reach === 'temporary') return { source, status: 'pending', error: { code, message } };
  return { source, status: 'failed', ...known, error: { code, message: `${source}: ${message}` } };
}

export const usageOf = (outcomes: readonly Outcome[]): Usage =>
  outcomes.reduce((all, { usage = NO_USAGE }) => addUsage(all, usage), NO_USAGE);

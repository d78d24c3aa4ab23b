import { type Counts, formatClock, formatCount, type Outcome, plural, type Usage } from '@gistree/core';
import type { Hit } from '@gistree/search/schema';

const MOST_LINES = 20;

export const describeCounts = (counts: Counts): string =>
  Object.entries(counts)
    .filter(([status, count]) => count && status !== 'total')
    .map(([status, count]) => `${formatCount(count)} ${status}`)
    .join(', ') || 'No transcripts were found';

export function describeUsage({ calls, inputTokens, outputTokens, costUsd }: Usage): string {
  const cost = costUsd === null ? 'unknown' : `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`;
  return `${plural(calls, 'model call')}, ${formatCount(inputTokens)} tokens in, ${formatCount(outputTokens)} out; cost ${cost}`;
}

function someOf(lines: string[], what: string, most = MOST_LINES): string[] {
  const rest = lines.length - most;
  return rest > 0 ? [...lines.slice(0, most), `… and ${formatCount(rest)} more ${what}; --json lists all`] : lines;
}

/** What a person should know about a batch's items: a few successes, and every kind of trouble. */
export function describeOutcomes(outcomes: readonly Outcome[]): string[] {
  const having = (status: Outcome['status']): Outcome[] => outcomes.filter((outcome) => outcome.status === status);
  const written = [...having('completed'), ...having('partial')];
  const parts = having('skipped').filter(({ partOf }) => partOf);
  const warnings = written.flatMap(({ source, warnings = [] }) =>
    warnings.map((text) => `warning    ${source}: ${text}`),
  );
  const line = ({ status, source, sessionId, cutShort }: Outcome): string =>
    `${status.padEnd(10)} ${source} → ${sessionId}${cutShort ? ' (cut short)' : ''}`;
  const reason = ({ status, source, reason, duplicateOf }: Outcome): string =>
    `${status.padEnd(10)} ${source}: ${reason}${duplicateOf ? ` (${duplicateOf})` : ''}`;
  return [
    ...someOf(having('completed').map(line), 'completed', 10),
    ...(parts.length
      ? [`joined     ${plural(parts.length, 'file')} (chats, notes, copies) to the meetings that they belong to`]
      : []),
    ...someOf(
      having('skipped')
        .filter(({ partOf }) => !partOf)
        .map(reason),
      'skipped',
      10,
    ),
    ...someOf(warnings, 'warnings'),
    ...someOf(having('partial').map(line), 'partial'),
    ...someOf(
      having('pending')
        .filter(({ sessionId }) => sessionId)
        .map(reason),
      'pending',
    ),
    ...someOf(
      having('failed').map(({ error, known }) => `failed     ${error?.message}${known ? ' (as before)' : ''}`),
      'failed',
    ),
  ];
}

export const whoAndWhen = ({ speaker, time }: Pick<Hit, 'speaker' | 'time'>): string[] => [
  ...(speaker ? [speaker] : []),
  ...(time === null ? [] : [formatClock(time)]),
];

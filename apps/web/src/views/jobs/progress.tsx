import type { Outcome } from '@gistree/core';
import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { isBusy } from '../../core.ts';
import { formatNumber, percent } from '../../format.ts';

const ENDS = ['completed', 'unchanged', 'partial', 'failed', 'skipped'] as const;

/** The statuses that some item has, with how many have it. */
export const talliesOf = ({ counts }: Job): [Outcome['status'], number][] =>
  [...ENDS, 'pending' as const].flatMap((status) => (counts[status] ? [[status, counts[status]]] : []));

export const describeTallies = (job: Job): string[] =>
  talliesOf(job).map(([status, count]) => `${formatNumber(count)} ${status}`);

export function Progress({ job }: { job: Job }): VNode {
  const { total, pending } = job.counts;
  return (
    <div
      class={isBusy(job) ? 'progress busy' : 'progress'}
      role="progressbar"
      aria-label="Items that have ended"
      aria-valuemax={total}
      aria-valuenow={total - pending}
    >
      {ENDS.map((status) => (
        <span key={status} class={status} style={{ width: percent(job.counts[status] / (total || 1)) }} />
      ))}
    </div>
  );
}

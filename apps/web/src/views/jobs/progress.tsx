import type { Outcome } from '@gistree/core';
import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { isBusy } from '../../core.ts';
import { formatNumber, percent } from '../../format.ts';

const ENDS = ['completed', 'unchanged', 'partial', 'failed'] as const;

/** The statuses that some item has, with how many have it. */
export const talliesOf = ({ counts }: Job): [Outcome['status'], number][] =>
  ([...ENDS, 'skipped', 'pending'] as const).flatMap((status) => (counts[status] ? [[status, counts[status]]] : []));

export const describeTallies = (job: Job): string[] =>
  talliesOf(job).map(([status, count]) => `${formatNumber(count)} ${status}`);

/** Skipped files are left out: most files of a real archive are no meeting, and would look like work still to do. */
export function Progress({ job }: { job: Job }): VNode {
  const { pending, skipped } = job.counts;
  const total = job.counts.total - skipped;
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

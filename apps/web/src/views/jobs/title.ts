import type { Outcome } from '@gistree/core';
import type { Job } from '@gistree/pipeline/job';
import { useEffect, useState } from 'preact/hooks';
import { counted, formatNumber, subjectOf } from '../../format.ts';
import { parseRoute } from '../../route.ts';
import { api, getJson } from '../../service/api.ts';
import type { Page } from '../../service/resource.ts';

function titleOf({ kind, name, source, schedule, counts, results }: Job, firstItem: string | undefined): string {
  if (kind === 'hierarchy') return name ? `Hierarchy: ${subjectOf(name)}` : 'A hierarchy';
  if (kind === 'dialogue') return `A round of ${parseRoute(results.summary ?? '').path[2] ?? 'a dialogue'}`;
  if (schedule) return `A run of ${schedule}`;
  if (source !== null) return source;
  if (firstItem === undefined) return `An upload of ${counted(counts.total, 'item')}`;
  const origin = firstItem.startsWith('records/') ? 'From the archive' : 'Upload';
  return `${origin}: ${firstItem}${counts.total > 1 ? ` and ${formatNumber(counts.total - 1)} more` : ''}`;
}

/** What a job is about. An upload is known by its first item, which only the list of items has. */
export function useJobTitle(job: Job): string {
  const [firstItem, setFirstItem] = useState<string>();
  useEffect(() => {
    if (job.kind !== 'meetings' || job.source !== null) return;
    getJson<Page<Outcome>>(api(['jobs', job.id, 'items'], { limit: 1 })).then(
      ({ items }) => setFirstItem(items[0]?.source),
      // The title can do without it.
      () => {},
    );
  }, [job.id]);
  return titleOf(job, firstItem);
}

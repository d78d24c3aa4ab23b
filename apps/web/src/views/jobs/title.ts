import type { Job } from '@gistree/pipeline/job';
import { subjectOf } from '../../format.ts';

/** What a job is about. */
export function titleOf({ kind, title, name, source, schedule }: Job): string {
  if (kind === 'hierarchy') return name ? `Hierarchy: ${subjectOf(name, title)}` : 'A hierarchy';
  if (kind === 'dialogue') return `A round of ${title ?? 'a dialogue'}`;
  if (schedule) return `A run of ${schedule}`;
  return source ?? (title ? `Upload: ${title}` : 'Meetings of the archive');
}

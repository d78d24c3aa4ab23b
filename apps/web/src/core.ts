// What the viewer takes from the packages at run time. Their main entry points would bring Node and zod along.
import type { SURE as CORE_SURE } from '@gistree/core';
import type { Job } from '@gistree/pipeline/job';

export { formatClock, formatLength } from '@gistree/core/dates';
export { messageOf } from '@gistree/core/errors';
export { at, floorIndex, groupBy, sum } from '@gistree/core/lists';
export { answerQuoteOf, joinQuotes, piecesOf } from '@gistree/core/quotes';

/** Its type holds it equal to the archive's own threshold. */
export const SURE: typeof CORE_SURE = 0.6;

export const isBusy = (job: Job): boolean => ['queued', 'running'].includes(job.status);

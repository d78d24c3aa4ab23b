import type { Indexing } from '@gistree/pipeline';
import { z } from 'zod';

export const limitOf = (usual: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(100).default(usual);
export const offset = z.int().min(0).max(1e6).default(0).describe('How many to skip');

/** Null and false are left out of rows, which saves a third of their tokens. */
export const lean = <Row extends object>(row: Row): { [Key in keyof Row]: Exclude<Row[Key], null> } =>
  Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null && value !== false)) as never;

/** What to say after `count` rows of a page that began at `from`. */
export function rest(
  page: { hasMore: boolean; indexing?: Indexing },
  rows: number,
  count: number,
  from: number,
): string {
  const { hasMore, indexing } = page;
  return [
    (hasMore || count < rows) && `There are more: call again with offset ${from + count}.`,
    indexing &&
      `Only ${indexing.done} of ${indexing.total} new meetings are indexed yet: call again soon for the rest.`,
  ]
    .filter(Boolean)
    .join(' ');
}

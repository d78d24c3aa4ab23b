import { at } from '@gistree/core';
import { z } from 'zod';

export const pageQuery = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().optional().describe("The previous page's `next`"),
};

export const pageOf = <Row extends z.ZodType>(
  row: Row,
): z.ZodObject<{ items: z.ZodArray<Row>; next: z.ZodNullable<z.ZodString> }> =>
  z.object({
    items: z.array(row),
    next: z.string().nullable().describe('The cursor of the next page; null on the last'),
  });

export const indexing = z
  .object({ done: z.int(), total: z.int() })
  .nullable()
  .describe('Not null while meetings are still being indexed, and so may be missing from the answer');

export const numberedCursor = z.coerce.number().int().min(0).default(0).describe("The previous page's `next`");

/** The first rows of what is left after a cursor, and the cursor that follows them. */
export function firstPage<Row>(
  rest: readonly Row[],
  limit: number,
  cursorOf: (row: Row) => string,
): { items: Row[]; next: string | null } {
  const items = rest.slice(0, limit);
  return { items, next: rest.length > limit ? cursorOf(at(items, limit - 1)) : null };
}

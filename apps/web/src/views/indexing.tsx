import type { VNode } from 'preact';
import { counted, formatNumber } from '../format.ts';
import type { Loading, Page } from '../service/resource.ts';

export interface Indexed {
  indexing?: { done: number; total: number } | null;
}

export type Found<Row> = Page<Row> & Indexed;

/** An answer from an index that is catching up is asked for again until it is whole. */
export const UNTIL_INDEXED: Loading<Indexed> = { keep: true, poll: ({ indexing }) => Boolean(indexing) && 1500 };

export function Indexing({ of: { indexing = null } }: { of: Indexed }): VNode | null {
  return (
    indexing && (
      <p class="notice" role="status">
        The index is catching up: {formatNumber(indexing.done)} of {counted(indexing.total, 'meeting')} so far. More may
        appear here.
      </p>
    )
  );
}

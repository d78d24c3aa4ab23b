import type { VNode } from 'preact';
import { counted, formatNumber } from '../format.ts';
import type { Loading, Page } from '../service/resource.ts';

export interface Found<Row> extends Page<Row> {
  indexing: { done: number; total: number } | null;
}

/** An answer from an index that is catching up is asked for again until it is whole. */
export const UNTIL_INDEXED: Loading<Found<unknown>> = { keep: true, poll: ({ indexing }) => indexing !== null && 1500 };

export function Indexing({ of: { indexing } }: { of: Found<unknown> }): VNode | null {
  return (
    indexing && (
      <p class="notice" role="status">
        The index is catching up: {formatNumber(indexing.done)} of {counted(indexing.total, 'meeting')} so far. More may
        appear here.
      </p>
    )
  );
}

/** The API's links start at the server's root, and the viewer may be served below one. */
export const hashOf = (link: string): string => link.replace(/^[^#]*/, '');

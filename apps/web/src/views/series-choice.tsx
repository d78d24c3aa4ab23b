import type { Series } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { Choice } from '../parts/fields.tsx';
import type { Route } from '../route.ts';
import { api } from '../service/api.ts';
import { type Resource, useJson } from '../service/resource.ts';

export const useSeries = (): Resource<{ items: Series[] }> => useJson(api(['series']));

/** Nothing, in an archive without series. */
export function SeriesChoice({ query }: Pick<Route, 'query'>): VNode | null {
  const known = useSeries().data?.items.map(({ name }) => name) ?? [];
  const names = [...known, query.series ?? []].flat().sort();
  if (!names.length) return null;
  const choices = { '': 'All', ...Object.fromEntries(names.map((name) => [name, name])) };
  return <Choice label="Series" name="series" of={choices} query={query} />;
}

import type { MeetingPage } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { counted } from '../format.ts';
import { Filter, Period } from '../parts/fields.tsx';
import { Facts, Page } from '../parts/page.tsx';
import { Empty, Loaded, More } from '../parts/states.tsx';
import { hrefOf, type Route } from '../route.ts';
import { api } from '../service/api.ts';
import { usePages } from '../service/resource.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from './indexing.tsx';
import { AddTranscripts, EmptyArchive, MeetingsByMonth } from './meeting-list.tsx';
import { SeriesChoice } from './series-choice.tsx';

export function Archive({ query }: Pick<Route, 'query'>): VNode {
  const { q, series, speaker, person, from, to } = query;
  const filter = { q, series, speaker, person, from, to };
  const meetings = usePages<MeetingPage & Indexed>(api(['meetings'], filter), UNTIL_INDEXED);
  const isFiltered = Object.values(filter).some(Boolean);
  const total = meetings.data?.total;
  const search = q && (
    <a href={hrefOf(['search'], { q, series, speaker: speaker ?? person, from, to })}>Search what was said for “{q}”</a>
  );
  return (
    <Page
      title="Meetings"
      lead={
        <div role="status">
          <Facts
            of={[
              total === undefined ? '\u00a0' : counted(total, 'meeting') + (isFiltered ? ' found' : ''),
              total && search,
            ]}
          />
        </div>
      }
      tools={<AddTranscripts />}
    >
      <search class="filters">
        <Filter label="Filter" name="q" type="search" placeholder="A title, a headline or a month" query={query} />
        <SeriesChoice query={query} />
        <Filter
          label={person === undefined ? 'Speaker' : 'Spoke or typed'}
          name={person === undefined ? 'speaker' : 'person'}
          placeholder="Anyone"
          query={query}
        />
        <Period query={query} />
      </search>
      <Loaded from={meetings}>
        {(list) => (
          <>
            <Indexing of={list} />
            <MeetingsByMonth items={list.items} />
            {!list.items.length &&
              !list.indexing &&
              (isFiltered ? (
                <Empty title="No meeting matches">{search || 'Try fewer filters.'}</Empty>
              ) : (
                <EmptyArchive />
              ))}
          </>
        )}
      </Loaded>
      <More of={meetings} />
    </Page>
  );
}

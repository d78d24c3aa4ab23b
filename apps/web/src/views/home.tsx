import type { MeetingPage, Series } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { counted, formatDay } from '../format.ts';
import { onSubmit } from '../parts/fields.tsx';
import { Facts, Page, Section } from '../parts/page.tsx';
import { Loaded } from '../parts/states.tsx';
import { go, hrefOf, seriesHref } from '../route.ts';
import { api } from '../service/api.ts';
import { useJson } from '../service/resource.ts';
import { useKept } from '../visit.ts';
import { AddTranscripts, EmptyArchive, MeetingsByMonth } from './meeting-list.tsx';
import { wishForAnswer } from './search/answer.tsx';
import { useSeries } from './series-choice.tsx';

const [RECENT, FIRST_SERIES] = [12, 8];

function SeriesCards({ items }: { items: Series[] }): VNode {
  const [isWhole, setWhole] = useKept('all series', false);
  const latestFirst = items.toSorted((a, b) => b.to.localeCompare(a.to));
  return (
    <Section title="Series" count={items.length}>
      <ul class="cards">
        {(isWhole ? latestFirst : latestFirst.slice(0, FIRST_SERIES)).map(({ name, meetings, to }) => (
          <li key={name}>
            <a href={seriesHref(name)}>
              <b dir="auto">{name}</b>
              <Facts of={[counted(meetings, 'meeting'), `Last on ${formatDay(to)}`]} />
            </a>
          </li>
        ))}
      </ul>
      {items.length > FIRST_SERIES && (
        <button type="button" class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show all ${items.length}`}
        </button>
      )}
    </Section>
  );
}

function search({ q = '' }: Record<string, string | undefined>): void {
  go(hrefOf(['search'], { q }));
  wishForAnswer({ q });
}

export function Home(): VNode {
  const [meetings, series] = [useJson<MeetingPage>(api(['meetings'], { limit: RECENT })), useSeries()];
  return (
    <Page
      title="The archive"
      lead={meetings.data ? counted(meetings.data.total, 'meeting') : '\u00a0'}
      tools={
        <>
          {Boolean(meetings.data?.total) && (
            <a class="button" href={hrefOf(['digest'])}>
              Catch up
            </a>
          )}
          <AddTranscripts />
        </>
      }
    >
      <form class="filters" onSubmit={onSubmit(search)}>
        <label class="field search">
          <span>Search or ask</span>
          <input name="q" type="search" placeholder="Some words, or a question" autocomplete="off" required />
        </label>
        <button type="submit" class="primary">
          Find
        </button>
      </form>
      <Loaded from={series}>{({ items }) => items.length > 0 && <SeriesCards items={items} />}</Loaded>
      <Loaded from={meetings}>
        {({ items, total }) =>
          total ? (
            <Section title="Recent meetings">
              <MeetingsByMonth items={items} />
              <a class="button more" href={hrefOf(['meetings'])}>
                All meetings
              </a>
            </Section>
          ) : (
            <EmptyArchive />
          )
        }
      </Loaded>
    </Page>
  );
}

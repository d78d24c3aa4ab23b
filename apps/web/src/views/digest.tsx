import type { Digest, MeetingPage } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { formatDay, nameOfMeeting } from '../format.ts';
import { isBackwards, Period } from '../parts/fields.tsx';
import { Page, Section } from '../parts/page.tsx';
import { Empty, Loaded, Status } from '../parts/states.tsx';
import { meetingHref, type Route, seriesHref } from '../route.ts';
import { api } from '../service/api.ts';
import { useJson } from '../service/resource.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from './indexing.tsx';
import { ItemShelf } from './items/item-list.tsx';
import { SeriesChoice } from './series-choice.tsx';

function Part({ name, meetings, decisions, actions, updates }: Digest['series'][number]): VNode {
  return (
    <section class="part">
      <h2>{name ? <a href={seriesHref(name)}>{name}</a> : 'In no series'}</h2>
      <div class="shelf">
        <Section title="Meetings" count={meetings.length}>
          <ul class="rows">
            {meetings.map((meeting) => (
              <li key={meeting.sessionId} class="row">
                <h3>
                  <a class="cover" href={meetingHref(meeting.sessionId)} dir="auto">
                    {nameOfMeeting(meeting)}
                  </a>{' '}
                  {meeting.isPartial && <Status of="partial" />}{' '}
                  {!meeting.itemsSought && <Status of="items not looked for" />}
                </h3>
                <p dir="auto">{meeting.headline}</p>
              </li>
            ))}
          </ul>
        </Section>
      </div>
      <ItemShelf title="Decisions" items={decisions} />
      <ItemShelf title="Action items" items={actions} />
      <ItemShelf title="Earlier items" items={updates} />
    </section>
  );
}

function Parts({ query: { series, from, to } }: Pick<Route, 'query'>): VNode {
  return (
    <Loaded from={useJson<Digest & Indexed>(api(['digest'], { series, from, to }), UNTIL_INDEXED)}>
      {(digest) => (
        <>
          <Indexing of={digest} />
          <p class="tally" role="status">
            {formatDay(digest.from)} to {formatDay(digest.to)}
          </p>
          {digest.series.map((part) => (
            <Part key={part.name} {...part} />
          ))}
          {!digest.series.length && <Empty title="No meeting in this period" />}
        </>
      )}
    </Loaded>
  );
}

/** Without days, it is the week that ends with the latest meeting. */
export function DigestView({ query }: Pick<Route, 'query'>): VNode {
  const latest = useJson<MeetingPage>(api(['meetings'], { series: query.series, limit: 1 }));
  return (
    <Page title="Digest" lead="What happened in a period, by series.">
      <search class="filters">
        <SeriesChoice query={query} />
        <Period query={query} />
      </search>
      <Loaded from={latest}>
        {({ items: [last] }) =>
          !isBackwards(query) && (
            <Parts query={query.from || query.to ? query : { ...query, to: last?.sessionId.slice(0, 10) }} />
          )
        }
      </Loaded>
    </Page>
  );
}

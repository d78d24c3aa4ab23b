import type { Digest, MeetingPage } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { formatDay, nameOfMeeting } from '../format.ts';
import { isBackwards, Period } from '../parts/fields.tsx';
import { Page, Section } from '../parts/page.tsx';
import { Empty, Loaded, Status } from '../parts/states.tsx';
import { amendQuery, hrefOf, meetingHref, type Route, seriesHref } from '../route.ts';
import { api } from '../service/api.ts';
import { useJson } from '../service/resource.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from './indexing.tsx';
import { ItemShelf } from './items/item-list.tsx';
import { SeriesChoice } from './series-choice.tsx';

function Part({
  name,
  meetings,
  decisions,
  actions,
  updates,
  from,
  to,
}: Digest['series'][number] & Pick<Digest, 'from' | 'to'>): VNode {
  const unsure = (kind: string): string =>
    hrefOf(['actions'], { kind, series: name, from, to, unsure: 'true', by: 'meeting' });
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
      <p class="tally">
        Unsure items are left out here. See all the <a href={unsure('decision')}>decisions</a> or{' '}
        <a href={unsure('action')}>action items</a>.
      </p>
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
            <Part key={part.name} {...part} from={digest.from} to={digest.to} />
          ))}
          {!digest.series.length && <Empty title="No meeting in this period" />}
        </>
      )}
    </Loaded>
  );
}

const SPANS = { 'A week': 7, 'Two weeks': 14, 'A month': 31 };

/** The period of so many days that ends on `to`. */
const spanOf = (days: number, to: string): { from: string; to: string } => ({
  from: new Date(Date.parse(to) - (days - 1) * 86_400_000).toISOString().slice(0, 10),
  to,
});

/** Without days, it is the week that ends with the latest meeting. */
export function DigestView({ query: given }: Pick<Route, 'query'>): VNode {
  const latest = useJson<MeetingPage>(api(['meetings'], { series: given.series, limit: 1 }));
  const lastDay = latest.data?.items[0]?.sessionId.slice(0, 10);
  const query = given.from || given.to || !lastDay ? given : { ...given, ...spanOf(SPANS['A week'], lastDay) };
  return (
    <Page title="Digest" lead="What happened in a period, by series.">
      <search class="filters">
        <SeriesChoice query={query} />
        <Period query={given} />
        {lastDay && (
          <div class="tools">
            {Object.entries(SPANS).map(([label, days]) => {
              const span = spanOf(days, lastDay);
              const isChosen = span.from === query.from && span.to === query.to;
              return (
                <button key={label} type="button" aria-pressed={isChosen} onClick={() => amendQuery(span)}>
                  {label}
                </button>
              );
            })}
            <span class="place">up to the latest meeting</span>
          </div>
        )}
      </search>
      <Loaded from={latest}>{() => !isBackwards(query) && <Parts query={query} />}</Loaded>
    </Page>
  );
}

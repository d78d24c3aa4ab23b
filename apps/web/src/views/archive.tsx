import type { Listing } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { groupBy } from '../core.ts';
import { counted, formatLength, formatMonth, formatWeekday, timeOfSession } from '../format.ts';
import { Filter, Period } from '../parts/fields.tsx';
import { Facts, Page, Section } from '../parts/page.tsx';
import { Empty, Loaded, More, Status } from '../parts/states.tsx';
import { hrefOf, meetingHref, type Route } from '../route.ts';
import { api } from '../service/api.ts';
import { type Page as PageOf, usePages } from '../service/resource.ts';

function Row({ listing }: { listing: Listing }): VNode {
  const { sessionId, title, headline, date, duration, speakers, decisions, actionItems, status } = listing;
  return (
    <li class="row dated">
      <time class="day" dateTime={sessionId.slice(0, 10)}>
        <b>{Number(sessionId.slice(8, 10))}</b> {formatWeekday(sessionId)}
      </time>
      <div>
        <h3>
          <a class="cover" href={meetingHref(sessionId)} dir="auto">
            {title}
          </a>{' '}
          {status === 'partial' && <Status of={listing.cutShort ? 'cut_short' : status} />}
        </h3>
        {headline !== title && <p dir="auto">{headline}</p>}
        <Facts
          of={[
            date === null ? 'Date guessed' : timeOfSession(sessionId),
            duration !== null && formatLength(duration),
            speakers && counted(speakers, 'speaker'),
            decisions && counted(decisions, 'decision'),
            actionItems && counted(actionItems, 'action item'),
            decisions === null && 'Items not looked for',
          ]}
        />
      </div>
    </li>
  );
}

export function Archive({ query }: Pick<Route, 'query'>): VNode {
  const { q, from, to } = query;
  const meetings = usePages<PageOf<Listing> & { total: number }>(api(['meetings'], { q, from, to }), { keep: true });
  const isFiltered = Boolean(q || from || to);
  const total = meetings.data?.total;
  const search = q && <a href={hrefOf(['search'], { q, from, to })}>Search what was said for “{q}”</a>;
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
      tools={
        <a class="button" href={hrefOf(['jobs'])}>
          Add transcripts
        </a>
      }
    >
      <search class="filters">
        <Filter label="Filter" name="q" type="search" placeholder="Words in a title or headline" query={query} />
        <Period query={query} />
      </search>
      <Loaded from={meetings}>
        {({ items }) => (
          <>
            {[...groupBy(items, ({ sessionId }) => formatMonth(sessionId))].map(([month, listings]) => (
              <div class="shelf" key={month}>
                <Section title={month}>
                  <ul class="rows">
                    {listings.map((listing) => (
                      <Row key={listing.sessionId} listing={listing} />
                    ))}
                  </ul>
                </Section>
              </div>
            ))}
            {!items.length && isFiltered && (
              <Empty title="No meeting matches">{search || 'Try a longer period.'}</Empty>
            )}
            {!items.length && !isFiltered && (
              <Empty title="The archive is empty">
                Drop transcripts anywhere on this page, or <a href={hrefOf(['jobs'])}>choose some</a>.
              </Empty>
            )}
          </>
        )}
      </Loaded>
      <More of={meetings} />
    </Page>
  );
}

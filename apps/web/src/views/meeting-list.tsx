import type { Listing } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { formatLength, groupBy } from '../core.ts';
import { counted, formatMonth, formatWeekday, seriesBeside, timeOfSession } from '../format.ts';
import { Facts, Section } from '../parts/page.tsx';
import { Empty, Status } from '../parts/states.tsx';
import { hrefOf, meetingHref } from '../route.ts';
import { useAbilities } from '../service/abilities.ts';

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
            seriesBeside(listing),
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

export function MeetingsByMonth({ items }: { items: Listing[] }): VNode {
  return (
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
    </>
  );
}

export function EmptyArchive(): VNode {
  return (
    <Empty title="The archive is empty">
      {useAbilities().mayWrite && (
        <>
          Drop transcripts anywhere on this page, or <a href={hrefOf(['jobs'])}>choose some</a>.
        </>
      )}
    </Empty>
  );
}

export const AddTranscripts = (): VNode | null =>
  useAbilities().mayWrite ? (
    <a class="button" href={hrefOf(['jobs'])}>
      Add transcripts
    </a>
  ) : null;

import type { Brief, MeetingPage } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { counted, formatDay, nameOfMeeting } from '../format.ts';
import { Fold } from '../parts/fold.tsx';
import { Facts, Page, Section, Tabs } from '../parts/page.tsx';
import { Empty, Loaded, More, Status } from '../parts/states.tsx';
import { hrefOf, meetingHref, seriesHref } from '../route.ts';
import { api } from '../service/api.ts';
import { useJson, usePages } from '../service/resource.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from './indexing.tsx';
import { NOBODY, SureFirst } from './items/found-items.tsx';
import { ItemList, ItemShelf } from './items/item-list.tsx';
import { Summary } from './meeting/overview.tsx';
import { MeetingsByMonth } from './meeting-list.tsx';
import { useSeries } from './series-choice.tsx';

const TABS = { '': 'Brief', meetings: 'Meetings', items: 'Open items' };

function LastMeeting({ meeting, unsure }: { meeting: Brief['last'] } & Pick<Brief, 'unsure'>): VNode {
  return (
    <li class="row">
      <h3>
        <a href={meetingHref(meeting.sessionId)}>{nameOfMeeting(meeting)}</a>{' '}
        {meeting.isPartial && <Status of="partial" />}
      </h3>
      <Summary of={meeting} />
      {!meeting.itemsSought && <p class="notice">Its items were not looked for.</p>}
      {unsure.length > 0 && (
        <Fold
          name={`unsure ${meeting.sessionId}`}
          class="unsure"
          summary={`${unsure.length} unsure: check against the words`}
        >
          <ItemList items={unsure} known="meeting" />
        </Fold>
      )}
    </li>
  );
}

function BriefOf({ series }: { series: string }): VNode {
  return (
    <Loaded from={useJson<Brief & Indexed>(api(['brief'], { series }), UNTIL_INDEXED)}>
      {({ last, sameDay, people, seemSettled, questions, decisions, unsure, indexing }) => (
        <>
          <Indexing of={{ indexing }} />
          <div class="shelf">
            <Section title="Last time">
              <ul class="rows">
                {[last, ...sameDay].map((meeting) => (
                  <LastMeeting
                    key={meeting.sessionId}
                    meeting={meeting}
                    unsure={unsure.filter(({ sessionId }) => sessionId === meeting.sessionId)}
                  />
                ))}
              </ul>
            </Section>
          </div>
          <ItemShelf title="Recent decisions" items={decisions} />
          {people.map(({ name, items }) => (
            <ItemShelf key={name} title={`To do: ${name ?? NOBODY}`} items={items} known="owner" />
          ))}
          <ItemShelf title="Seem settled" items={seemSettled} />
          <ItemShelf title="Open questions" items={questions} />
        </>
      )}
    </Loaded>
  );
}

function MeetingsOf({ series }: { series: string }): VNode {
  const meetings = usePages<MeetingPage>(api(['meetings'], { series }));
  return (
    <>
      <Loaded from={meetings}>{({ items }) => <MeetingsByMonth items={items} />}</Loaded>
      <More of={meetings} />
    </>
  );
}

export function SeriesView({ name, tab = '' }: { name: string; tab: string | undefined }): VNode {
  const own = useSeries().data?.items.find((series) => series.name === name);
  return (
    <Page
      title={name}
      eyebrow="Series"
      lead={
        <Facts
          of={own ? [counted(own.meetings, 'meeting'), `${formatDay(own.from)} to ${formatDay(own.to)}`] : ['\u00a0']}
        />
      }
      tools={
        <>
          <a class="button" href={hrefOf(['digest'], { series: name })}>
            Catch up
          </a>
          <a class="button" href={hrefOf(['search'], { series: name })}>
            Search this series
          </a>
        </>
      }
    >
      <Tabs
        label="This series"
        reminder={name}
        tabs={Object.entries(TABS).map(([each, label]) => ({
          label,
          href: each ? seriesHref(name, each) : seriesHref(name),
          isCurrent: each === tab,
        }))}
      />
      {tab === '' && <BriefOf series={name} />}
      {tab === 'meetings' && <MeetingsOf series={name} />}
      {tab === 'items' && (
        <SureFirst filter={{ series: name, status: 'open' }} order="meeting" what="open action items" />
      )}
      {!(tab in TABS) && <Empty title="A series has no such page" />}
    </Page>
  );
}

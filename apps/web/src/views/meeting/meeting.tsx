import type { MeetingRecord } from '@gistree/core';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatLength } from '../../core.ts';
import { counted, formatFullDay, nameOfMeeting, timeOfSession } from '../../format.ts';
import { forReaders } from '../../messages.ts';
import { Facts, Page, Tabs } from '../../parts/page.tsx';
import { Picture } from '../../parts/picture.tsx';
import { Empty, LoadedPage, Status, Warnings } from '../../parts/states.tsx';
import { hrefOf, meetingHref, type Route, seriesHref } from '../../route.ts';
import { api } from '../../service/api.ts';
import { useJson } from '../../service/resource.ts';
import { Files } from './files.tsx';
import { Overview } from './overview.tsx';
import { lengthOf, type Reading, readingOf } from './reading.ts';
import { Timeline } from './timeline.tsx';
import { Tools } from './tools.tsx';
import { Transcript } from './transcript.tsx';
import { Tree } from './tree.tsx';

const TABS = {
  '': 'Overview',
  tree: 'Tree',
  timeline: 'Timeline',
  transcript: 'Transcript',
  picture: 'Picture',
  files: 'Files',
};

function Gaps({ reading: { record, placeOf } }: { reading: Reading }): VNode {
  return (
    <div class="notice warn">
      <p>
        <strong>These notes are partial.</strong> The transcript is whole, but the model did not write all of the notes,
        and the offline engine stood in. Retry the job, or run it again, to redo them.
      </p>
      <ul>
        {record.gaps.map(({ first, last, reason }) => (
          <li key={`${first} ${reason}`}>
            <a href={meetingHref(record.sessionId, { u: first })}>
              {placeOf(first)} to {placeOf(last)}
            </a>
            : {forReaders(reason)}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Content({ reading, tab, path, query }: Route & { reading: Reading; tab: string }): VNode {
  const { sessionId, title } = reading.record;
  if (tab === '') return <Overview reading={reading} />;
  if (tab === 'tree') return <Tree reading={reading} query={query} />;
  if (tab === 'timeline') return <Timeline reading={reading} />;
  if (tab === 'transcript') return <Transcript reading={reading} query={query} />;
  if (tab === 'files') return <Files sessionId={sessionId} path={path} query={query} />;
  if (tab !== 'picture') return <Empty title="A meeting has no such page" />;
  const missing = <Empty title="This meeting has no picture">It has too few topics to draw.</Empty>;
  return (
    <Picture name={sessionId} alt={`The topics of ${title}. The timeline lists them as text.`} missing={missing} />
  );
}

function MeetingPage({ record, path, query }: Route & { record: MeetingRecord }): VNode {
  const reading = useMemo(() => readingOf(record), [record]);
  const length = useMemo(() => lengthOf(record), [record]);
  const { sessionId, title, date, status, model, engine, series } = record;
  const [tab = query.u === undefined && query.item === undefined ? '' : 'transcript', ...rest] = path;
  const speakers = [...reading.voices.keys()].filter((name) => name !== null).length;
  const when = date === null ? 'Date guessed from the file’s last change' : timeOfSession(sessionId);
  return (
    <Page
      title={title}
      eyebrow={
        <Facts
          of={[
            series && <a href={seriesHref(series)}>{series}</a>,
            formatFullDay(sessionId),
            when,
            status === 'partial' && <Status of={record.cutShort ? 'cut_short' : status} />,
          ]}
        />
      }
      lead={
        <Facts
          of={[
            length !== null && formatLength(length),
            speakers && counted(speakers, 'speaker'),
            `Notes by ${model ?? `the ${engine} engine`}`,
          ]}
        />
      }
      tools={<Tools record={record} />}
    >
      {record.gaps.length > 0 && <Gaps reading={reading} />}
      <Warnings of={record.warnings} />
      <Tabs
        label="This meeting"
        reminder={nameOfMeeting(record)}
        tabs={Object.entries(TABS).map(([name, label]) => ({
          label,
          href: name ? hrefOf(['meetings', sessionId, name]) : meetingHref(sessionId),
          isCurrent: name === tab,
        }))}
      />
      <Content reading={reading} tab={tab} path={rest} query={query} />
    </Page>
  );
}

export function Meeting({ id, ...route }: Route & { id: string }): VNode {
  return (
    <LoadedPage from={useJson<MeetingRecord>(api(['meetings', id]))} what="meeting" back="#/meetings">
      {(record) => <MeetingPage record={record} {...route} />}
    </LoadedPage>
  );
}

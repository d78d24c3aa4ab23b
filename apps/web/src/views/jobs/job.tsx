import type { Outcome } from '@gistree/core';
import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { isBusy } from '../../core.ts';
import { capitalised, counted, formatMoment, formatNumber, inWords } from '../../format.ts';
import { forReaders } from '../../messages.ts';
import { Facts, Page, Tabs } from '../../parts/page.tsx';
import { Picture } from '../../parts/picture.tsx';
import { Problem } from '../../parts/problem.tsx';
import { Loaded, LoadedPage, More, Status } from '../../parts/states.tsx';
import { hrefOf, meetingHref, parseRoute, type Route } from '../../route.ts';
import { useAbilities } from '../../service/abilities.ts';
import { api, post } from '../../service/api.ts';
import { type Page as PageOf, useJson, usePages } from '../../service/resource.ts';
import { useTask } from '../../service/task.ts';
import { draftOf } from '../new-hierarchy.tsx';
import { Progress, talliesOf } from './progress.tsx';
import { Questions } from './questions.tsx';
import { titleOf } from './title.ts';

const STAGES: Record<Exclude<keyof Job['stages'], 'done'>, string> = {
  waiting: 'waiting',
  // A short meeting is read, summarised and written in this one step.
  chunk: 'under way',
  summarize: 'being summarised',
  combine: 'being combined',
  assemble: 'being written',
};

/** With more skipped files than this, the list of all items hides the meetings. */
const MANY_SKIPPED = 10;

const firstTabOf = ({ counts }: Job): string =>
  (counts.skipped > MANY_SKIPPED &&
    (['failed', 'partial', 'completed', 'unchanged'] as const).find((status) => counts[status])) ||
  'all';

/** `folder` is the job's source, which the page's title has. */
function OutcomeRow({ outcome, folder }: { outcome: Outcome; folder: Job['source'] }): VNode {
  const { source, status, sessionId, error, reason, warnings = [], known } = outcome;
  const start = `${folder?.replace(/\/$/, '')}/`;
  const name = source.startsWith(start) ? source.slice(start.length) : source;
  const isThere = sessionId && ['completed', 'partial', 'unchanged'].includes(status);
  return (
    <li class="row split">
      <div>
        <h2>
          {isThere ? (
            <a class="cover" href={meetingHref(sessionId)}>
              {name}
            </a>
          ) : (
            name
          )}
        </h2>
        {error && <p class="cause">{capitalised(forReaders(error.message.replace(`${source}: `, '')))}</p>}
        {[reason ?? [], warnings].flat().map((remark) => (
          <p key={remark}>{capitalised(forReaders(remark))}</p>
        ))}
        <Facts of={[sessionId, known && 'It failed the same way before']} />
      </div>
      <Status of={status} />
    </li>
  );
}

function Outcomes({ job, status }: { job: Job; status: string }): VNode {
  const outcomes = usePages<PageOf<Outcome>>(
    api(['jobs', job.id, 'items'], { status: status === 'all' ? null : status }),
  );
  const state = JSON.stringify([job.status, job.attempt, job.counts]);
  const shown = useRef(state);
  useEffect(() => {
    if (shown.current !== state) outcomes.reload();
    shown.current = state;
  }, [state]);
  const choices = [['all', job.counts.total] as const, ...talliesOf(job)];
  return (
    <>
      <Tabs
        label="Items by status"
        tabs={choices.map(([name, count]) => ({
          label: `${inWords(name)} ${formatNumber(count)}`,
          href: hrefOf(['jobs', job.id], { status: name }),
          isCurrent: name === status,
        }))}
      />
      <Loaded from={outcomes}>
        {({ items }) =>
          items.length ? (
            <ul class="rows files">
              {items.map((outcome, index) => (
                <OutcomeRow key={`${index} ${outcome.source}`} outcome={outcome} folder={job.source} />
              ))}
            </ul>
          ) : (
            <p class="none">{isBusy(job) ? 'Each item appears here when it ends.' : 'No items.'}</p>
          )
        }
      </Loaded>
      <More of={outcomes} />
    </>
  );
}

/** What a hierarchy's or a dialogue's job made. Its results are routes, which hold the name. */
function Result({ job: { results } }: { job: Job }): VNode | null {
  const [, section = '', name] = parseRoute(results.hierarchy ?? results.summary ?? '').path;
  if (!name) return null;
  return (
    <>
      <p class="result">
        <a class="button primary" href={hrefOf([section, name])}>
          Open the {results.hierarchy ? 'hierarchy' : 'dialogue'}
        </a>
      </p>
      {results.picture && <Picture name={name} alt="The hierarchy, drawn" />}
    </>
  );
}

function usageOf({ usage: { calls, inputTokens, outputTokens, costUsd } }: Job): string[] {
  const cost = costUsd === null ? 'price unknown' : `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`;
  return calls ? [counted(calls, 'model call'), counted(inputTokens + outputTokens, 'token'), cost] : [];
}

function JobPage({ job, query, reload }: { job: Job; reload(): void } & Pick<Route, 'query'>): VNode {
  const { id, kind, status, created, finished, attempt, cancelRequested, error, stages } = job;
  const [task, { mayWrite }] = [useTask(), useAbilities()];
  const isOpen = isBusy(job) || status === 'needs_input';
  const order = isOpen ? 'cancel' : ['partial', 'failed', 'cancelled'].includes(status) && 'retry';
  const underWay = Object.entries(STAGES).map(([stage, words]) => {
    const count = stages[stage as keyof typeof STAGES];
    return count && `${formatNumber(count)} ${words}`;
  });
  return (
    <Page
      title={titleOf(job)}
      eyebrow={<Facts of={['Job', formatMoment(created)]} />}
      lead={
        <div role="status">
          <Facts
            of={[
              <Status key="status" of={status} />,
              isBusy(job) && cancelRequested && 'Stopping',
              !isOpen && finished && `Ended ${formatMoment(finished)}`,
              kind === 'meetings' && attempt > 1 && `Attempt ${attempt}`,
              ...usageOf(job),
            ]}
          />
        </div>
      }
      tools={
        mayWrite &&
        order && (
          <button
            type="button"
            aria-busy={task.isRunning}
            onClick={() => task.run(() => post(api(['jobs', id, order])).finally(reload))}
          >
            {order === 'cancel' ? 'Cancel the job' : 'Retry what is not done'}
          </button>
        )
      }
    >
      <Problem error={task.error} />
      <Problem error={error?.message} />
      {status !== 'completed' && draftOf(id) && <a href={hrefOf(['hierarchies'], { draft: id })}>Edit the text</a>}
      {(kind === 'meetings' || isBusy(job)) && <Progress job={job} />}
      {isBusy(job) && <Facts of={underWay} />}
      {mayWrite && status === 'needs_input' && <Questions key={attempt} job={job} onAnswered={reload} />}
      {kind === 'meetings' ? <Outcomes job={job} status={query.status ?? firstTabOf(job)} /> : <Result job={job} />}
    </Page>
  );
}

export function JobView({ id, query }: { id: string } & Pick<Route, 'query'>): VNode {
  const job = useJson<Job>(api(['jobs', id]), { poll: (data) => isBusy(data) && 600 });
  return (
    <LoadedPage from={job} what="job" back={hrefOf(['jobs'])}>
      {(data) => <JobPage job={data} query={query} reload={job.reload} />}
    </LoadedPage>
  );
}

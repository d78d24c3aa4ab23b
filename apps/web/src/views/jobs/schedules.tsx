import type { Schedule } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { counted, formatMoment } from '../../format.ts';
import { Facts, Page } from '../../parts/page.tsx';
import { Empty, Loaded, More, Status } from '../../parts/states.tsx';
import { hrefOf } from '../../route.ts';
import { api } from '../../service/api.ts';
import { type Page as PageOf, usePages } from '../../service/resource.ts';

function ScheduleRow({ schedule }: { schedule: Schedule }): VNode {
  const { name, cron, timezone, source, nextRun, lastRun, lastSuccess, newFailures } = schedule;
  return (
    <li class="row schedule">
      <div>
        <h2>{name}</h2>
        <p>{source}</p>
        <Facts of={[<code key="cron">{cron}</code>, timezone]} />
      </div>
      <dl class="pairs">
        <div>
          <dt>Next run</dt>
          <dd>{formatMoment(nextRun)}</dd>
        </div>
        <div>
          <dt>Last run</dt>
          <dd>
            {lastRun ? (
              <>
                <a href={hrefOf(['jobs', lastRun.jobId])}>{formatMoment(lastRun.at)}</a> <Status of={lastRun.status} />
              </>
            ) : (
              'Not yet'
            )}
            {newFailures > 0 && <p class="cause">{counted(newFailures, 'new failure')}</p>}
          </dd>
        </div>
        <div>
          <dt>Last whole run</dt>
          <dd>{lastSuccess ? formatMoment(lastSuccess) : 'Not yet'}</dd>
        </div>
      </dl>
    </li>
  );
}

export function Schedules(): VNode {
  const schedules = usePages<PageOf<Schedule>>(api(['schedules']), { poll: () => 10_000 });
  return (
    <Page title="Schedules" lead="Sources that the server reads by itself. Times are on your own clock.">
      <Loaded from={schedules}>
        {({ items }) =>
          items.length ? (
            <ul class="rows">
              {items.map((schedule) => (
                <ScheduleRow key={schedule.name} schedule={schedule} />
              ))}
            </ul>
          ) : (
            <Empty title="Nothing is scheduled">
              <code>gistree schedule --help</code> shows how to have a folder or a bucket read every night.
            </Empty>
          )
        }
      </Loaded>
      <More of={schedules} />
    </Page>
  );
}

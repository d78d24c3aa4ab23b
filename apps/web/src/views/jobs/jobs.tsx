import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { isBusy } from '../../core.ts';
import { formatMoment } from '../../format.ts';
import { forReaders } from '../../messages.ts';
import { Facts, Page, Section } from '../../parts/page.tsx';
import { Loaded, More, Status } from '../../parts/states.tsx';
import { hrefOf } from '../../route.ts';
import { useAbilities } from '../../service/abilities.ts';
import { api } from '../../service/api.ts';
import { type Page as PageOf, usePages } from '../../service/resource.ts';
import { describeTallies, Progress } from './progress.tsx';
import { titleOf } from './title.ts';
import { DropZone, type Upload } from './upload.tsx';

function JobRow({ job }: { job: Job }): VNode {
  const cause = job.error ?? job.failures[0]?.error;
  return (
    <li class="row split">
      <div>
        <h3>
          <a class="cover" href={hrefOf(['jobs', job.id])}>
            {titleOf(job)}
          </a>
        </h3>
        {cause && <p>{forReaders(cause.message)}</p>}
        <Facts of={[formatMoment(job.created), ...(job.kind === 'meetings' ? describeTallies(job) : [])]} />
        {isBusy(job) && <Progress job={job} />}
      </div>
      <Status of={job.status} />
    </li>
  );
}

export function Jobs({ upload }: { upload: Upload }): VNode {
  const { mayWrite } = useAbilities();
  const jobs = usePages<PageOf<Job>>(api(['jobs'], { limit: 20 }), {
    poll: ({ items }) => (items.some(isBusy) ? 1000 : 10_000),
  });
  return (
    <Page
      title="Jobs"
      lead={mayWrite ? 'Add transcripts, and see what became of each.' : 'What became of each transcript.'}
    >
      {mayWrite && <DropZone upload={upload} />}
      <Section title="Recent jobs">
        <Loaded from={jobs}>
          {({ items }) =>
            items.length ? (
              <ul class="rows">
                {items.map((job) => (
                  <JobRow key={job.id} job={job} />
                ))}
              </ul>
            ) : (
              <p class="none">None yet.</p>
            )
          }
        </Loaded>
        <More of={jobs} />
      </Section>
    </Page>
  );
}

import type { Dialogue, Status as RoundStatus } from '@gistree/dialogue';
import type { Job } from '@gistree/pipeline/job';
import type { VNode } from 'preact';
import { counted, formatMoment, inWords } from '../format.ts';
import { Fold } from '../parts/fold.tsx';
import { Markdown } from '../parts/markdown.tsx';
import { Facts, Page, Section, Tabs } from '../parts/page.tsx';
import { Problem } from '../parts/problem.tsx';
import { Empty, Loaded, LoadedPage, More, Status } from '../parts/states.tsx';
import { hrefOf, type Route } from '../route.ts';
import { ApiError, api, getText } from '../service/api.ts';
import { type Page as PageOf, useJson, usePages, useResource } from '../service/resource.ts';

interface Listed {
  id: string;
  question: string;
  round: number;
  status: RoundStatus;
}

type Shown = Listed & Dialogue & { rounds: Pick<Listed, 'round' | 'status'>[]; jobId: string | null };

const LONGEST_TITLE = 200;

/** A question can be a whole brief. */
function titleOf(question: string): string {
  const line = question.trim().replace(/\s+/g, ' ');
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE).replace(/ \S*$/, '')}…` : line;
}

export function Dialogues(): VNode {
  const dialogues = usePages<PageOf<Listed>>(api(['dialogues']));
  return (
    <Page title="Dialogues" lead="Debates between agents, summarised after every round.">
      <Loaded from={dialogues}>
        {({ items }) =>
          items.length ? (
            <ul class="rows measure">
              {items.map(({ id, question, round, status }) => (
                <li key={id} class="row">
                  <h2>
                    <a class="cover" href={hrefOf(['dialogues', id])} dir="auto">
                      {titleOf(question)}
                    </a>
                  </h2>
                  <Facts of={[<Status key="status" of={status} />, counted(round, 'round'), id]} />
                </li>
              ))}
            </ul>
          ) : (
            <Empty title="No dialogues yet">
              A program starts one with <code>POST /v1/dialogues</code>, and then posts each round.
            </Empty>
          )
        }
      </Loaded>
      <More of={dialogues} />
    </Page>
  );
}

/** Null until the round's job has written it. */
const loadSummary = (address: string): Promise<string | null> =>
  getText(address).catch((error) => (error instanceof ApiError && error.status === 409 ? null : Promise.reject(error)));

/** The page's own head already has the question, the round and the status. */
const withoutHeader = (summary: string): string => summary.slice(Math.max(0, summary.search(/^## /m)));

function Unsummarised({ jobId }: { jobId: string }): VNode {
  const { data: job } = useJson<Job>(api(['jobs', jobId]), { poll: () => 2000 });
  return (
    <>
      <p class="notice" role="status">
        This round is not summarised yet. <a href={hrefOf(['jobs', jobId])}>Its job</a>{' '}
        {job && <Status of={job.status} />}
      </p>
      <Problem error={job?.error?.message} />
    </>
  );
}

function Round({ shown: { id, dialogue, jobId }, round }: { shown: Shown; round: number }): VNode {
  const address = api(['dialogues', id, 'summary'], { round });
  const summary = useResource(address, loadSummary, { poll: (text) => text === null && 2000 });
  const entries = dialogue.filter((entry) => entry.round === round);
  return (
    <div class="columns even">
      <Section title={`Summary after round ${round}`}>
        <Loaded from={summary}>
          {(text) =>
            text !== null ? (
              <Markdown text={withoutHeader(text)} />
            ) : jobId ? (
              <Unsummarised jobId={jobId} />
            ) : (
              <p class="notice">This round is not summarised yet.</p>
            )
          }
        </Loaded>
      </Section>
      <Section title="What was said">
        {entries.map(({ role, timestamp, content, consensus }, index) => (
          <article key={index} class={`entry voice voice-${index % 8}`}>
            <h3 class="speaker">{role}</h3>
            <Facts of={[timestamp && formatMoment(timestamp), consensus && 'Marked as consensus']} />
            {content.trim() ? <Markdown text={content} topLevel={4} /> : <p class="none">This turn is empty.</p>}
          </article>
        ))}
      </Section>
    </div>
  );
}

function DialoguePage({ shown, query }: { shown: Shown } & Pick<Route, 'query'>): VNode {
  const { id, question, status, rounds, metadata } = shown;
  const current = query.round === undefined ? shown.round : Number(query.round);
  const chosen = rounds.find(({ round }) => round === current);
  const limit = metadata.max_rounds > 0 ? ` of at most ${metadata.max_rounds}` : '';
  return (
    <Page
      title={titleOf(question)}
      eyebrow={<Facts of={['Dialogue', metadata.created && formatMoment(metadata.created)]} />}
      lead={<Facts of={[<Status key="status" of={status} />, counted(rounds.length, 'round') + limit, id]} />}
    >
      {question.length > LONGEST_TITLE && (
        <Fold name="question" class="notice" summary="The whole question">
          <Markdown text={question} />
        </Fold>
      )}
      <Tabs
        label="Rounds"
        tabs={rounds.map((each) => ({
          label: `Round ${each.round}${each.status === 'IN_PROGRESS' ? '' : ` · ${inWords(each.status)}`}`,
          href: hrefOf(['dialogues', id], { round: each.round }),
          isCurrent: each === chosen,
        }))}
      />
      {chosen ? (
        <Round key={`${chosen.round} ${chosen.status}`} shown={shown} round={chosen.round} />
      ) : (
        <Empty title={rounds.length ? 'The dialogue has no such round' : 'No round has been posted yet'} />
      )}
    </Page>
  );
}

export function DialogueView({ id, query }: { id: string } & Pick<Route, 'query'>): VNode {
  // Agreement does not close a dialogue: rounds can come until it is ended.
  const shown = useJson<Shown>(api(['dialogues', id]), {
    poll: ({ metadata }) => metadata.status !== 'completed' && 3000,
  });
  return (
    <LoadedPage from={shown} what="dialogue" back={hrefOf(['dialogues'])}>
      {(data) => <DialoguePage shown={data} query={query} />}
    </LoadedPage>
  );
}

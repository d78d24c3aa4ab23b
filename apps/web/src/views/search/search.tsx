import type { VNode } from 'preact';
import { Choice, Filter, onSubmit, Period } from '../../parts/fields.tsx';
import { Fold } from '../../parts/fold.tsx';
import { Page, Tabs } from '../../parts/page.tsx';
import { amendQuery, hrefOf, type Route } from '../../route.ts';
import { SeriesChoice } from '../series-choice.tsx';
import { Answer, wishForAnswer } from './answer.tsx';
import { HistoryOf } from './history.tsx';
import { Hits, KINDS } from './hits.tsx';

const WAYS = {
  matches: { label: 'Matches', View: Hits },
  answer: { label: 'Answer', View: Answer },
  history: { label: 'History', View: HistoryOf },
};

const QUESTION = /[?？؟]\s*$|^\s*(?:wh(?:at|en|ere|ich|o|y)|how|did|does|is|are|was|were|has|have)\s+\S+\s+\S/i;

const SYNTAX = {
  'Who owns the launch?': 'A question: the passages that answer it',
  'budget review': 'Both words, anywhere in a passage',
  '"next quarter"': 'These words, in this order',
  'deliver*': 'Any word that starts so',
  'price OR cost': 'Either word',
  'launch -beta': 'One word without the other',
};

function Syntax(): VNode {
  return (
    <dl class="pairs">
      {Object.entries(SYNTAX).map(([example, meaning]) => (
        <div key={example}>
          <dt>
            <code>{example}</code>
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Search({ query }: Pick<Route, 'query'>): VNode {
  const { q = '', series, speaker, kind, from, to } = query;
  const way =
    Object.entries(WAYS).find(([name]) => name === query.as)?.[1] ?? (QUESTION.test(q) ? WAYS.answer : WAYS.matches);
  function send(fields: Route['query']): void {
    wishForAnswer({ ...query, ...fields });
    amendQuery(fields);
  }
  return (
    <Page title="Search" lead="What was said, summarised and decided, in every meeting.">
      <search>
        <form class="filters" onSubmit={onSubmit(send)}>
          <Filter
            label="Search or ask"
            name="q"
            type="search"
            placeholder="Some words, or a question"
            query={query}
            takesFocus={!q}
          />
          <button type="submit" class="primary">
            Find
          </button>
        </form>
        <Fold
          name="filters"
          class="narrowing"
          summary="Narrow it down"
          startsOpen={Boolean(series || speaker || kind || from || to)}
        >
          <div class="filters">
            <SeriesChoice query={query} />
            {way !== WAYS.history && <Filter label="Speaker" name="speaker" placeholder="Anyone" query={query} />}
            {way === WAYS.matches && (
              <Choice label="Kind" name="kind" of={{ '': 'Everything', ...KINDS }} query={query} />
            )}
            <Period query={query} />
          </div>
        </Fold>
      </search>
      {q.trim() ? (
        <>
          <Tabs
            label="Way of looking"
            reminder={q}
            tabs={Object.entries(WAYS).map(([name, each]) => ({
              label: each.label,
              href: hrefOf(['search'], { ...query, as: name }),
              isCurrent: each === way,
            }))}
          />
          <way.View query={query} />
        </>
      ) : (
        <Syntax />
      )}
    </Page>
  );
}

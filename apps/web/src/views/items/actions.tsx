import type { VNode } from 'preact';
import { Choice, Filter, Period } from '../../parts/fields.tsx';
import { Fold } from '../../parts/fold.tsx';
import { Page, Tabs } from '../../parts/page.tsx';
import { hrefOf, type Route } from '../../route.ts';
import { SeriesChoice } from '../series-choice.tsx';
import { FoundItems } from './found-items.tsx';
import { KINDS } from './item-list.tsx';

const STATUSES = { '': 'Open or done', open: 'Open', overdue: 'Overdue', done: 'Done', dismissed: 'Dismissed' };

export function Actions({ query }: Pick<Route, 'query'>): VNode {
  const [kind, { many, person }] = Object.entries(KINDS).find(([name]) => name === query.kind) ?? [
    'action',
    KINDS.action,
  ];
  const isAction = kind === 'action';
  const { owner, series, from, to, unsure, status, by } = query;
  const filter = {
    ...{ kind, owner, series, from, to, unsure, dueBy: isAction ? query.dueBy : null },
    ...(status === 'overdue' ? { overdue: 'true' } : { status }),
  };
  const orders = { '': 'Person', meeting: 'Meeting', ...(isAction && { due: 'Due date' }) };
  return (
    <Page title={many} lead="From every meeting, each one click from the words.">
      <Tabs
        label="Kind of item"
        tabs={Object.entries(KINDS).map(([name, { many: label }]) => ({
          label,
          href: hrefOf(['actions'], { ...query, kind: name, status: null, by: by === 'due' ? null : by }),
          isCurrent: name === kind,
        }))}
      />
      <search>
        <div class="filters">
          <Filter label={person} name="owner" type="search" placeholder="Anyone" query={query} />
          <Choice label="Show" name="unsure" of={{ '': 'Sure items', true: 'Unsure too' }} query={query} />
          <Choice label="Order by" name="by" of={orders} query={query} />
        </div>
        <Fold
          name="filters"
          class="narrowing"
          summary="Narrow it down"
          startsOpen={Boolean(series || status || from || to || filter.dueBy)}
        >
          <div class="filters">
            <SeriesChoice query={query} />
            <Choice
              label="Status"
              name="status"
              of={isAction ? STATUSES : { '': 'Standing', dismissed: 'Dismissed' }}
              query={query}
            />
            <Period query={query} />
            {isAction && <Filter label="Due by" name="dueBy" type="date" query={query} />}
          </div>
        </Fold>
      </search>
      <FoundItems
        key={kind}
        filter={filter}
        order={by === 'meeting' || by === 'due' ? by : 'owner'}
        what={many.toLowerCase()}
      />
    </Page>
  );
}

import type { FoundItem } from '@gistree/search/schema';
import type { VNode } from 'preact';
import { groupBy, SURE } from '../core.ts';
import { formatDay } from '../format.ts';
import { Choice, Filter, Period } from '../parts/fields.tsx';
import { Facts, Page, Section, Tabs } from '../parts/page.tsx';
import { Empty, Loaded, More, Status } from '../parts/states.tsx';
import { hrefOf, type Route } from '../route.ts';
import { api } from '../service/api.ts';
import { usePages } from '../service/resource.ts';
import { type Found, hashOf, Indexing, UNTIL_INDEXED } from './indexing.tsx';

const KINDS = [
  { kind: 'action', title: 'Action items', person: 'Owner', look: 'actionItems' },
  { kind: 'decision', title: 'Decisions', person: 'Decided by', look: 'decisions' },
  { kind: 'question', title: 'Open questions', person: 'Asked by', look: 'questions' },
  { kind: 'idea', title: 'Ideas', person: 'Suggested by', look: 'ideas' },
] as const;

const NOBODY = 'Nobody named';

function groupsOf(items: FoundItem[], isByMeeting: boolean): [title: string, items: FoundItem[]][] {
  if (isByMeeting)
    return [...groupBy(items, ({ sessionId }) => sessionId).values()].map((group) => [group[0]?.title ?? '', group]);
  const groups = [...groupBy(items, ({ owner }) => owner ?? NOBODY)];
  return groups.sort(([a], [b]) => Number(a === NOBODY) - Number(b === NOBODY) || a.localeCompare(b));
}

function ItemRow({ item, isByMeeting }: { item: FoundItem; isByMeeting: boolean }): VNode {
  const { text, quote, link, confidence, due, owner, title, date } = item;
  return (
    <li class="row">
      <a class="cover" href={hashOf(link)} dir="auto">
        {text}
      </a>
      {quote !== text && (
        <p dir="auto">
          <q>{quote}</q>
        </p>
      )}
      <Facts
        of={[
          confidence < SURE && <Status of="unsure" />,
          due && <b>Due {formatDay(due)}</b>,
          isByMeeting ? owner : title,
          formatDay(date),
        ]}
      />
    </li>
  );
}

export function Actions({ query }: Pick<Route, 'query'>): VNode {
  const { kind, title, person, look } = KINDS.find((each) => each.kind === query.kind) ?? KINDS[0];
  const { owner, from, to, unsure } = query;
  const dueBy = kind === 'action' ? query.dueBy : undefined;
  const found = usePages<Found<FoundItem>>(api(['actions'], { kind, owner, dueBy, from, to, unsure }), UNTIL_INDEXED);
  const isByMeeting = query.by === 'meeting';
  return (
    <Page title={title} lead="From every meeting, each one click from the words.">
      <Tabs
        label="Kind of item"
        tabs={KINDS.map((each) => ({
          label: each.title,
          href: hrefOf(['actions'], { ...query, kind: each.kind }),
          isCurrent: each.kind === kind,
        }))}
      />
      <search class="filters">
        <Filter label={person} name="owner" type="search" placeholder="Anyone" query={query} />
        <Period query={query} />
        {kind === 'action' && <Filter label="Due by" name="dueBy" type="date" query={query} />}
        <Choice label="Show" name="unsure" of={{ '': 'Sure items', true: 'Unsure too' }} query={query} />
        <Choice label="Group by" name="by" of={{ '': 'Person', meeting: 'Meeting' }} query={query} />
      </search>
      <Loaded from={found}>
        {(list) => (
          <>
            <Indexing of={list} />
            {list.next && (
              <p class="tally">These are the newest {list.items.length}. Older ones join them with “Show more”.</p>
            )}
            {groupsOf(list.items, isByMeeting).map(([name, items]) => (
              <div class="shelf" key={`${name} ${items[0]?.sessionId}`}>
                <Section title={name} count={items.length}>
                  <ul class={`items ${look}`}>
                    {items.map((item) => (
                      <ItemRow key={item.link} item={item} isByMeeting={isByMeeting} />
                    ))}
                  </ul>
                </Section>
              </div>
            ))}
            {!list.items.length && !list.indexing && (
              <Empty title={`No ${title.toLowerCase()} found`}>
                Try fewer filters. The offline engine does not look for items in a language that it does not know.
              </Empty>
            )}
          </>
        )}
      </Loaded>
      <More of={found} />
    </Page>
  );
}

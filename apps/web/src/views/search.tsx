import type { Hits as Answer, Hit, HitKind } from '@gistree/search/schema';
import type { VNode } from 'preact';
import { formatClock } from '../core.ts';
import { counted, formatDay } from '../format.ts';
import { Choice, Filter, Period } from '../parts/fields.tsx';
import { Marked } from '../parts/marked.tsx';
import { Facts, Page } from '../parts/page.tsx';
import { Empty, Loaded, More } from '../parts/states.tsx';
import type { Route } from '../route.ts';
import { api } from '../service/api.ts';
import { usePages } from '../service/resource.ts';
import { type Found, hashOf, Indexing, UNTIL_INDEXED } from './indexing.tsx';

const KINDS: Record<HitKind, string> = {
  speech: 'Speech',
  summary: 'Summary',
  topic: 'Topic',
  decision: 'Decision',
  action: 'Action item',
  question: 'Question',
  idea: 'Idea',
};

const SYNTAX = {
  'budget review': 'Both words, anywhere in a passage',
  '"next quarter"': 'These words, in this order',
  'deliver*': 'Any word that starts so',
  'price OR cost': 'Either word',
  'launch -beta': 'One word without the other',
};

function HitRow({ hit }: { hit: Hit }): VNode {
  const { kind, title, date, speaker, owner, unsure, time, snippet, highlights, link } = hit;
  return (
    <li class="row hit">
      <a class="cover" href={hashOf(link)} dir="auto">
        <Marked text={snippet} ranges={highlights.map(({ from, to }) => [from, to])} />
      </a>
      <Facts
        of={[
          kind !== 'speech' && <span class="status">{KINDS[kind]}</span>,
          unsure && 'unsure',
          <b key="title">{title}</b>,
          formatDay(date),
          owner ?? speaker,
          time !== null && formatClock(time),
        ]}
      />
    </li>
  );
}

function Hits({ query: { q, speaker, kind, from, to } }: Pick<Route, 'query'>): VNode {
  const address = api(['search'], { q, speaker, kind, from, to });
  const hits = usePages<Found<Hit> & Omit<Answer, 'items'>>(address, UNTIL_INDEXED);
  return (
    <div class="measure">
      <Loaded from={hits}>
        {(found) => (
          <>
            <Indexing of={found} />
            <p class="tally" role="status">
              {found.fallback === 'spelling' && `Nothing matches as typed. These match “${found.suggestion}”. `}
              {found.fallback === 'partial' && 'Nothing matches in full. These match in part. '}
              {found.items.length > 0 && `${found.next ? 'The best ' : ''}${counted(found.items.length, 'hit')}. `}
              {found.isCapped && 'So much matched that only the newest was ranked: add a word or a filter.'}
            </p>
            <ol class="rows">
              {found.items.map((hit, index) => (
                <HitRow key={`${index} ${hit.link}`} hit={hit} />
              ))}
            </ol>
            {!found.items.length && !found.indexing && (
              <Empty title="Nothing found">Try fewer words or filters, or the start of a word followed by *.</Empty>
            )}
          </>
        )}
      </Loaded>
      <More of={hits} />
    </div>
  );
}

export function Search({ query }: Pick<Route, 'query'>): VNode {
  return (
    <Page title="Search" lead="What was said, summarised and decided, in every meeting.">
      <search class="filters">
        <Filter
          label="Words"
          name="q"
          type="search"
          placeholder="pricing decision"
          query={query}
          takesFocus={!query.q}
        />
        <Filter label="Speaker" name="speaker" placeholder="Anyone" query={query} />
        <Choice label="Kind" name="kind" of={{ '': 'Everything', ...KINDS }} query={query} />
        <Period query={query} />
      </search>
      {query.q?.trim() ? (
        <Hits query={query} />
      ) : (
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
      )}
    </Page>
  );
}

import type { Hits as Answer, Hit, HitKind } from '@gistree/search/schema';
import type { VNode } from 'preact';
import { formatClock } from '../../core.ts';
import { CHANNELS, counted, nameOfMeeting } from '../../format.ts';
import { Marked } from '../../parts/marked.tsx';
import { Facts } from '../../parts/page.tsx';
import { Empty, Loaded, More } from '../../parts/states.tsx';
import { hashOf, type Route, wordsHref } from '../../route.ts';
import { api } from '../../service/api.ts';
import { usePages } from '../../service/resource.ts';
import { type Found, Indexing, UNTIL_INDEXED } from '../indexing.tsx';

export const KINDS: Record<HitKind, string> = {
  speech: 'Speech',
  summary: 'Summary',
  topic: 'Topic',
  decision: 'Decision',
  action: 'Action item',
  question: 'Question',
  idea: 'Idea',
};

function hrefOfHit({ kind, link, sessionId, first, last, snippet, highlights }: Hit): string {
  const words = highlights.map(({ from, to }) => snippet.slice(from, to));
  return kind === 'speech' || kind === 'topic' ? wordsHref(sessionId, first, last, words) : hashOf(link);
}

function HitRow({ hit }: { hit: Hit }): VNode {
  const { kind, channel, speaker, owner, unsure, time, snippet, highlights } = hit;
  return (
    <li class="row hit">
      <a class="cover" href={hrefOfHit(hit)} dir="auto">
        <Marked text={snippet} ranges={highlights.map(({ from, to }) => [from, to])} />
      </a>
      <Facts
        of={[
          kind !== 'speech' && <span class="status">{KINDS[kind]}</span>,
          CHANNELS[channel] && <span class="status">{CHANNELS[channel]}</span>,
          unsure && 'unsure',
          <b key="title">{nameOfMeeting(hit)}</b>,
          owner ?? speaker,
          time !== null && formatClock(time),
        ]}
      />
    </li>
  );
}

export function Hits({ query: { q, series, speaker, kind, from, to } }: Pick<Route, 'query'>): VNode {
  const address = api(['search'], { q, series, speaker, kind, from, to });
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

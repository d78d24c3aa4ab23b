import type { History } from '@gistree/pipeline';
import type { VNode } from 'preact';
import { formatClock } from '../../core.ts';
import { CHANNELS, counted, formatDay, seriesBeside } from '../../format.ts';
import { Marked } from '../../parts/marked.tsx';
import { Facts } from '../../parts/page.tsx';
import { Empty, Loaded, Status } from '../../parts/states.tsx';
import { rangesOf } from '../../ranges.ts';
import { amendQuery, meetingHref, type Route, wordsHref } from '../../route.ts';
import { api } from '../../service/api.ts';
import { useJson } from '../../service/resource.ts';
import { type Indexed, Indexing, UNTIL_INDEXED } from '../indexing.tsx';
import { ItemList } from '../items/item-list.tsx';

function Entry({ entry, words }: { entry: History['entries'][number]; words: string[] }): VNode {
  const { sessionId, title, date, mentions, isPartial, passages, items } = entry;
  return (
    <li>
      <time dateTime={date}>{formatDay(date)}</time>
      <div>
        <h2>
          <a href={meetingHref(sessionId)} dir="auto">
            {title}
          </a>
        </h2>
        <Facts of={[seriesBeside(entry), counted(mentions, 'mention'), isPartial && <Status of="partial" />]} />
        <ItemList items={items} known="meeting" />
        <ul class="rows">
          {passages.map(({ utterance, last, quote, speaker, time, channel, isOutcome }) => (
            <li key={utterance} class="row hit">
              <a class="cover" href={wordsHref(sessionId, utterance, last, words)} dir="auto">
                <Marked text={quote} ranges={rangesOf(quote, words)} />
              </a>
              <Facts
                of={[
                  isOutcome && <Status of="sounds settled" />,
                  speaker,
                  CHANNELS[channel],
                  time !== null && formatClock(time),
                ]}
              />
            </li>
          ))}
        </ul>
      </div>
    </li>
  );
}

export function HistoryOf({ query: { q, series, from, to, first } }: Pick<Route, 'query'>): VNode {
  const isReversed = first === 'newest';
  return (
    <Loaded from={useJson<History & Indexed>(api(['history'], { q, series, from, to }), UNTIL_INDEXED)}>
      {({ subject, suggestion, entries, total, isCapped, indexing }) => (
        <>
          <Indexing of={{ indexing }} />
          <p class="tally" role="status">
            {suggestion && `Read as “${suggestion}”. `}
            {total > 0 && `It came up in ${counted(total, 'meeting')}. `}
            {total > entries.length && `These ${entries.length} say most of it; a series or a period shows others. `}
            {isCapped && 'It came up so often that only the newest meetings were looked at. '}
            {entries.length > 1 && (
              <button type="button" class="link" onClick={() => amendQuery({ first: isReversed ? null : 'newest' })}>
                {isReversed ? 'Put the oldest first' : 'Put the newest first'}
              </button>
            )}
          </p>
          <ol class="history">
            {(isReversed ? entries.toReversed() : entries).map((entry) => (
              <Entry
                key={entry.sessionId}
                entry={entry}
                words={(suggestion ?? subject).match(/[\p{L}\p{N}]{3,}/gu) ?? []}
              />
            ))}
          </ol>
          {!total && !indexing && (
            <Empty title="No meeting dealt with that">A subject is a word or two, such as a name or a number.</Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

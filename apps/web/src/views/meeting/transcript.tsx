import type { Item, ItemKind } from '@gistree/core';
import { Fragment, type VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { at, floorIndex, groupBy, joinQuotes, sum } from '../../core.ts';
import { Fold } from '../../parts/fold.tsx';
import { Marked } from '../../parts/marked.tsx';
import { Facts, Section } from '../../parts/page.tsx';
import { Status } from '../../parts/states.tsx';
import { meetingHref, type Route } from '../../route.ts';
import { reveal } from '../../scrolling.ts';
import { useKept } from '../../visit.ts';
import { factsOf, isSure, Speaker, useStandings } from './items.tsx';
import { type Marks, marksOfQuotes, marksOfWords } from './marks.ts';
import { findItem, KIND_NAMES, type Paragraph, paragraphsOf, quotesOf, type Reading } from './reading.ts';
import { TopicLinks } from './topic-links.tsx';

// Every word ends up in the page, so that the browser's own find, selection and printing work. It stays smooth because
// blocks are built a few at a time, outwards from the reader, and the browser lays out only those in sight.
const BLOCK_PARAGRAPHS = 40;
const BLOCKS_A_STEP = 2;

function Speech({ paragraph, reading, marks }: { paragraph: Paragraph; reading: Reading; marks: Marks }): VNode {
  const { first, last, isOpening } = paragraph;
  const { sessionId, utterances } = reading.record;
  const { speaker, start, channel } = at(utterances, first);
  const isNamed = speaker !== null || (!channel && reading.voices.size > 1);
  const isPlaced = start !== null || (!channel && (isOpening || speaker === null));
  const isTagged = channel && isOpening && (channel === 'chat' || utterances[first - 1]?.channel !== channel);
  return (
    <div class={`speech ${isOpening ? 'opening' : ''} ${channel ?? ''}`} data-place={first}>
      <a class="place" href={meetingHref(sessionId, { u: first })} tabIndex={-1}>
        {isPlaced && reading.placeOf(first)}
      </a>
      {isOpening && isNamed && <Speaker name={speaker} reading={reading} />}
      {isTagged && <span class="channel">{channel === 'chat' ? 'in the chat' : 'Written notes'}</span>}
      <p dir="auto">
        {utterances.slice(first, last + 1).map(({ text }, step) => {
          const ranges = marks.get(first + step);
          if (!ranges) return `${text} `;
          return (
            <span key={first + step} data-utterance={first + step}>
              <Marked text={text} ranges={ranges} />{' '}
            </span>
          );
        })}
      </p>
    </div>
  );
}

interface BlockProps {
  paragraphs: Paragraph[];
  reading: Reading;
  marks: Marks;
  isBuilt: boolean;
}

function Block({ paragraphs, reading, marks, isBuilt }: BlockProps): VNode {
  const { topics, utterances } = reading.record;
  const [{ first }, { last }] = [at(paragraphs, 0), at(paragraphs, paragraphs.length - 1)];
  const isMarked = [...marks.keys()].some((index) => index >= first && index <= last);
  return useMemo(() => {
    const characters = sum(utterances.slice(first, last + 1).map(({ text }) => text.length));
    const guess = `auto ${Math.round(paragraphs.length * 3.2 + characters / 45)}rem`;
    const titles = new Map(isBuilt ? topics.map((topic) => [topic.first, topic.title]) : []);
    return (
      <div class="block" style={isBuilt ? { containIntrinsicHeight: guess } : { height: guess.slice(5) }}>
        {isBuilt &&
          paragraphs.map((paragraph) => (
            <Fragment key={paragraph.first}>
              {titles.has(paragraph.first) && (
                <h2 dir="auto" data-place={`topic ${paragraph.first}`}>
                  {titles.get(paragraph.first)}
                </h2>
              )}
              <Speech paragraph={paragraph} reading={reading} marks={marks} />
            </Fragment>
          ))}
      </div>
    );
  }, [paragraphs, isBuilt, isMarked && marks]);
}

function Words({ reading, marks, target }: { reading: Reading; marks: Marks; target: number | undefined }): VNode {
  const blocks = useMemo(() => {
    const numbered = paragraphsOf(reading.record).entries();
    const groups = groupBy(numbered, ([index]) => Math.floor(index / BLOCK_PARAGRAPHS));
    return [...groups.values()].map((group) => group.map(([, paragraph]) => paragraph));
  }, [reading]);
  const starts = blocks.map((block) => at(block, 0).first);
  const near = floorIndex(starts, target ?? 0);
  const [origin] = useState(near);
  const [reach, setReach] = useState(1);
  const root = useRef<HTMLDivElement>(null);
  const isWhole = reach >= Math.max(origin, blocks.length - origin);

  useEffect(() => {
    const timer = isWhole ? undefined : setTimeout(() => setReach(reach + BLOCKS_A_STEP));
    return () => clearTimeout(timer);
  }, [reach, isWhole]);
  useEffect(() => {
    const utterance = root.current?.querySelector<HTMLElement>(`[data-utterance="${target}"] mark`);
    if (!utterance) return;
    reveal(utterance);
    // A link to the address that is already open changes nothing, but the reader may have scrolled away.
    function revealAgain({ target: clicked }: Event): void {
      if (utterance && (clicked as Element).closest('a')?.href === location.href) reveal(utterance);
    }
    addEventListener('click', revealAgain);
    return () => removeEventListener('click', revealAgain);
  }, [target, marks]);

  return (
    <div class="transcript" ref={root} aria-busy={!isWhole}>
      {blocks.map((paragraphs, index) => (
        <Block
          key={index}
          {...{ paragraphs, reading, marks }}
          isBuilt={Math.abs(index - origin) <= reach || Math.abs(index - near) <= 1}
        />
      ))}
    </div>
  );
}

function Cited({ kind, item, reading }: { kind: ItemKind; item: Item; reading: Reading }): VNode | null {
  const [isClosed, setClosed] = useKept('card closed', false);
  const { sessionId, utterances } = reading.record;
  const standing = useStandings(sessionId).data?.items.find(({ id }) => id === item.id);
  if (isClosed) return null;
  const quotes = [...joinQuotes(utterances, item.evidence), ...('answer' in item && item.answer ? [item.answer] : [])];
  const links = quotes.map((quote) => (
    <a key={quote.utterance} href={meetingHref(sessionId, { item: item.id, u: quote.utterance })}>
      {'answer' in item && quote === item.answer ? 'Answer at' : 'Quote at'} {reading.placeOf(quote.utterance)}
    </a>
  ));
  return (
    <section class="cited" aria-label="The cited item">
      <h2 class="rubric">
        {KIND_NAMES[kind]} <span class="count">{isSure(item) ? item.id : `${item.id}, unsure`}</span>
      </h2>
      <button type="button" class="quiet close" onClick={() => setClosed(true)}>
        Close
      </button>
      <p dir="auto">{item.text}</p>
      <Facts
        of={[
          standing && standing.status !== 'open' && <Status of={standing.status} />,
          ...factsOf(item, reading, standing),
        ]}
      />
      <Facts
        of={[
          ...(quotes.length > 1 ? links : []),
          <a key="back" href={meetingHref(sessionId)}>
            Overview of {reading.record.title}
          </a>,
        ]}
      />
    </section>
  );
}

export function Transcript({ reading, query }: { reading: Reading } & Pick<Route, 'query'>): VNode {
  const { record } = reading;
  const cited = query.item === undefined ? undefined : findItem(record, query.item);
  const asked = /^\d+$/.test(query.u ?? '') ? record.utterances[Number(query.u)] : undefined;
  const marks = useMemo((): Marks => {
    if (cited) return marksOfQuotes(record.utterances, quotesOf(cited.item));
    if (!asked) return new Map();
    const first = Number(query.u);
    return marksOfWords(
      record.utterances,
      first,
      Math.max(first, Number(query.to) || 0),
      query.words?.split('\n') ?? [],
    );
  }, [cited?.item, asked, query.to, query.words]);
  const target = cited && asked ? Number(query.u) : [...marks.keys()][0];
  const isStale = (query.item !== undefined && !cited) || (query.u !== undefined && !asked);
  return (
    <div class="columns">
      <div>
        {isStale && (
          <p class="notice warn" role="alert">
            This link points to a place that the meeting does not have. It may have been processed again since.
          </p>
        )}
        <Fold name="topics" class="contents" summary={`Topics (${record.topics.length})`}>
          <TopicLinks topics={record.topics} reading={reading} />
        </Fold>
        <Words reading={reading} marks={marks} target={target} />
      </div>
      <div class="aside pinned">
        {cited && <Cited {...cited} reading={reading} />}
        <Section title="Topics">
          <TopicLinks topics={record.topics} reading={reading} />
        </Section>
      </div>
    </div>
  );
}

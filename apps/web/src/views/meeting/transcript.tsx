import type { Evidence, Item, ItemKind } from '@gistree/core';
import { Fragment, type VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { at, floorIndex, groupBy, joinQuotes, sum } from '../../core.ts';
import { Marked, type Range } from '../../parts/marked.tsx';
import { Facts, Section } from '../../parts/page.tsx';
import { reveal } from '../../parts/reveal.ts';
import { meetingHref, type Route } from '../../route.ts';
import { factsOf, isSure, Speaker } from './items.tsx';
import { findItem, KIND_NAMES, type Paragraph, paragraphsOf, quotesOf, type Reading } from './reading.ts';
import { TopicLinks } from './topic-links.tsx';

// Every word ends up in the page, so that the browser's own find, selection and printing work. It stays smooth because
// blocks are built a few at a time, outwards from the reader, and the browser lays out only those in sight.
const BLOCK_PARAGRAPHS = 40;
const BLOCKS_A_STEP = 2;

/** By utterance. */
type Marks = Map<number, Evidence[]>;

function rangesOf(text: string, quotes: Evidence[]): Range[] {
  return quotes.map(({ quote }) => [text.indexOf(quote), text.indexOf(quote) + quote.length]);
}

function Speech({ paragraph, reading, marks }: { paragraph: Paragraph; reading: Reading; marks: Marks }): VNode {
  const { first, last, isOpening } = paragraph;
  const { sessionId, utterances } = reading.record;
  const { speaker } = at(utterances, first);
  return (
    <div class={isOpening ? 'speech opening' : 'speech'}>
      <a class="place" href={meetingHref(sessionId, { u: first })} tabIndex={-1}>
        {(isOpening || speaker === null || at(utterances, first).start !== null) && reading.placeOf(first)}
      </a>
      {isOpening && (speaker !== null || reading.voices.size > 1) && <Speaker name={speaker} reading={reading} />}
      <p dir="auto">
        {utterances.slice(first, last + 1).map(({ text }, step) => {
          const quotes = marks.get(first + step);
          if (!quotes) return `${text} `;
          return (
            <span key={first + step} data-utterance={first + step}>
              <Marked text={text} ranges={rangesOf(text, quotes)} />{' '}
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
              {titles.has(paragraph.first) && <h2 dir="auto">{titles.get(paragraph.first)}</h2>}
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

function Cited({ kind, item, reading }: { kind: ItemKind; item: Item; reading: Reading }): VNode {
  const { sessionId, utterances } = reading.record;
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
      <p dir="auto">{item.text}</p>
      <Facts of={factsOf(item, reading)} />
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
  const target = asked ? Number(query.u) : cited?.item.evidence[0]?.utterance;
  const marks = useMemo(() => {
    const whole = asked ? [{ utterance: Number(query.u), quote: asked.text }] : [];
    return groupBy(cited ? quotesOf(cited.item) : whole, ({ utterance }) => utterance);
  }, [cited?.item, asked]);
  const topics = useMemo(() => <TopicLinks topics={record.topics} reading={reading} />, [reading]);
  const isStale = (query.item !== undefined && !cited) || (query.u !== undefined && !asked);
  return (
    <div class="columns">
      <div>
        {isStale && (
          <p class="notice warn" role="alert">
            This link points to a place that the meeting does not have. It may have been processed again since.
          </p>
        )}
        <Words reading={reading} marks={marks} target={target} />
      </div>
      <div class="aside pinned">
        {cited && <Cited {...cited} reading={reading} />}
        <Section title="Topics">{topics}</Section>
      </div>
    </div>
  );
}

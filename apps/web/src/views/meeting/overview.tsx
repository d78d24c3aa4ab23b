import type { Item, ItemKind } from '@gistree/core';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted, percent } from '../../format.ts';
import { Section } from '../../parts/page.tsx';
import { hrefOf } from '../../route.ts';
import { Items, isSure, Speaker } from './items.tsx';
import type { Reading } from './reading.ts';
import { TopicLinks } from './topic-links.tsx';

const MOST_ASIDE = 12;
const SHORT_SUMMARY_CHARACTERS = 600;

/** A long one shows its first paragraph, so that the decisions and action items stay in sight. */
function Summary({ text }: { text: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  const paragraphs = text.split(/\n+/);
  const isLong = paragraphs.length > 1 && text.length > SHORT_SUMMARY_CHARACTERS;
  return (
    <section class="summary" aria-label="Summary">
      {(isLong && !isOpen ? paragraphs.slice(0, 1) : paragraphs).map((paragraph) => (
        <p key={paragraph} dir="auto">
          {paragraph}
        </p>
      ))}
      {isLong && (
        <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Shorten the summary' : 'Read the whole summary'}
        </button>
      )}
    </section>
  );
}

function Shares({ reading }: { reading: Reading }): VNode {
  const voices = [...reading.voices.values()];
  return (
    <Section title="Share of the talk">
      <ul class="shares">
        {voices.slice(0, MOST_ASIDE).map(({ name, share, colour }) => (
          <li key={name} class={colour}>
            <Speaker name={name} reading={reading} />
            <span class="place">{share < 0.005 ? '<1' : Math.round(share * 100)}%</span>
            <span class="bar" style={{ '--share': percent(share) }} />
          </li>
        ))}
      </ul>
      {voices.length > MOST_ASIDE && (
        <a href={hrefOf(['meetings', reading.record.sessionId, 'files', '02-speakers', 'speakers.md'])}>
          All {counted(voices.length, 'speaker')}
        </a>
      )}
    </Section>
  );
}

export function Overview({ reading }: { reading: Reading }): VNode {
  const { record, voices } = reading;
  const { sessionId, summary, topics, questions, itemsSought } = record;
  const lists: [title: string, kind: ItemKind, items: Item[]][] = [
    ['Decisions', 'decisions', record.decisions],
    ['Action items', 'actionItems', record.actionItems],
    ['Open questions', 'questions', questions.filter(({ answer }) => !answer)],
    ['Ideas', 'ideas', record.ideas],
    ['Answered questions', 'questions', questions.filter(({ answer }) => answer)],
  ];
  const shown = lists.filter(([, kind, items]) => items.length || kind === 'decisions' || kind === 'actionItems');
  return (
    <div class="columns">
      <div>
        <Summary text={summary} />
        {itemsSought ? (
          shown.map(([title, kind, items]) => (
            <Section key={title} title={title} count={items.filter(isSure).length}>
              <Items kind={kind} items={items} reading={reading} />
            </Section>
          ))
        ) : (
          <p class="notice">
            Decisions, action items and questions were not looked for, because the engine does not know this meeting’s
            language. There may well be some. A model can find them: run it with <code>--engine openai</code>.
          </p>
        )}
      </div>
      <div class="aside">
        <Section title="Topics">
          <TopicLinks topics={topics.slice(0, MOST_ASIDE)} reading={reading} />
          {topics.length > MOST_ASIDE && (
            <a href={hrefOf(['meetings', sessionId, 'timeline'])}>All {counted(topics.length, 'topic')}</a>
          )}
        </Section>
        {voices.size > 1 && <Shares reading={reading} />}
      </div>
    </div>
  );
}

import type { Item, ItemKind, MeetingRecord, SourceRole } from '@gistree/core';
import type { VNode } from 'preact';
import { counted, percent } from '../../format.ts';
import { Section } from '../../parts/page.tsx';
import { Problem } from '../../parts/problem.tsx';
import { hrefOf } from '../../route.ts';
import { useKept } from '../../visit.ts';
import { ItemList } from '../items/item-list.tsx';
import { Items, isSure, Speaker, useStandings } from './items.tsx';
import type { Reading } from './reading.ts';
import { TopicLinks } from './topic-links.tsx';

const MOST_ASIDE = 12;
const OPENING_CHARACTERS = 450;

/** A long one shows its first paragraphs, so that the decisions and action items stay in sight. */
export function Summary({ of: { sessionId, summary } }: { of: { sessionId: string; summary: string } }): VNode {
  const [isOpen, setOpen] = useKept(`whole summary of ${sessionId}`, false);
  const paragraphs = summary.split(/\n+/);
  const opening = paragraphs.filter((_, index) => paragraphs.slice(0, index).join('').length < OPENING_CHARACTERS);
  const isLong = opening.length < paragraphs.length;
  return (
    <section class="summary" aria-label="Summary">
      {(isLong && !isOpen ? opening : paragraphs).map((paragraph) => (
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

const ROLES: Record<SourceRole, string> = {
  transcript: 'Transcript',
  copy: 'Another copy',
  chat: 'Chat',
  notes: 'Notes',
};

function Sources({ record: { source, sources } }: { record: MeetingRecord }): VNode {
  return (
    <Section title="Made from">
      <ul class="sources">
        {(sources ?? [{ ...source, role: 'transcript' as const }]).map(({ name, role }, index) => (
          <li key={index}>
            <bdi>{name}</bdi> <span class="place">{ROLES[role]}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Overview({ reading }: { reading: Reading }): VNode {
  const { record, voices } = reading;
  const { sessionId, topics, questions, itemsSought } = record;
  const lists: [title: string, kind: ItemKind, items: Item[]][] = [
    ['Decisions', 'decisions', record.decisions],
    ['Action items', 'actionItems', record.actionItems],
    ['Open questions', 'questions', questions.filter(({ answer }) => !answer)],
    ['Ideas', 'ideas', record.ideas],
    ['Answered questions', 'questions', questions.filter(({ answer }) => answer)],
  ];
  const shown = lists.filter(([, kind, items]) => items.length || kind === 'decisions' || kind === 'actionItems');
  const found = useStandings(sessionId);
  const standings = found.data?.items ?? [];
  const lost = standings.filter(({ isFound }) => !isFound);
  return (
    <div class="columns">
      <div aria-busy={!found.data && !found.error}>
        <Problem error={found.error} retry={found.reload} />
        <Summary of={record} />
        {itemsSought ? (
          shown.map(([title, kind, items]) => (
            <Section key={title} title={title} count={items.filter(isSure).length}>
              <Items name={title} {...{ kind, items, reading, standings }} />
            </Section>
          ))
        ) : (
          <p class="notice">
            Decisions, action items and questions were not looked for, because the engine does not know this meeting’s
            language. There may well be some. A model can find them.
          </p>
        )}
        {lost.length > 0 && (
          <Section title="Marked earlier">
            <ItemList items={lost} known="meeting" />
          </Section>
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
        <Sources record={record} />
      </div>
    </div>
  );
}

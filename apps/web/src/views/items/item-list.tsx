import type { FollowUp, Relation, TrackedItem } from '@gistree/search/schema';
import type { ComponentChildren, VNode } from 'preact';
import { formatClock, SURE } from '../../core.ts';
import { CHANNELS, formatDay, nameOfMeeting, today } from '../../format.ts';
import { Facts, Section } from '../../parts/page.tsx';
import { Status } from '../../parts/states.tsx';
import { hashOf, wordsHref } from '../../route.ts';
import { useAbilities } from '../../service/abilities.ts';
import { hasDay, MarkTools, Tick, useMarking } from './marking.tsx';

export const KINDS = {
  action: { one: 'Action item', many: 'Action items', person: 'Owner', look: 'actionItems' },
  decision: { one: 'Decision', many: 'Decisions', person: 'Decided by', look: 'decisions' },
  question: { one: 'Question', many: 'Open questions', person: 'Asked by', look: 'questions' },
  idea: { one: 'Idea', many: 'Ideas', person: 'Suggested by', look: 'ideas' },
};

const RELATIONS: Record<Relation, string> = {
  done: 'Reported done',
  repeated: 'Said again',
  reversed: 'Said otherwise',
  mentioned: 'Came up',
};

function Sequel({ relation, sessionId, utterance, quote, date, speaker }: FollowUp): VNode {
  return (
    <li>
      <a href={wordsHref(sessionId, utterance, utterance, [quote])}>
        {RELATIONS[relation]} on {formatDay(date)}
      </a>
      {speaker && <bdi>, {speaker}</bdi>}: <q dir="auto">{quote}</q>
    </li>
  );
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Offline, an item is often its quote without the fillers, and nobody wants to read that twice. */
function saysMore(quote: string, text: string): boolean {
  const [said, known] = [wordsOf(quote), new Set(wordsOf(text))];
  return said.filter((word) => !known.has(word)).length > said.length / 3;
}

/** What a list's heading says already, and its rows leave out. */
type Known = 'owner' | 'meeting';

interface RowProps {
  item: TrackedItem;
  known?: Known | undefined;
  /** Stands under the item's text, in place of its quote. */
  children?: ComponentChildren;
  /** More to say of it. */
  facts?: ComponentChildren[];
}

export function ItemRow({ item: given, known, children, facts = [] }: RowProps): VNode {
  const marking = useMarking(given);
  const { kind, text, quote, link, confidence, due, owner, status, suggested, note, followUps, time } = marking.item;
  const { mayWrite } = useAbilities();
  const isOpen = status === 'open';
  const isTickable = mayWrite && kind === 'action';
  return (
    <li class={`row item ${status} ${isTickable ? '' : KINDS[kind].look}`}>
      {isTickable && <Tick {...marking} />}
      <a class="cover" href={hashOf(link)} dir="auto">
        {text}
      </a>
      {children ??
        (saysMore(quote, text) && (
          <p dir="auto">
            <q>{quote}</q>
          </p>
        ))}
      {note && <p dir="auto">Note: {note}</p>}
      {followUps.length > 0 && (
        <ul class="sequels" aria-label="In later meetings">
          {followUps.map((followUp) => (
            <Sequel key={followUp.link} {...followUp} />
          ))}
        </ul>
      )}
      <div class="item-foot">
        <Facts
          of={[
            !isOpen && <Status of={status} />,
            isOpen && suggested && <Status of={`seems_${suggested}`} />,
            isOpen && hasDay({ due }) && String(due) < today() && <Status of="overdue" />,
            confidence < SURE && <Status of="unsure" />,
            !given.isFound && 'No longer in its meeting’s notes',
            known !== 'owner' && (owner ? <b dir="auto">{owner}</b> : kind === 'action' && 'No owner'),
            known === 'owner' && owner !== given.owner && <b dir="auto">Now {owner ?? 'nobody'}’s</b>,
            due && <b>Due {formatDay(due)}</b>,
            given.origin ? 'Written down' : CHANNELS[given.channel],
            known === 'meeting' ? time !== null && formatClock(time) : nameOfMeeting(given),
            ...facts,
          ]}
        />
        {mayWrite && <MarkTools {...marking} />}
      </div>
    </li>
  );
}

interface ListProps {
  items: TrackedItem[];
  known?: Known | undefined;
}

export function ItemList({ items, known }: ListProps): VNode {
  return (
    <ul class="items">
      {items.map((item) => (
        <ItemRow key={item.key} item={item} known={known} />
      ))}
    </ul>
  );
}

/** Nothing, without items. */
export function ItemShelf({ title, ...list }: ListProps & { title: string }): VNode | null {
  if (!list.items.length) return null;
  return (
    <div class="shelf">
      <Section title={title} count={list.items.length}>
        <ItemList {...list} />
      </Section>
    </div>
  );
}

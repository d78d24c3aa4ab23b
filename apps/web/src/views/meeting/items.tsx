import type { Item, ItemKind } from '@gistree/core';
import type { TrackedItem } from '@gistree/search/schema';
import type { ComponentChildren, VNode } from 'preact';
import { answerQuoteOf, at, SURE } from '../../core.ts';
import { formatDay, formatNumber } from '../../format.ts';
import { Fold } from '../../parts/fold.tsx';
import { Facts } from '../../parts/page.tsx';
import { meetingHref } from '../../route.ts';
import { api } from '../../service/api.ts';
import { type Resource, useJson } from '../../service/resource.ts';
import { useKept } from '../../visit.ts';
import { type Found, UNTIL_INDEXED } from '../indexing.tsx';
import { ItemRow } from '../items/item-list.tsx';
import type { Reading } from './reading.ts';

const FIRST_SHOWN = 8;

export function Speaker({ name, reading }: { name: string | null; reading: Reading }): VNode {
  return <bdi class={`speaker ${reading.voices.get(name)?.colour ?? 'voice'}`}>{name ?? 'Unknown speaker'}</bdi>;
}

/** A meeting's items with their marks, and what later meetings said. */
export function useStandings(meeting: string): Resource<Found<TrackedItem>> {
  const every = { meeting, kind: 'all', unsure: 'true', status: 'all', limit: 1000 };
  return useJson<Found<TrackedItem>>(api(['actions'], every), UNTIL_INDEXED);
}

/** Who and by when. A `standing` has people's corrections. */
export function factsOf(item: Item, reading: Reading, standing?: TrackedItem): ComponentChildren[] {
  const person = (name: string | null | undefined): ComponentChildren =>
    name && <Speaker name={name} reading={reading} />;
  const mark = 'tentative' in item && item.tentative && 'Tentative';
  if ('assignee' in item) {
    const { owner, due } = standing ?? { owner: item.assignee, due: item.due };
    return [person(owner) ?? 'No owner', due && `Due ${formatDay(due)}`, mark];
  }
  if (standing?.changes.length) return [person(standing.owner), mark];
  if ('decidedBy' in item) return [person(item.decidedBy), mark];
  if ('askedBy' in item) return [person(item.askedBy)];
  return [person(reading.record.utterances[at(item.evidence, 0).utterance]?.speaker)];
}

interface ItemsProps {
  /** Unique on the page. */
  name: string;
  kind: ItemKind;
  items: Item[];
  reading: Reading;
  /** The same items with their marks and what later meetings said, once the index has them. */
  standings: TrackedItem[];
}

function Row({ item, kind, reading, standings }: Omit<ItemsProps, 'items' | 'name'> & { item: Item }): VNode {
  const standing = standings.find(({ id }) => id === item.id);
  const details = (
    <>
      {'rationale' in item && item.rationale && <p dir="auto">Why: {item.rationale}</p>}
      {'answer' in item && item.answer && (
        <p dir="auto">
          {item.answer.text} <q>{answerQuoteOf(reading.record.utterances, item.answer).quote}</q>
        </p>
      )}
    </>
  );
  if (standing) {
    return (
      <ItemRow item={standing} known="meeting" facts={['tentative' in item && item.tentative && 'Tentative']}>
        {details}
      </ItemRow>
    );
  }
  return (
    <li class={`row ${kind}`}>
      <a class="cover" href={meetingHref(reading.record.sessionId, { item: item.id })} dir="auto">
        {item.text}
      </a>
      {details}
      <Facts of={[...factsOf(item, reading), reading.placeOf(at(item.evidence, 0).utterance)]} />
    </li>
  );
}

function List({ name, items, ...rest }: ItemsProps): VNode {
  const [isWhole, setWhole] = useKept(`all ${name}`, items.length <= FIRST_SHOWN + 2);
  return (
    <>
      <ul class="items">
        {(isWhole ? items : items.slice(0, FIRST_SHOWN)).map((item) => (
          <Row key={item.id} item={item} {...rest} />
        ))}
      </ul>
      {items.length > FIRST_SHOWN + 2 && (
        <button type="button" class="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show all ${formatNumber(items.length)}`}
        </button>
      )}
    </>
  );
}

export const isSure = ({ confidence }: Pick<Item, 'confidence'>): boolean => confidence >= SURE;

/** The sure items, and apart from them the unsure. */
export function Items({ items, ...rest }: ItemsProps): VNode {
  const [sure, unsure] = [items.filter(isSure), items.filter((item) => !isSure(item))];
  return (
    <>
      {sure.length > 0 && <List items={sure} {...rest} />}
      {!items.length && <p class="none">None found.</p>}
      {unsure.length > 0 && (
        <Fold
          name={rest.name}
          class="unsure"
          startsOpen={!sure.length && unsure.length <= 3}
          summary={`${formatNumber(unsure.length)} unsure: check against the words`}
        >
          <List items={unsure} {...rest} name={`unsure ${rest.name}`} />
        </Fold>
      )}
    </>
  );
}

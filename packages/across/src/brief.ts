import { at, compareText, groupBy, plural } from '@gistree/core';
import { isUnnamed, labelIn } from '@gistree/search/names';
import type { TrackedItem } from '@gistree/search/schema';
import { followedUp, isClear } from '@gistree/search/tracking';
import { type Entry, kindLead, ownerLead, type Pen, paragraphsOf, withoutTwins, words } from './page.ts';
import type { Aliases } from './people.ts';
import type { Brief, Meeting, Page } from './schema.ts';

/** How many of the latest days with a meeting count as recent. */
const [FOR_QUESTIONS, FOR_HEADLINES, FOR_DECISIONS, FOR_TASKS] = [2, 4, 6, 8];
/** Of each kind, for each meeting. The less likely ones are mostly wrong. */
const MOST_UNSURE = 2;

type Content = Omit<Brief, keyof Page>;

export interface SeriesFacts {
  series: string;
  /** The newest first. */
  meetings: Meeting[];
  /** Those of the last day, the main one first. */
  latest: Content['last'][];
  /** Of every kind, the newest first. */
  items: TrackedItem[];
  aliases: Aliases;
}

const isOverdue = ({ due }: TrackedItem, asOf: string): boolean =>
  /^\d{4}-\d\d-\d\d/.test(due ?? '') && String(due) < asOf;

const daysOf = (meetings: readonly Meeting[]): string[] => [...new Set(meetings.map(({ date }) => date))];

function byOwner(items: TrackedItem[], aliases: Aliases, asOf: string): Content['people'] {
  const labelOf = ({ sessionId, owner }: TrackedItem): string => labelIn(sessionId, owner ?? '');
  const people = [...groupBy(items, (item) => item.owner && aliases.idOf(labelOf(item)))].map(([id, own]) => {
    const name = id ? aliases.nameOf(own.map(labelOf)) : null;
    const { owner, date } = at(own, 0);
    return {
      name: name && isUnnamed(name) ? `${owner} (${date})` : name,
      items: own
        .map((item) => ({ ...item, isOverdue: isOverdue(item, asOf) }))
        .sort((a, b) => Number(b.isOverdue) - Number(a.isOverdue)),
    };
  });
  return people.sort((a, b) => Number(!a.name) - Number(!b.name) || compareText(a.name ?? '', b.name ?? ''));
}

export function briefOf({ series, meetings, latest, items, aliases }: SeriesFacts, asOf: string): Content {
  const [last, days] = [at(latest, 0), daysOf(meetings)];
  const known = items
    .filter(({ status }) => status !== 'dismissed')
    .map((item) =>
      followedUp(
        item,
        item.followUps.filter(({ date }) => date <= asOf),
      ),
    );
  const recent = (kind: TrackedItem['kind'], count: number): TrackedItem[] => {
    const since = days.slice(0, count).at(-1) ?? '';
    return known.filter((item) => item.kind === kind && item.date >= since && isClear(item));
  };
  const open = recent('action', Infinity).filter(({ status }) => status === 'open');
  // A task that was promised again is listed once, with its latest words.
  const isRestated = ({ followUps, changes }: TrackedItem): boolean =>
    !changes.length &&
    followUps.some(({ relation, sessionId, utterance }) => {
      return (
        relation === 'repeated' &&
        known.some(
          (other) =>
            other.kind === 'action' && isClear(other) && other.sessionId === sessionId && other.utterance === utterance,
        )
      );
    });
  const current = open.filter((item) => !isRestated(item));
  return {
    ...{ series, asOf, last, sameDay: latest.slice(1) },
    earlier: meetings.filter(({ date }) => days.slice(1, FOR_HEADLINES).includes(date)),
    people: byOwner(
      current.filter(({ suggested }) => !suggested),
      aliases,
      asOf,
    ),
    seemSettled: current.filter(({ suggested }) => suggested),
    questions: recent('question', FOR_QUESTIONS).filter(({ answer, status }) => !answer && status === 'open'),
    decisions: recent('decision', FOR_DECISIONS),
    unsure: known.filter(
      (item) => item.date === last.date && !isClear(item) && ['action', 'decision'].includes(item.kind),
    ),
  };
}

/** A meeting's summary, and then its likeliest unsure items, among which its outcome often is. */
function lastTimeEntries(meeting: Content['last'], place: number, unsure: TrackedItem[], pen: Pen): Entry[] {
  const own = withoutTwins(unsure.filter(({ sessionId }) => sessionId === meeting.sessionId));
  const entry = (text: string, rank: number): Entry => ({ headings: ['Last time'], text, rank: rank + 2 * place });
  const likeliest = ['decision', 'action'].flatMap((kind) =>
    own
      .filter((item) => item.kind === kind)
      .sort((a, b) => b.confidence - a.confidence)
      .slice(0, MOST_UNSURE)
      .map((item, index) => entry(pen.item(item, kindLead(item)), 1 + index)),
  );
  const rest = own.length - likeliest.length;
  return [
    entry(pen.meeting(meeting), -1 - place),
    ...paragraphsOf(meeting).map((text, index) => entry(text, index / 3)),
    ...likeliest,
    ...(rest ? [entry(`- ${plural(rest, 'less likely item')}: see \`gistree actions --unsure\`.`, 2)] : []),
  ];
}

/** An older entry goes before a newer one, and no section is left out for the sake of another's long tail. */
export function briefEntries(brief: Content, meetings: readonly Meeting[], pen: Pen): Entry[] {
  const { last, sameDay, earlier, people, seemSettled, questions, decisions, unsure } = brief;
  const days = daysOf(meetings);
  const ageOf = ({ date, followUps, changes }: TrackedItem): number =>
    changes.length ? 0 : days.indexOf(followUps.at(-1)?.date ?? date);
  // Most such tasks were done long ago, and nobody said so.
  const isOld = (item: TrackedItem & { isOverdue: boolean }): boolean => !item.isOverdue && ageOf(item) >= FOR_TASKS;
  const old = people.flatMap(({ items }) => items.filter(isOld)).sort((a, b) => ageOf(a) - ageOf(b));
  const section = (heading: string, items: TrackedItem[], first: number, step: number): Entry[] =>
    items.map((item, index) => {
      return { headings: [heading], text: pen.item(item, ownerLead(item)), rank: first + ageOf(item) + index * step };
    });
  const open = people.flatMap(({ name, items }) =>
    items
      .filter((item) => !isOld(item))
      .map((item) => ({
        headings: ['Open action items', name ? words(name) : 'No owner named'],
        text: pen.item(item, item.isOverdue ? '**Overdue:** ' : ''),
        rank: 1 + ageOf(item) / (item.isOverdue ? 2 : 1),
      })),
  );
  return [
    ...[last, ...sameDay].flatMap((meeting, place) => lastTimeEntries(meeting, place, unsure, pen)),
    ...earlier.map((meeting, index) => ({
      headings: ['Before that'],
      text: `- ${pen.meeting(meeting)}`,
      rank: 2 + index / 2,
    })),
    ...(open.length
      ? open
      : [{ headings: ['Open action items'], text: old.length ? 'None are recent.' : 'None were found.', rank: 0 }]),
    ...section('Seem done or called off: mark them to confirm', seemSettled, 2, 0.2),
    ...section('Open questions', questions, 2, 0.7),
    ...section('Recent decisions', decisions, 1, 0.1),
    ...section('Older action items that nobody has marked', old, 2, 0),
  ];
}

export const briefTop = ({ series, asOf }: Content, meetings: number): string =>
  `# Brief: ${words(series)}\n\nAs of ${asOf}, after ${plural(meetings, 'meeting')}. An item is open until someone marks it, and some may have been missed.`;

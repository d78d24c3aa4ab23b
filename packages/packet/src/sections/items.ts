import {
  type Answer,
  answerQuoteOf,
  at,
  escapeMarkdown,
  type Item,
  type ItemKind,
  type Items,
  plural,
  SURE,
} from '@gistree/core';
import { FILES } from '../files.ts';
import { anchor } from '../links.ts';
import type { Entry, Section } from '../split.ts';
import { type MeetingView, nameOf, VERBS } from '../view.ts';

export const NOT_SOUGHT =
  "Action items, decisions, questions and ideas were not looked for: the offline engine does not know this meeting's language. `--engine openai` can find them.";

export const NOUNS: Record<ItemKind, string> = {
  actionItems: 'action item',
  decisions: 'decision',
  questions: 'question',
  ideas: 'idea',
};

export const isSure = ({ confidence }: Item): boolean => confidence >= SURE;

export const isTentative = (item: Item): boolean => 'tentative' in item && item.tentative === true;

const answerLine = (view: MeetingView, answer: Answer): string =>
  (answer.text ? `${escapeMarkdown(answer.text)} ` : '') + view.quote(answerQuoteOf(view.record.utterances, answer));

type Fields<Kind extends ItemKind> = (item: Items[Kind][number], view: MeetingView) => [string, string | null][];

const FIELDS: { [Kind in ItemKind]: Fields<Kind> } = {
  actionItems: ({ assignee, due }) => [
    ['Owner', assignee === null ? 'not said' : nameOf(assignee)],
    ['Due', due === null ? 'not said' : escapeMarkdown(due)],
  ],
  decisions: ({ decidedBy, rationale }) => [
    ['Decided by', decidedBy && nameOf(decidedBy)],
    ['Why', rationale && escapeMarkdown(rationale)],
  ],
  questions: ({ answer }, view) => [['Answer', answer ? answerLine(view, answer) : 'none found (open)']],
  ideas: () => [],
};

function entryOf<Kind extends ItemKind>(view: MeetingView, kind: Kind, item: Items[Kind][number]): Entry {
  const fields = FIELDS[kind](item, view).flatMap(([name, value]) => (value ? [`- **${name}:** ${value}`] : []));
  const quotes = view.quotesOf(item).map((evidence) => {
    const verb = VERBS[at(view.record.utterances, evidence.utterance).channel ?? 'talk'];
    return `- **${kind === 'questions' && !item.origin ? 'Asked' : verb}:** ${view.quote(evidence)}`;
  });
  const lines = kind === 'questions' ? [...quotes, ...fields] : [...fields, ...quotes];
  if (isTentative(item)) lines.unshift('- **Status:** tentative');
  const heading = `### ${anchor(item.id.toLowerCase())}${item.id}: ${escapeMarkdown(item.text)}`;
  return { text: `${heading}\n\n${lines.join('\n')}`, label: `${item.id}: ${item.text}` };
}

export function itemSection(view: MeetingView, kind: ItemKind): Section {
  const items: Item[] = view.record[kind];
  const group = (heading: string, members: Item[]): Entry[] =>
    members
      .map((item) => entryOf(view, kind, item))
      .map((entry, index) => (index ? entry : { ...entry, text: `## ${heading}\n\n${entry.text}` }));
  const unsure = items.filter((item) => !isSure(item));
  const entries = [...group('Clear', items.filter(isSure)), ...group('Unsure: check the quote', unsure)];

  let intro = `${plural(items.length, NOUNS[kind])}${unsure.length ? `, ${unsure.length} of them unsure` : ''}.`;
  if (!items.length) intro = view.record.itemsSought ? `No ${NOUNS[kind]}s were found.` : NOT_SOUGHT;
  return { file: FILES[kind], intro, entries };
}

/** An item on one line, for the files that only mention it. */
export function itemLine(view: MeetingView, kind: ItemKind, item: Item, text = item.text): string {
  const owner = 'assignee' in item ? `**${item.assignee ? nameOf(item.assignee) : 'No owner named'}:** ` : '';
  return owner + ownerlessLine(view, kind, item, text);
}

export function ownerlessLine(view: MeetingView, kind: ItemKind, item: Item, text = item.text): string {
  const due = 'due' in item && item.due ? `due ${escapeMarkdown(item.due)}; ` : '';
  return `${escapeMarkdown(text)} (${isTentative(item) ? 'tentative; ' : ''}${due}${item.origin ? 'in writing; ' : ''}${view.linkToItem({ kind, item })})`;
}

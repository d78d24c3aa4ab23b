import {
  clip,
  durationOf,
  escapeMarkdown,
  formatLength,
  type Item,
  type ItemKind,
  plural,
  speakersOf,
} from '@gistree/core';
import { FILES, type PacketFile } from '../files.ts';
import { link } from '../links.ts';
import { headingOf, mostTokens, type Section } from '../split.ts';
import { type MeetingView, nameOf, placeOf } from '../view.ts';
import { isSure, itemLine, NOT_SOUGHT, NOUNS } from './items.ts';

/** Tried in turn until the summary fits: it alone is written to length, because the other files hold everything. */
const LENGTHS = [
  { lines: 20, characters: 8500, written: 60 },
  { lines: 10, characters: 8500, written: 60 },
  { lines: 10, characters: 3000, written: 60 },
  { lines: 5, characters: 1500, written: 60 },
  { lines: 5, characters: 1500, written: 20 },
  { lines: 1, characters: 400, written: 5 },
  { lines: 0, characters: 200, written: 0 },
];
type Length = (typeof LENGTHS)[number];

const EXTRACTED =
  "*These notes are extracted from the speakers' own words, by the offline engine. `--engine openai` or `--engine command` has a model write them.*";
/** How many unsure decisions, and how many unsure tasks, are shown. */
const MOST_LIKELY = 3;

function list(heading: string, lines: string[], rest: string): string[] {
  return [`## ${heading}`, lines.map((line) => `- ${line}`).join('\n'), rest].filter(Boolean);
}

const seeMore = (count: number, what: string, file: PacketFile): string =>
  count ? `See ${link(`${count} ${what}`, file)}.` : '';

/** In the order of the meeting. */
const likeliest = (items: Item[], most: number): Item[] =>
  items
    .toSorted((a, b) => Number(!a.origin) - Number(!b.origin) || b.confidence - a.confidence)
    .slice(0, most)
    .sort((a, b) => placeOf(a) - placeOf(b));

/** What people wrote down and the other clear items, and then a few unsure ones, so that a busy meeting never reads as if nothing happened. */
function itemList(view: MeetingView, heading: string, kind: ItemKind, items: Item[], length: Length): string[] {
  const most = length.lines + Math.min(length.written, items.filter(({ origin }) => origin).length);
  const lineOf = (item: Item): string => `- ${itemLine(view, kind, item, clip(item.text, item.origin ? 500 : 300))}`;
  const sure = likeliest(items.filter(isSure), most).map(lineOf);
  const unsure = items.filter((item) => !isSure(item));
  const likely = likeliest(unsure, Math.min(MOST_LIKELY, most - sure.length)).map(
    (item) => `${lineOf(item)} at ${view.cite(placeOf(item))}`,
  );
  return [
    `## ${heading}`,
    items.length ? sure.join('\n') : `No ${NOUNS[kind]}s were found.`,
    likely.length ? `Unsure, but worth checking:\n\n${likely.join('\n')}` : '',
    seeMore(items.length - sure.length - likely.length, 'more', FILES[kind]),
  ].filter(Boolean);
}

function facts({ record }: MeetingView, most: number): string {
  const duration = durationOf(record.utterances);
  const speakers = speakersOf(record.utterances);
  const names = speakers.length <= Math.min(most, 8) ? `: ${speakers.map(nameOf).join('; ')}` : '';
  return [
    record.date ? record.date.slice(0, 16).replace('T', ' ') : 'Date unknown',
    duration === null ? '' : formatLength(duration),
    speakers.length ? link(plural(speakers.length, 'speaker'), FILES.speakers) + names : '',
  ]
    .filter(Boolean)
    .join(' · ');
}

function write(view: MeetingView, length: Length): string {
  const { lines, characters } = length;
  const { record } = view;
  const paragraphs = record.summary.split(/\n\s*\n/).filter((paragraph) => paragraph.trim());
  const [opening = '', ...discussion] =
    record.summary.length <= characters ? paragraphs : [clip(record.summary, characters)];
  const open = record.questions.filter((question) => !question.answer && isSure(question));
  // The offline engine's ideas are too often passing remarks.
  const proposed = record.engine === 'offline' ? [] : record.ideas.filter(isSure);
  const topics = record.topics.slice(0, lines * 2).map((topic, index) => {
    return `${view.linkToTopic(index)} (${view.citeStart(topic)})`;
  });
  const warnings = record.warnings.slice(0, lines).map((warning) => escapeMarkdown(clip(warning, 300)));
  const unshown = record.warnings.length - warnings.length;
  return [
    ...(record.gaps.length
      ? ['**Partial:** the model could not read all of this meeting; see the warnings below.']
      : []),
    escapeMarkdown(opening),
    facts(view, lines),
    ...(record.engine === 'offline' ? [EXTRACTED] : []),
    ...(record.itemsSought
      ? [
          ...itemList(view, 'Decided', 'decisions', record.decisions, length),
          ...itemList(view, 'Who does what', 'actionItems', record.actionItems, length),
        ]
      : [NOT_SOUGHT]),
    ...(proposed.length
      ? itemList(view, 'Proposed', 'ideas', proposed, { ...length, lines: Math.min(lines, 10) })
      : []),
    ...(open.length ? itemList(view, 'Left open', 'questions', open, { ...length, lines: Math.min(lines, 5) }) : []),
    ...(discussion.length ? ['## What was said', ...discussion.map(escapeMarkdown)] : []),
    ...list('Topics', topics, seeMore(record.topics.length - topics.length, 'more', FILES.topics)),
    ...(record.warnings.length ? list('Warnings', warnings, unshown ? `The record has ${unshown} more.` : '') : []),
  ].join('\n\n');
}

export function summarySection(view: MeetingView): Section {
  const file = FILES.summary;
  let intro = '';
  for (const length of LENGTHS) {
    intro = write(view, length);
    if (mostTokens(`${headingOf(view, file.title)}\n\n${intro}`, file) <= file.limit) break;
  }
  return { file, intro, entries: [] };
}

import { at, formatCount, groupBy, plural, sum } from '@gistree/core';
import { FILES } from '../files.ts';
import type { Entry, Section } from '../split.ts';
import { type MeetingView, nameOf, UNKNOWN_SPEAKER } from '../view.ts';
import { isSure, ownerlessLine } from './items.ts';

const MOST_TOPICS_NAMED = 8;

export const percent = (part: number, whole: number): string => {
  const share = (100 * part) / Math.max(1, whole);
  return share > 0 && share < 1 ? 'under 1%' : `${Math.round(share)}%`;
};

export function speakersSection(view: MeetingView): Section {
  const { utterances, actionItems, decisions, itemsSought } = view.record;
  const wordsOf = (indexes: number[]): number => sum(indexes.map((index) => at(view.words, index)));
  const turns = groupBy(view.turns, ({ speaker }) => speaker);
  const owned = groupBy(actionItems, ({ assignee }) => assignee);
  const decided = groupBy(decisions, ({ decidedBy }) => decidedBy);
  const total = sum(view.words);
  const speakers = [...groupBy(utterances.keys(), (index) => at(utterances, index).speaker)]
    .map(([speaker, spoken]) => ({ speaker, spoken, words: wordsOf(spoken) }))
    .sort((a, b) => b.words - a.words);

  const entries = speakers.map(({ speaker, spoken, words }): Entry => {
    const topics = [...groupBy(spoken, (index) => view.topicAt(index))].sort((a, b) => wordsOf(b[1]) - wordsOf(a[1]));
    const named = topics.slice(0, MOST_TOPICS_NAMED).map(([topic]) => view.linkToTopic(topic));
    if (topics.length > named.length) named.push(`and ${topics.length - named.length} more`);
    const tasks = (speaker === null ? [] : (owned.get(speaker) ?? [])).map((item) => {
      return `\n  - ${isSure(item) ? '' : 'Unsure: '}${ownerlessLine(view, 'actionItems', item)}`;
    });
    const made = (speaker === null ? [] : (decided.get(speaker) ?? [])).map((item) => {
      return view.linkToItem({ kind: 'decisions', item });
    });
    const lines = [
      `- **Turns:** ${formatCount(turns.get(speaker)?.length ?? 0)}, from ${view.cite(at(spoken, 0))}`,
      `- **Words:** ${formatCount(words)}`,
      `- **Share of the talk:** ${percent(words, total)}`,
      `- **Topics, most said first:** ${named.join('; ')}`,
      `- **Owned action items:**${tasks.join('') || (itemsSought ? ' none found' : ' not looked for')}`,
      ...(made.length ? [`- **Decisions:** ${made.join(', ')}`] : []),
    ];
    return { text: `## ${nameOf(speaker)}\n\n${lines.join('\n')}`, label: speaker ?? UNKNOWN_SPEAKER };
  });
  const named = speakers.filter(({ speaker }) => speaker !== null).length;
  const intro = named ? `${plural(named, 'speaker')}, by how much they said.` : 'The source names no speakers.';
  return { file: FILES.speakers, intro, entries };
}

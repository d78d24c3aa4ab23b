import { at, formatCount, groupBy, isTalk, plural, sum } from '@gistree/core';
import { FILES } from '../files.ts';
import type { Entry, Section } from '../split.ts';
import { type MeetingView, nameOf, UNKNOWN_SPEAKER } from '../view.ts';
import { isSure, ownerlessLine } from './items.ts';

const MOST_TOPICS_NAMED = 8;

const percent = (part: number, whole: number): string => {
  const share = (100 * part) / Math.max(1, whole);
  return share > 0 && share < 1 ? 'under 1%' : `${Math.round(share)}%`;
};

const messagesOf = (view: MeetingView, typed: number[]): string =>
  `${plural(typed.length, 'message')}, from ${view.cite(at(typed, 0))}`;

export function speakersSection(view: MeetingView): Section {
  const { utterances, actionItems, decisions, itemsSought } = view.record;
  const wordsOf = (indexes: number[]): number => sum(indexes.map((index) => at(view.words, index)));
  const turns = groupBy(view.turns.filter(isTalk), ({ speaker }) => speaker);
  const tasksOf = (speaker: string | null): string =>
    actionItems
      .filter(
        ({ assignee }) => assignee && (assignee === speaker || assignee.split(/, | and /).includes(speaker ?? '')),
      )
      .map((item) => `\n  - ${isSure(item) ? '' : 'Unsure: '}${ownerlessLine(view, 'actionItems', item)}`)
      .join('');
  const byChannel = groupBy(utterances.keys(), (index) => at(utterances, index).channel);
  const bySpeaker = (indexes: number[] = []): Map<string | null, number[]> =>
    groupBy(indexes, (index) => at(utterances, index).speaker);
  const [talk, chat] = [bySpeaker(byChannel.get(undefined)), bySpeaker(byChannel.get('chat'))];
  const decided = groupBy(decisions, ({ decidedBy }) => decidedBy);
  const total = wordsOf(byChannel.get(undefined) ?? []);
  const speakers = [...talk]
    .map(([speaker, spoken]) => ({ speaker, spoken, words: wordsOf(spoken) }))
    .sort((a, b) => b.words - a.words);

  const entries = speakers.map(({ speaker, spoken, words }): Entry => {
    const topics = [...groupBy(spoken, (index) => view.topicAt(index))].sort((a, b) => wordsOf(b[1]) - wordsOf(a[1]));
    const named = topics.slice(0, MOST_TOPICS_NAMED).map(([topic]) => view.linkToTopic(topic));
    if (topics.length > named.length) named.push(`and ${topics.length - named.length} more`);
    const typed = chat.get(speaker);
    const made = (speaker === null ? [] : (decided.get(speaker) ?? [])).map((item) => {
      return view.linkToItem({ kind: 'decisions', item });
    });
    const lines = [
      `- **Turns:** ${formatCount(turns.get(speaker)?.length ?? 0)}, from ${view.cite(at(spoken, 0))}`,
      `- **Words:** ${formatCount(words)}`,
      `- **Share of the talk:** ${percent(words, total)}`,
      ...(typed ? [`- **In the chat:** ${messagesOf(view, typed)}`] : []),
      `- **Topics, most said first:** ${named.join('; ')}`,
      `- **Owned action items:**${tasksOf(speaker) || (itemsSought ? ' none found' : ' not looked for')}`,
      ...(made.length ? [`- **Decisions:** ${made.join(', ')}`] : []),
    ];
    return { text: `## ${nameOf(speaker)}\n\n${lines.join('\n')}`, label: speaker ?? UNKNOWN_SPEAKER };
  });
  const named = speakers.filter(({ speaker }) => speaker !== null).length;
  const silent = [...chat]
    .filter(([speaker]) => speaker !== null && !talk.has(speaker))
    .map(([speaker, typed], index): Entry => {
      const line = `- **${nameOf(speaker)}:** ${messagesOf(view, typed)}${tasksOf(speaker)}`;
      return { text: index ? line : `## Only in the chat\n\n${line}`, label: speaker ?? UNKNOWN_SPEAKER };
    });
  const nobody = talk.size ? 'The source names no speakers.' : 'The source holds no talk, only what was written.';
  const intro = named ? `${plural(named, 'speaker')}, by how much they said.` : nobody;
  return { file: FILES.speakers, intro, entries: [...entries, ...silent] };
}

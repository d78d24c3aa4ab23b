import {
  at,
  clip,
  escapeMarkdown,
  formatClock,
  groupBy,
  isTalk,
  plural,
  sum,
  TREE_RULES,
  type Utterance,
} from '@gistree/core';
import { FILES } from '../files.ts';
import { anchor } from '../links.ts';
import type { Entry, Section } from '../split.ts';
import { type MeetingView, nameOf } from '../view.ts';

/** A long turn is shown as several paragraphs, so that a citation lands near its words. */
const PARAGRAPH_WORDS = 120;
/** Headings that say no more than the labels do. */
const WRAPPERS = new Set(['details', 'notes', 'transcript']);

export function paragraphsOf(view: MeetingView): number[][] {
  const paragraphs: number[][] = [];
  const topicStarts = new Set(view.record.topics.map(({ first }) => first));
  for (const { first, last } of view.turns) {
    for (let index = first, words = Infinity; index <= last; index++) {
      if (words >= PARAGRAPH_WORDS || topicStarts.has(index) || at(view.placements, index).opens.length) {
        paragraphs.push([]);
        words = 0;
      }
      at(paragraphs, paragraphs.length - 1).push(index);
      words += at(view.words, index);
    }
  }
  return paragraphs;
}

/** The source's own headings above an utterance, but for the one that is shown as its topic. */
export function headingsAbove(view: MeetingView, utterance: number): string[] {
  const { title } = at(view.record.topics, view.topicAt(utterance));
  const { opens } = at(view.placements, utterance);
  return opens
    .filter(({ kind, level }) => !WRAPPERS.has(kind) && (utterance > 0 || level > 1 || kind !== 'subject'))
    .map((heading) => heading.title)
    .filter((own) => clip(own, TREE_RULES.headlineCharacters) !== title);
}

/** 'Ana', 'Ana (chat)' or 'Notes'; empty for talk by nobody known. */
export function voiceOf({ speaker, channel }: Utterance): string {
  if (!channel) return speaker ?? '';
  return speaker === null ? { chat: 'Chat', notes: 'Notes' }[channel] : `${clip(speaker, 100)} (${channel})`;
}

function introOf(view: MeetingView): string {
  const byChannel = groupBy(view.words.keys(), (index) => at(view.record.utterances, index).channel);
  const wordsIn = (channel: Utterance['channel']): string =>
    plural(sum((byChannel.get(channel) ?? []).map((index) => at(view.words, index))), 'word');
  const turns = view.turns.filter(isTalk).length;
  return [
    turns && `Everything that was said: ${wordsIn(undefined)} in ${plural(turns, 'turn')}.`,
    byChannel.has('chat') && `Typed in the chat: ${wordsIn('chat')}.`,
    byChannel.has('notes') && `Written as notes: ${wordsIn('notes')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Written after every other section, because it gives an anchor to each utterance that they cite. */
export function transcriptSection(view: MeetingView): Section {
  const { utterances, topics } = view.record;
  const mentions = view.items.flatMap((placed) => {
    return [...new Set(view.quotesOf(placed.item).map(({ utterance }) => utterance))].map((index) => ({
      placed,
      index,
    }));
  });
  const mentionsAt = groupBy(mentions, ({ index }) => index);

  const speechOf = (index: number): string => {
    const back = mentionsAt.get(index)?.map(({ placed }) => view.linkToItem(placed));
    const speech = escapeMarkdown(at(utterances, index).text);
    return `${view.cited.has(index) ? anchor(`u${index}`) : ''}${speech}${back ? ` (${back.join(', ')})` : ''}`;
  };

  const entries = paragraphsOf(view).map((indexes): Entry => {
    const first = at(indexes, 0);
    const utterance = at(utterances, first);
    const { start, channel } = utterance;
    const topic = view.topicAt(first);
    const heading = at(topics, topic).first === first ? `## ${topic + 1}. ${view.linkToTopic(topic)}\n\n` : '';
    const clock = start === null ? '' : `${formatClock(start)} `;
    const own = headingsAbove(view, first).map((title) => `### ${escapeMarkdown(title)}\n\n`);
    const voice = voiceOf(utterance) && `**${nameOf(voiceOf(utterance))}:**`;
    const outermost = at(view.placements, first).indent ?? 0;
    const noteOf = (index: number): string =>
      `\n${(at(view.placements, index).indent ?? 0) > outermost ? '  ' : ''}- ${speechOf(index)}`;
    const body =
      channel === 'notes' ? `\n${indexes.map(noteOf).join('')}` : `${voice && ' '}${indexes.map(speechOf).join(' ')}`;
    return {
      text: `${heading}${own.join('')}${clock}${voice}${body}`,
      label: `${view.when(first)}, ${at(topics, topic).title}`,
    };
  });
  return { file: FILES.transcript, intro: introOf(view), entries };
}

import { at, escapeMarkdown, formatClock, groupBy, plural, sum } from '@gistree/core';
import { FILES } from '../files.ts';
import { anchor } from '../links.ts';
import type { Entry, Section } from '../split.ts';
import { type MeetingView, nameOf } from '../view.ts';

/** A long turn is shown as several paragraphs, so that a citation lands near its words. */
const PARAGRAPH_WORDS = 120;

export function paragraphsOf(view: MeetingView): number[][] {
  const paragraphs: number[][] = [];
  const topicStarts = new Set(view.record.topics.map(({ first }) => first));
  for (const { first, last } of view.turns) {
    for (let index = first, words = Infinity; index <= last; index++) {
      if (words >= PARAGRAPH_WORDS || topicStarts.has(index)) {
        paragraphs.push([]);
        words = 0;
      }
      at(paragraphs, paragraphs.length - 1).push(index);
      words += at(view.words, index);
    }
  }
  return paragraphs;
}

/** Written after every other section, because it gives an anchor to each utterance that they cite. */
export function transcriptSection(view: MeetingView): Section {
  const { utterances, topics } = view.record;
  const mentions = view.items.flatMap((placed) => {
    return [...new Set(placed.item.evidence.map(({ utterance }) => utterance))].map((index) => ({ placed, index }));
  });
  const mentionsAt = groupBy(mentions, ({ index }) => index);
  const names = new Map([...new Set(view.turns.map(({ speaker }) => speaker))].map((name) => [name, nameOf(name)]));

  const speechOf = (index: number): string => {
    const back = mentionsAt.get(index)?.map(({ placed }) => view.linkToItem(placed));
    const speech = escapeMarkdown(at(utterances, index).text);
    return `${view.cited.has(index) ? anchor(`u${index}`) : ''}${speech}${back ? ` (${back.join(', ')})` : ''}`;
  };

  const entries = paragraphsOf(view).map((indexes): Entry => {
    const first = at(indexes, 0);
    const { speaker, start } = at(utterances, first);
    const topic = view.topicAt(first);
    const heading = at(topics, topic).first === first ? `## ${topic + 1}. ${view.linkToTopic(topic)}\n\n` : '';
    const clock = start === null ? '' : `${formatClock(start)} `;
    const label = speaker === null ? '' : `**${names.get(speaker)}:** `;
    return {
      text: `${heading}${clock}${label}${indexes.map(speechOf).join(' ')}`,
      label: `${view.when(first)}, ${at(topics, topic).title}`,
    };
  });
  const intro = `Everything that was said: ${plural(sum(view.words), 'word')} in ${plural(view.turns.length, 'turn')}.`;
  return { file: FILES.transcript, intro, entries };
}

import { at, groupBy, type Remark, speakersOf, sum } from '@gistree/core';
import { FILES } from '../files.ts';
import type { Entry, Section } from '../split.ts';
import { type MeetingView, nameOf } from '../view.ts';

/** How far the remarks must lean, from 0 (evenly split) to 1 (all one way), to set a tone. */
const CLEAR_LEAN = 0.5;

function entryOf(view: MeetingView, heading: string, label: string, remarks: Remark[] = []): Entry {
  const sorted = remarks.toSorted((a, b) => b.score - a.score);
  const [positive, negative] = [sorted.filter(({ score }) => score > 0), sorted.filter(({ score }) => score < 0)];
  const lean = sum(remarks.map(({ score }) => score)) / sum(remarks.map(({ score }) => Math.abs(score)));
  const tone = Number.isNaN(lean)
    ? 'neutral'
    : lean > CLEAR_LEAN
      ? 'positive'
      : lean < -CLEAR_LEAN
        ? 'negative'
        : 'mixed';
  const counts = tone === 'neutral' ? '' : ` (remarks: ${positive.length} positive, ${negative.length} negative)`;
  const [best, worst] = [positive.at(0), negative.at(-1)];
  const lines = [
    `- ${heading}: **${tone}**${counts}`,
    ...(best ? [`  - Most positive: ${view.quote(best)}`] : []),
    ...(worst ? [`  - Most negative: ${view.quote(worst)}`] : []),
  ];
  return { text: lines.join('\n'), label };
}

export function sentimentSection(view: MeetingView, remarks: Remark[]): Section {
  const { utterances, topics } = view.record;
  const bySpeaker = groupBy(remarks, ({ utterance }) => at(utterances, utterance).speaker);
  const byTopic = groupBy(remarks, ({ utterance }) => view.topicAt(utterance));
  const under = (heading: string, entries: Entry[]): Entry[] =>
    entries.map((entry, index) => (index ? entry : { ...entry, text: `## ${heading}\n\n${entry.text}` }));
  const speakers = speakersOf(utterances).map((name) => entryOf(view, nameOf(name), name, bySpeaker.get(name)));
  const subjects = topics.map(({ title }, index) => entryOf(view, view.linkToTopic(index), title, byTopic.get(index)));
  return {
    file: FILES.sentiment,
    intro: 'The tone of the words alone, from the remarks that clearly lean one way. Irony and voice are not heard.',
    entries: [...under('By speaker', speakers), ...under('By topic', subjects)],
  };
}

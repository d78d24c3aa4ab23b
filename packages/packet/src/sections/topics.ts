import { at, escapeMarkdown, groupBy, isTalk, plural, sum } from '@gistree/core';
import { FILES } from '../files.ts';
import { anchor } from '../links.ts';
import type { Entry, Section } from '../split.ts';
import { type MeetingView, nameOf } from '../view.ts';
import { isSure, itemLine } from './items.ts';

const MOST_SPEAKERS_NAMED = 4;
const HEADINGS = { decisions: 'Decided', actionItems: 'To do', ideas: 'Ideas' } as const;

function mainSpeakers(view: MeetingView, first: number, last: number): string[] {
  const indexes = Array.from({ length: last - first + 1 }, (_, index) => first + index).filter((index) =>
    isTalk(at(view.record.utterances, index)),
  );
  return [...groupBy(indexes, (index) => at(view.record.utterances, index).speaker)]
    .flatMap(([speaker, own]) => (speaker === null ? [] : { speaker, words: sum(own.map((i) => at(view.words, i))) }))
    .sort((a, b) => b.words - a.words)
    .slice(0, MOST_SPEAKERS_NAMED)
    .map(({ speaker }) => nameOf(speaker));
}

export function topicsSection(view: MeetingView): Section {
  const entries = view.record.topics.map(({ title, summary, first, last }, index): Entry => {
    const speakers = mainSpeakers(view, first, last);
    const items = view.itemsByTopic.get(index) ?? [];
    const leaves = view.leavesByTopic.get(index) ?? [];
    const lists = Object.entries(HEADINGS).map(([listed, heading]) => ({
      heading,
      lines: items
        .filter(({ kind, item }) => kind === listed && isSure(item))
        .map(({ kind, item }) => itemLine(view, kind, item)),
    }));
    // A topic of one leaf would only repeat its own summary.
    const steps = (leaves.length > 1 ? leaves : []).map(({ headline, summary, utterance }) => {
      return `${view.cite(utterance, escapeMarkdown(headline))}: ${escapeMarkdown(summary)}`;
    });
    const end = view.endOf({ first, last });
    const blocks = [
      `## ${anchor(`topic-${index + 1}`)}${index + 1}. ${escapeMarkdown(title)}`,
      [
        end ? `From ${view.citeStart({ first, last })} to ${end}` : `In the ${view.cite(first)}`,
        plural(sum(view.words.slice(first, last + 1)), 'word'),
        ...(speakers.length ? [speakers.join('; ')] : []),
      ].join(' · '),
      escapeMarkdown(summary),
      ...[...lists, { heading: 'Step by step', lines: steps }].flatMap(({ heading, lines }) =>
        lines.length ? [`**${heading}**`, lines.map((line) => `- ${line}`).join('\n')] : [],
      ),
    ];
    return { text: blocks.join('\n\n'), label: `${index + 1}. ${title}` };
  });
  return { file: FILES.topics, intro: `${plural(entries.length, 'topic')}, in the order of the meeting.`, entries };
}

import { durationOf } from '@gistree/core';
import { FILES } from '../files.ts';
import type { Entry, Section } from '../split.ts';
import type { MeetingView } from '../view.ts';
import { isSure, itemLine } from './items.ts';

export function timelineSection(view: MeetingView): Section {
  const entries = view.record.topics.map(({ title, first, last }, index): Entry => {
    const events = (view.itemsByTopic.get(index) ?? [])
      .filter(({ kind, item }) => (kind === 'decisions' || kind === 'actionItems') && isSure(item))
      .map(({ kind, item, utterance }) => {
        return `\n  - ${view.cite(utterance)} · ${kind === 'decisions' ? 'Decided' : 'To do'} · ${itemLine(view, kind, item)}`;
      });
    return {
      text: `- ${view.citeStart({ first, last })} · **${view.linkToTopic(index)}**${events.join('')}`,
      label: `${view.when(first)}, ${title}`,
    };
  });
  const clock = durationOf(view.record.utterances) === null ? 'by turn, because the source has no times' : 'by time';
  return { file: FILES.timeline, intro: `Where each topic starts, and what was settled in it, ${clock}.`, entries };
}

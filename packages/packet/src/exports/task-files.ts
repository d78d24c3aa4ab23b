import { at, escapeMarkdown, type Items, joinQuotes, type MeetingRecord, slugOf } from '@gistree/core';
import { taskId, taskOf } from '../sections/tasks.ts';
import { nameOf, VERBS } from '../view.ts';

export interface TaskFile {
  name: string;
  text: string;
}

/** One file for each item, as the Jerry worktracker takes them, numbered from `first`. */
export function taskFiles(
  record: MeetingRecord,
  items: Items['actionItems'],
  first: number,
  parent?: string,
): TaskFile[] {
  return items.map((item, index) => {
    const { title, fields, summary, criteria } = taskOf(record, item, parent);
    const { utterance, quote } = at(joinQuotes(record.utterances, item.evidence), 0);
    const { speaker, channel } = at(record.utterances, utterance);
    const source = channel
      ? `${VERBS[channel]} in the ${channel}${speaker ? ` by ${nameOf(speaker)}` : ''}`
      : `${nameOf(speaker)} said`;
    const blocks = [
      `# ${taskId(first + index)}: ${escapeMarkdown(title)}`,
      fields,
      '## Summary',
      summary,
      `${source}: “${escapeMarkdown(quote)}” (${escapeMarkdown(record.title)}; session ${record.sessionId}, ${item.id})`,
      '## Acceptance Criteria',
      criteria,
    ];
    return { name: `${taskId(first + index)}-${slugOf(title, 'task')}.md`, text: `${blocks.join('\n\n')}\n` };
  });
}

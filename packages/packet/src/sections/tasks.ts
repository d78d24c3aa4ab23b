import { clip, dayOfSession, escapeMarkdown, type Items, type MeetingRecord, plural } from '@gistree/core';
import { FILES } from '../files.ts';
import type { Section } from '../split.ts';
import { type MeetingView, nameOf } from '../view.ts';
import { isSure, isTentative, NOT_SOUGHT } from './items.ts';

type ActionItem = Items['actionItems'][number];

const URGENT = /(?<!not |n't |не е )(?<!\p{L})(urgent(ly)?|asap|immediately|right away|спешн[оаи]|веднага)(?!\p{L})/iu;
const WEEK = 7 * 86_400_000;

export interface Task {
  /** Plain text. */
  title: string;
  /** The rest is Markdown. */
  fields: string;
  summary: string;
  criteria: string;
}

const isFirm = (item: ActionItem): boolean => isSure(item) && !isTentative(item);

function priorityOf(item: ActionItem, day: string): 'critical' | 'high' | 'medium' | 'low' {
  if (!isFirm(item)) return 'low';
  if (item.evidence.some(({ quote }) => URGENT.test(quote))) return 'critical';
  return item.due && /^\d{4}-/.test(item.due) && Date.parse(item.due) - Date.parse(day) <= WEEK ? 'high' : 'medium';
}

/** An action item as the Jerry worktracker takes it. */
export function taskOf(record: MeetingRecord, item: ActionItem, parent = 'TBD'): Task {
  const day = record.date?.slice(0, 10) ?? dayOfSession(record.sessionId);
  const work = escapeMarkdown(item.text.replace(/[.。]$/, ''));
  const fields = {
    Type: 'task',
    Status: 'pending',
    Priority: priorityOf(item, day),
    Created: day,
    Parent: escapeMarkdown(parent),
    ...(item.assignee ? { Owner: nameOf(item.assignee) } : {}),
  };
  const criteria = [
    ...(isFirm(item) ? [] : ['Confirm that this was really agreed']),
    ...(item.assignee ? [] : ['Name an owner']),
    work,
    ...(item.due ? [`Meet the due date: ${escapeMarkdown(item.due)}`] : []),
  ];
  return {
    title: clip(item.text, 100),
    fields: Object.entries(fields)
      .map(([name, value]) => `> **${name}:** ${value}`)
      .join('\n'),
    summary: /[\p{L}\p{N}]$/u.test(work) ? `${work}.` : work,
    criteria: criteria.map((criterion) => `- [ ] ${criterion}`).join('\n'),
  };
}

export const taskId = (number: number): string => `TASK-${String(number).padStart(3, '0')}`;

export function tasksSection(view: MeetingView, parent?: string): Section {
  const { actionItems, itemsSought } = view.record;
  const ordered = [...actionItems.filter(isSure), ...actionItems.filter((item) => !isSure(item))];
  const entries = ordered.map((item, index) => {
    const { title, fields, summary, criteria } = taskOf(view.record, item, parent);
    const blocks = [
      `## ${taskId(index + 1)}: ${escapeMarkdown(title)}`,
      fields,
      '### Summary',
      `${summary} From ${view.linkToItem({ kind: 'actionItems', item })}.`,
      '### Acceptance Criteria',
      criteria,
    ];
    return { text: blocks.join('\n\n'), label: `${taskId(index + 1)}: ${title}` };
  });
  const intro = entries.length
    ? `${plural(entries.length, 'task')}, one for each action item.`
    : 'No tasks are suggested.';
  return { file: FILES.tasks, intro: itemsSought ? intro : NOT_SOUGHT, entries };
}

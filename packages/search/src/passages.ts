import { at, dayOfSession, ITEM_KINDS, type ItemKind, type MeetingRecord, turnsOf } from '@gistree/core';
import type { FoundItem, HitKind } from './schema.ts';

const PASSAGE_CHARACTERS = 600;
const KIND_NAMES = { actionItems: 'action', decisions: 'decision', questions: 'question', ideas: 'idea' } as const;

/** The files that hold a meeting's parts, below the archive. */
export interface MeetingFiles {
  summary: string;
  topics: string;
  transcript: string;
  item(kind: ItemKind, id: string): string;
}

/** What is ranked: a stretch of one speaker's words, a summary or an item. */
export interface Passage {
  kind: HitKind;
  text: string;
  speaker: string | null;
  /** The first utterance, and for it and each that follows, its offset in the text and its time. */
  utterance: number;
  starts: [offset: number, time: number | null][];
  /** Its place in the list of the meeting's items. */
  item?: number;
}

export const viewerLink = (sessionId: string, query = ''): string =>
  `/#/meetings/${encodeURIComponent(sessionId)}${query}`;

export function itemsOf(record: MeetingRecord, files: MeetingFiles): FoundItem[] {
  const { sessionId, title, utterances } = record;
  return ITEM_KINDS.flatMap((kind) =>
    record[kind].map((item): FoundItem => {
      const { id, text, confidence } = item;
      const { utterance, quote } = at(item.evidence, 0);
      const { speaker, start: time } = at(utterances, utterance);
      const owner =
        'assignee' in item
          ? item.assignee
          : 'decidedBy' in item
            ? item.decidedBy
            : 'askedBy' in item
              ? item.askedBy
              : speaker;
      return {
        ...{ kind: KIND_NAMES[kind], id, text, owner },
        due: 'due' in item ? item.due : null,
        answer: 'answer' in item ? (item.answer?.quote ?? null) : null,
        ...{ confidence, quote, sessionId, title, date: dayOfSession(sessionId), speaker, time, utterance },
        link: viewerLink(sessionId, `?item=${id}`),
        file: files.item(kind, id),
      };
    }),
  );
}

/** Cues of one turn are joined, so that a phrase is found across them. */
export function speechOf({ utterances }: MeetingRecord): Passage[] {
  const passages: Passage[] = [];
  for (const { speaker, first, last } of turnsOf(utterances)) {
    for (let index = first; index <= last; index++) {
      const { text, start } = at(utterances, index);
      const open = index > first ? passages.at(-1) : undefined;
      if (open && open.text.length < PASSAGE_CHARACTERS) {
        open.starts.push([open.text.length + 1, start]);
        open.text += ` ${text}`;
      } else passages.push({ kind: 'speech', text, speaker, utterance: index, starts: [[0, start]] });
    }
  }
  return passages;
}

export function notesOf({ title, summary, topics, utterances }: MeetingRecord, items: FoundItem[]): Passage[] {
  const note = (kind: HitKind, text: string, utterance: number, speaker: string | null = null): Passage => {
    return { kind, text, speaker, utterance, starts: [[0, at(utterances, utterance).start]] };
  };
  return [
    note('summary', `${title}: ${summary}`, 0),
    ...topics.map((topic) => note('topic', `${topic.title}: ${topic.summary}`, topic.first)),
    ...items.map(({ kind, text, utterance, speaker }, item) => ({ ...note(kind, text, utterance, speaker), item })),
  ];
}

import type { Evidence, Item, ItemKind, MeetingRecord, Span } from '@gistree/core';
import { at, formatClock, piecesOf, sum } from '../../core.ts';

const COLOURS = 8;
/** A turn that has grown to this many characters goes on in a new paragraph. */
const PARAGRAPH_CHARACTERS = 700;

export const KIND_NAMES: Record<ItemKind, string> = {
  decisions: 'Decision',
  actionItems: 'Action item',
  questions: 'Question',
  ideas: 'Idea',
};

interface Voice {
  name: string | null;
  /** Of the talk, by its length. */
  share: number;
  /** A class that sets `--voice`. */
  colour: string;
}

export interface Paragraph extends Span {
  /** It names its speaker: it starts a turn or a topic. */
  isOpening: boolean;
}

/** A record, with what every view of it needs worked out once. */
export interface Reading {
  record: MeetingRecord;
  /** Those who talked most come first. Chat and notes do not count. */
  voices: Map<string | null, Voice>;
  /** Where an utterance is, for people: its time, or else its turn. */
  placeOf(utterance: number): string;
}

export function readingOf(record: MeetingRecord): Reading {
  const { utterances } = record;
  const said = new Map<string | null, number>();
  let turn = 0;
  const turns = utterances.map(({ speaker, text, channel }, index) => {
    if (!channel) said.set(speaker, (said.get(speaker) ?? 0) + text.length);
    return speaker === utterances[index - 1]?.speaker ? turn : ++turn;
  });
  const total = sum([...said.values()]) || 1;
  const ranked = [...said].sort(([, a], [, b]) => b - a);
  const voices = new Map(
    ranked.map(([name, length], rank) => [
      name,
      { name, share: length / total, colour: name === null ? 'voice' : `voice voice-${rank % COLOURS}` },
    ]),
  );
  function placeOf(index: number): string {
    const start = utterances[index]?.start;
    if (typeof start === 'number') return formatClock(start);
    return turn > 1 ? `turn\u00a0${turns[index]}` : `¶\u00a0${index + 1}`;
  }
  return { record, voices, placeOf };
}

/** They tile the utterances, and every topic starts one. */
export function paragraphsOf({ utterances, topics }: Pick<MeetingRecord, 'utterances' | 'topics'>): Paragraph[] {
  const topicStarts = new Set(topics.map(({ first }) => first));
  const paragraphs: Paragraph[] = [];
  let length = 0;
  utterances.forEach(({ speaker, start, text, channel }, index) => {
    const before = utterances[index - 1];
    const isOpening = speaker !== before?.speaker || channel !== before.channel || topicStarts.has(index);
    const isProse = channel !== undefined || (speaker === null && start === null);
    if (isOpening || isProse || length >= PARAGRAPH_CHARACTERS) {
      paragraphs.push({ first: index, last: index, isOpening });
      length = 0;
    }
    at(paragraphs, paragraphs.length - 1).last = index;
    length += text.length;
  });
  return paragraphs;
}

export function findItem(record: MeetingRecord, id: string): { kind: ItemKind; item: Item } | undefined {
  for (const kind of Object.keys(KIND_NAMES) as ItemKind[]) {
    const item = (record[kind] as Item[]).find((candidate) => candidate.id.toLowerCase() === id.toLowerCase());
    if (item) return { kind, item };
  }
}

/** Piece by piece. A question's answer comes last. */
export const quotesOf = (item: Item): Evidence[] =>
  'answer' in item && item.answer ? [...item.evidence, ...piecesOf(item.answer)] : item.evidence;

/** Seconds from the first spoken word to the last, or null without times. */
export function lengthOf({ utterances }: MeetingRecord): number | null {
  const timed = utterances.flatMap(({ start, end, channel }) =>
    start === null || channel ? [] : [start, end ?? start],
  );
  return timed.length ? timed.reduce((a, b) => Math.max(a, b)) - timed.reduce((a, b) => Math.min(a, b)) : null;
}

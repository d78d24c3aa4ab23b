import {
  at,
  bodiesOf,
  clip,
  countWords,
  type Evidence,
  escapeMarkdown,
  floorIndex,
  formatClock,
  groupBy,
  ITEM_KINDS,
  type Item,
  type ItemKind,
  isTalk,
  joinQuotes,
  type MeetingRecord,
  type Note,
  type Placement,
  placementsOf,
  type Span,
  type TreeNode,
  type Turn,
  turnsOf,
} from '@gistree/core';
import { FILES } from './files.ts';
import { link } from './links.ts';

export const UNKNOWN_SPEAKER = 'Unknown speaker';

export interface PlacedItem {
  kind: ItemKind;
  item: Item;
  /** Where it was first said. */
  utterance: number;
}

export interface PlacedLeaf extends Note {
  utterance: number;
}

export const placeOf = (item: Item): number => at(item.evidence, 0).utterance;

/** A name, short enough to repeat on every line. */
export const nameOf = (speaker: string | null): string => escapeMarkdown(clip(speaker ?? UNKNOWN_SPEAKER, 120));

/** How words reached the meeting. */
export const VERBS = { talk: 'Said', chat: 'Typed', notes: 'Written' };

/** What the packet's files need to know about a meeting, worked out once. */
export class MeetingView {
  /** Escaped, and short enough for every heading. */
  readonly title: string;
  /** In every channel. */
  readonly turns: Turn[];
  readonly placements: Placement[];
  readonly words: number[];
  /** Items of every kind, in the order in which they were said. */
  readonly items: PlacedItem[];
  readonly itemsByTopic: Map<number, PlacedItem[]>;
  readonly leavesByTopic: Map<number, PlacedLeaf[]>;
  /** The utterances that have been linked to so far. The transcript is written last, and gives each an anchor. */
  readonly cited = new Set<number>();
  private readonly turnStarts: number[];
  private readonly topicStarts: number[];

  constructor(
    readonly record: MeetingRecord,
    readonly tree: TreeNode,
  ) {
    this.title = escapeMarkdown(clip(record.title, 100));
    this.turns = turnsOf(record.utterances);
    this.words = record.utterances.map(({ text }) => countWords(text));
    this.turnStarts = this.turns.filter(isTalk).map(({ first }) => first);
    this.topicStarts = record.topics.map(({ first }) => first);
    this.items = ITEM_KINDS.flatMap((kind) => record[kind].map((item) => ({ kind, item, utterance: placeOf(item) })));
    this.items.sort((a, b) => a.utterance - b.utterance);
    this.itemsByTopic = groupBy(this.items, ({ utterance }) => this.topicAt(utterance));
    const leaves = bodiesOf(tree).map((leaf) => ({ ...leaf, utterance: floorIndex(record.offsets, leaf.offset) }));
    this.placements = placementsOf({ ...record, text: leaves.map(({ body }) => body).join('') });
    this.leavesByTopic = groupBy(leaves, ({ utterance }) => this.topicAt(utterance));
  }

  topicAt(utterance: number): number {
    return floorIndex(this.topicStarts, utterance);
  }

  /** '4:07', or 'turn 12' without times; 'chat 4:07' or 'notes' for what was not spoken. */
  when(utterance: number): string {
    const { start, channel } = at(this.record.utterances, utterance);
    if (channel) return start === null ? channel : `${channel} ${formatClock(start)}`;
    return start === null ? `turn ${floorIndex(this.turnStarts, utterance) + 1}` : formatClock(start);
  }

  cite(utterance: number, text = this.when(utterance)): string {
    this.cited.add(utterance);
    return link(text, FILES.transcript, `u${utterance}`);
  }

  /** A link to where a topic starts, by the time of its first talk if it has any. */
  citeStart({ first, last }: Span): string {
    const talk = this.record.utterances.slice(first, last + 1).findIndex(isTalk);
    return this.cite(first, this.when(first + Math.max(0, talk)));
  }

  /** When its last talk was, or nothing if it has none. */
  endOf({ first, last }: Span): string | undefined {
    const talk = this.record.utterances.slice(first, last + 1).findLastIndex(isTalk);
    return talk < 0 ? undefined : this.when(first + talk);
  }

  quotesOf({ evidence }: Item): Evidence[] {
    return joinQuotes(this.record.utterances, evidence);
  }

  /** The words, who said them, and a link to the place. */
  quote({ utterance, quote }: Evidence): string {
    const { speaker } = at(this.record.utterances, utterance);
    return `“${escapeMarkdown(quote)}” — ${speaker === null ? '' : `${nameOf(speaker)}, `}${this.cite(utterance)}`;
  }

  linkToItem({ kind, item }: Pick<PlacedItem, 'kind' | 'item'>): string {
    return link(item.id, FILES[kind], item.id.toLowerCase());
  }

  linkToTopic(index: number): string {
    return link(escapeMarkdown(at(this.record.topics, index).title), FILES.topics, `topic-${index + 1}`);
  }
}

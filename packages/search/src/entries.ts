import {
  answerQuoteOf,
  at,
  countWords,
  dayOfSession,
  floorIndex,
  ITEM_KINDS,
  type Item,
  type ItemKind,
  lettersOf,
  type MeetingRecord,
  type Utterance,
  wordStarts,
} from '@gistree/core';
import type { Channel, FoundItem, HitKind } from './schema.ts';

const ENTRY_WORDS = 100;
/** A phrase is found across two entries if it has no more words than this in either. */
const SEAM_WORDS = 12;
const KIND_NAMES = { actionItems: 'action', decisions: 'decision', questions: 'question', ideas: 'idea' } as const;

/** The files that hold a meeting's parts, below the archive. */
export interface MeetingFiles {
  summary: string;
  topics: string;
  transcript: string;
  item(kind: ItemKind, id: string): string;
}

/** Where an entry's words come from. */
export interface Place {
  kind: HitKind;
  speaker: string | null;
  channel: Channel;
  /** Each utterance's offset in the text. Those of the tail follow, as if it were joined on with a space. */
  starts: [offset: number, utterance: number, time: number | null][];
  /** Where in the text the seam starts. */
  seamAt?: number;
  /** Its place in the list of the meeting's items. */
  item?: number;
}

/** One row of the index: a stretch of one speaker's words, a summary or an item. */
export interface Entry extends Place {
  text: string;
  /** Whose it is, for the speaker filter. */
  person: string | null;
  /** The first words of the entry that carries on the same turn. */
  tail?: string;
}

/** What ranking needs to know of a meeting without reading its words. Speech is counted in entries, from 0. */
export interface Layout {
  /** Of each entry of speech. */
  words: number[];
  /** The speech that each note is about: the summary, then the topics, then the items. */
  notes: [first: number, last: number][];
  /** The topics' titles. */
  topics: string[];
}

export const viewerLink = (sessionId: string, query = ''): string =>
  `/#/meetings/${encodeURIComponent(sessionId)}${query}`;

/** Captions cut a sentence into several utterances, of which the first may say no more than "So what I will do is". */
function wholeQuoteOf(utterances: readonly Utterance[], { evidence }: Item): string | null {
  const { speaker } = at(utterances, at(evidence, 0).utterance);
  const parts = evidence
    .filter(({ utterance }) => at(utterances, utterance).speaker === speaker)
    .map((part) => ({ ...part, start: at(utterances, part.utterance).text.indexOf(part.quote) }))
    .sort((a, b) => a.utterance - b.utterance || a.start - b.start);
  if (parts.length < 2) return null;
  const joined = parts.map(({ utterance, start, quote }, index) => {
    const before = parts[index - 1];
    if (!before) return quote;
    const own = utterances.slice(before.utterance, utterance + 1);
    const spoken = own.filter(({ channel }, place) => place === own.length - 1 || channel === at(own, 0).channel);
    const said = spoken.map(({ text }) => text).join(' ');
    const gap = said.slice(
      before.start + before.quote.length,
      said.length - at(utterances, utterance).text.length + start,
    );
    return `${lettersOf(gap) ? ' …' : ''} ${quote}`;
  });
  return joined.join('');
}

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
        answer: 'answer' in item && item.answer ? answerQuoteOf(utterances, item.answer).quote : null,
        ...{ confidence, quote, sessionId, title, date: dayOfSession(sessionId), speaker, time, utterance },
        wholeQuote: wholeQuoteOf(utterances, item),
        link: viewerLink(sessionId, `?item=${id}`),
        file: files.item(kind, id),
        channel: channelOf(at(utterances, utterance)),
        origin: item.origin ?? null,
      };
    }),
  );
}

const channelOf = ({ channel }: Utterance): Channel => channel ?? 'talk';
const firstUtteranceOf = ({ starts }: Place): number => at(starts, 0)[1];

function sew(entry: Entry, next: Entry): void {
  const tail = next.text.slice(0, wordStarts(next.text)[SEAM_WORDS]).trimEnd();
  const shift = entry.text.length + 1;
  entry.tail = tail;
  entry.seamAt = wordStarts(entry.text).at(-SEAM_WORDS) ?? 0;
  for (const [offset, ...rest] of next.starts) if (offset < tail.length) entry.starts.push([shift + offset, ...rest]);
}

/** Cues of one turn are joined, so that a phrase is found across them, even if a chat message came between. */
function speechOf({ utterances }: MeetingRecord): (Entry & { words: number })[] {
  const entries: (Entry & { words: number })[] = [];
  for (const [index, utterance] of utterances.entries()) {
    const { text, start, speaker } = utterance;
    const [channel, words, open] = [channelOf(utterance), countWords(text), entries.at(-1)];
    if (open?.speaker === speaker && open.channel === channel && open.words + words <= ENTRY_WORDS) {
      open.starts.push([open.text.length + 1, index, start]);
      open.text += ` ${text}`;
      open.words += words;
    } else
      entries.push({ kind: 'speech', text, speaker, person: speaker, channel, starts: [[0, index, start]], words });
  }
  const latest = new Map<Channel, Entry>();
  for (const entry of entries) {
    const before = latest.get(entry.channel);
    if (before?.speaker === entry.speaker) sew(before, entry);
    latest.set(entry.channel, entry);
  }
  return entries;
}

export function entriesOf(
  record: MeetingRecord,
  items: FoundItem[],
): Record<'speech' | 'notes', Entry[]> & { layout: Layout } {
  const { title, summary, topics, utterances } = record;
  const note = (kind: HitKind, text: string, first: number): Entry => {
    const utterance = at(utterances, first);
    return {
      kind,
      text,
      speaker: null,
      person: null,
      channel: channelOf(utterance),
      starts: [[0, first, utterance.start]],
    };
  };
  const notes = [
    note('summary', `${title}: ${summary}`, 0),
    ...topics.map((topic) => note('topic', `${topic.title}: ${topic.summary}`, topic.first)),
    ...items.map(({ kind, text, utterance, speaker, owner }, item) => {
      return { ...note(kind, text, utterance), speaker, person: owner ?? speaker, item };
    }),
  ];
  const speech = speechOf(record);
  const firsts = speech.map(firstUtteranceOf);
  const spans = [
    { first: 0, last: utterances.length - 1 },
    ...topics,
    ...items.map(({ utterance }) => ({ first: utterance, last: utterance })),
  ];
  const layout: Layout = {
    words: speech.map(({ words }) => words),
    notes: spans.map(({ first, last }) => [floorIndex(firsts, first), floorIndex(firsts, last)]),
    topics: topics.map((topic) => topic.title),
  };
  return { speech, notes, layout };
}

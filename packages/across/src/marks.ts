// Lays what people said of items over whatever an engine now finds in the meeting.
import { at, compareText, digest, groupBy, ITEM_KINDS, lettersOf, type MeetingRecord } from '@gistree/core';
import { folded, isNear } from '@gistree/search/names';
import { type FoundItem, foundItemSchema, itemChangeSchema } from '@gistree/search/schema';
import { z } from 'zod';
import { evidencePartOf, freeKey, keysOf } from './item-keys.ts';
import type { MarkedItem } from './schema.ts';

export const storedMarkSchema = z.object({
  key: z.string(),
  /** The item when it was last marked. It stands in if the item is no longer found. */
  item: foundItemSchema
    .pick({ kind: true, text: true, owner: true, due: true, confidence: true, speaker: true, sessionId: true })
    .extend({ quotes: z.array(z.string()).min(1) }),
  /** A hash of each other item of that time, since none of those can be this one. */
  others: z.array(z.string()),
  changes: z.array(itemChangeSchema),
});

export type StoredMark = z.infer<typeof storedMarkSchema>;
type Likeness = Pick<StoredMark['item'], 'kind' | 'text' | 'speaker' | 'quotes'>;
type Candidate = FoundItem & Likeness & { key: string };

/** A quote with fewer letters, such as "Yes, I will do that", could be about anything. */
const TELLING_LETTERS = 20;
const WHEN = /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|tomorrow|tonight|next|this|week|month|by|on|ll|will)$/;

const wordsOf = (text: string): string[] => folded(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const plain = (text: string): string => lettersOf(folded(text));
const hashOf = ({ speaker, text, quotes }: Likeness): string => digest(`${speaker}${text}${quotes[0]}`).slice(0, 8);

/** The share of the shorter list's words that the other has, give or take a slip. */
function overlapOf(a: string[], b: string[]): number {
  const [few, many] = a.length < b.length ? [a, b] : [b, a];
  return few.filter((word) => many.some((other) => isNear(word, other))).length / (few.length || 1);
}

/** Above 0 if the item may be the one that was marked. In doubt it is not: the mark then stays listed on its own. */
function fitOf({ key, item: then, others }: StoredMark, now: Candidate): number {
  if (then.kind !== now.kind) return 0;
  if (hashOf(then) === hashOf(now)) return key === now.key ? 11 : 10;
  if (others.includes(hashOf(now))) return 0;
  const isSameVoice = then.speaker === now.speaker;
  const longWordsOf = ({ text }: Likeness): string[] => wordsOf(text).filter((word) => word.length > 3);
  const inText = overlapOf(longWordsOf(then), longWordsOf(now));
  const sharesQuote = then.quotes
    .map(plain)
    .some((a) =>
      now.quotes
        .map(plain)
        .some((b) => Math.min(a.length, b.length) >= TELLING_LETTERS && (a.includes(b) || b.includes(a))),
    );
  const isSameSentence = evidencePartOf(key) === evidencePartOf(now.key);
  if (isSameVoice && plain(at(then.quotes, 0)) === plain(at(now.quotes, 0))) return 6 + inText;
  if ((sharesQuote || isSameSentence) && inText > 0.3) return 3 + Number(isSameVoice) + inText;
  // The sentence was edited: a slip mended, a day moved, some words added.
  const tellingOf = ({ quotes }: Likeness): string[] => wordsOf(at(quotes, 0)).filter((word) => !WHEN.test(word));
  const [before, after] = [tellingOf(then), tellingOf(now)];
  return isSameVoice && Math.min(before.length, after.length) >= 4 && overlapOf(before, after) === 1 ? 1 + inText : 0;
}

function candidatesOf(record: MeetingRecord, items: readonly FoundItem[]): Candidate[] {
  const keys = keysOf(record);
  const quotes = new Map(
    ITEM_KINDS.flatMap((kind) => record[kind].map(({ id, evidence }) => [id, evidence.map(({ quote }) => quote)])),
  );
  return items.map((item) => ({ ...item, key: keys.get(item.id) ?? '', quotes: quotes.get(item.id) ?? [] }));
}

/** The best fits are taken first. An item has several marks only if they were made in meetings that are now one. */
function pairUp(marks: readonly StoredMark[], items: Candidate[]): Map<StoredMark, Candidate> {
  const fits = marks.flatMap((mark) => items.map((item) => ({ mark, item, fit: fitOf(mark, item) })));
  const [pairs, taken] = [new Map<StoredMark, Candidate>(), new Set<string>()];
  for (const { mark, item } of fits.filter(({ fit }) => fit).sort((a, b) => b.fit - a.fit)) {
    const place = `${item.id} ${mark.item.sessionId}`;
    if (pairs.has(mark) || taken.has(place)) continue;
    pairs.set(mark, item);
    taken.add(place);
  }
  return pairs;
}

/** `top` is the meeting itself as a place, which is all that can be linked to. */
function lostItem(record: MeetingRecord, { key, item }: StoredMark, top: Place): Candidate {
  const quote = at(item.quotes, 0);
  const utterance = record.utterances.findIndex(({ text }) => text.includes(quote));
  const { start: time = null, channel = 'talk' } = record.utterances[utterance] ?? {};
  const rest = { wholeQuote: null, answer: null, origin: null, utterance: Math.max(0, utterance) };
  return { ...item, ...top, ...rest, id: key, key, quote, time, channel };
}

type Place = Pick<FoundItem, 'sessionId' | 'title' | 'date' | 'link' | 'file'>;

export interface Standing {
  item: MarkedItem;
  /** The marks that are on it. */
  marks: StoredMark[];
  /** What a mark that is made now should remember. */
  memory: Pick<StoredMark, 'item' | 'others'>;
}

/** A meeting's items as people have left them, and after those the marked ones that are no longer found. */
export function applyMarks(
  record: MeetingRecord,
  found: readonly FoundItem[],
  marks: readonly StoredMark[],
  top: Place,
): Standing[] {
  const candidates = candidatesOf(record, found);
  const pairs = pairUp(marks, candidates);
  const byItem = groupBy(marks, (mark) => pairs.get(mark) ?? lostItem(record, mark, top));
  const marked = new Set(marks.map(({ key }) => key));
  const taken = new Set([...marked, ...candidates.map(({ key }) => key)]);
  return [...new Set([...candidates, ...byItem.keys()])].map((candidate) => {
    const { quotes: _, ...item } = candidate;
    const own = byItem.get(candidate) ?? [];
    const changes = own.flatMap((mark) => mark.changes).sort((a, b) => compareText(a.at, b.at));
    const said: Partial<(typeof changes)[number]> = Object.assign({}, ...changes);
    const { status = 'open', owner = item.owner, due = item.due, note = null } = said;
    // A marked item keeps its key, even if its evidence would now give that key to another.
    const key = own[0]?.key ?? (marked.has(item.key) ? freeKey(record.sessionId, item.key, taken) : item.key);
    const isFound = candidates.includes(candidate);
    return {
      item: { ...item, series: record.series ?? null, key, status, owner, due, note, isFound, changes },
      marks: own,
      get memory() {
        const others = candidates.filter((other) => other !== candidate).map(hashOf);
        return { item: storedMarkSchema.shape.item.parse(candidate), others };
      },
    };
  });
}

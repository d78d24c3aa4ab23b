import {
  answerOf,
  at,
  clip,
  countTokens,
  type Evidence,
  type Finding,
  type Findings,
  groupBy,
  ITEM_KINDS,
  type ItemKind,
  sum,
} from '@gistree/core';
import type { Asker, Question } from '../model/model.ts';
import { TooLong } from '../model/transport.ts';
import { LINKS_INSTRUCTIONS, type Link, linksAnswerSchema } from '../prompts/links.ts';
import { allEnded } from './all-ended.ts';
import { halves } from './excerpt.ts';
import { wordsOf } from './quotes.ts';

type Fields = Partial<Findings['actionItems'][0] & Findings['decisions'][0] & Findings['questions'][0]>;

/** An item while it is merged. It is a copy, and is changed in place. */
export interface Entry {
  kind: ItemKind | 'followUps';
  item: Finding & Fields;
  /** What it was merged into, or that it no longer stands. */
  fate?: Entry | 'cancelled';
}

interface Tie extends Pick<Link, 'does'> {
  earlier: Entry;
  later: Entry;
}

const LABELS = {
  actionItems: 'action',
  decisions: 'decision',
  questions: 'question',
  ideas: 'idea',
  followUps: 'remark',
};
const MOST_EVIDENCE = 6;
/** Of the context, for the list of items. */
const LIST_SHARE = 0.3;
const LIKENESSES = 3;

const placeOf = ({ item }: Entry): number => at(item.evidence, 0).utterance;
/** An action's or a decision's further evidence may be somebody else's assent. */
const ownWordsOf = ({ kind, item }: Entry): Evidence[] => item.evidence.slice(0, kind === 'followUps' ? undefined : 1);
const isSameEvidence = (a: Evidence, b: Evidence): boolean => a.utterance === b.utterance && a.quote === b.quote;
const survivorOf = (entry: Entry): Entry => (typeof entry.fate === 'object' ? survivorOf(entry.fate) : entry);

/** What was said later about an owner, a date or how firm it is holds. The same task for two people is two tasks. */
function merge(earlier: Entry, later: Entry): void {
  const [kept, next] = [earlier.item, later.item];
  if (earlier === later || earlier.fate || later.fate || earlier.kind !== later.kind) return;
  if (kept.assignee && next.assignee && kept.assignee !== next.assignee) return;
  const fresh = next.evidence.filter((evidence) => !kept.evidence.some((known) => isSameEvidence(known, evidence)));
  const { text: _, ...said } = next;
  const { tentative: __, ...standing } = kept;
  earlier.item = {
    ...standing,
    ...Object.fromEntries(Object.entries(said).filter(([, value]) => value !== null)),
    ...(kept.askedBy && { askedBy: kept.askedBy }),
    confidence: Math.max(kept.confidence, next.confidence),
    evidence: [...kept.evidence, ...fresh].slice(0, MOST_EVIDENCE),
  };
  later.fate = earlier;
}

/** All items in the order of the meeting, with those that are word for word the same merged. */
export function entriesOf(findings: Findings, followUps: readonly Finding[]): Entry[] {
  const entries: Entry[] = [
    ...ITEM_KINDS.flatMap((kind) => findings[kind].map((item: Finding) => ({ kind, item }))),
    ...followUps.map((item) => ({ kind: 'followUps' as const, item })),
  ].sort((a, b) => placeOf(a) - placeOf(b));
  const keyOf = ({ kind, item }: Entry): string => JSON.stringify([kind, wordsOf(item.text), item.assignee]);
  // A decision may be reversed and then taken again, so here only its very own quote makes a repeat.
  const placed = (entry: Entry): string => keyOf(entry) + (entry.kind === 'decisions' ? placeOf(entry) : '');
  for (const same of groupBy(entries, placed).values()) for (const entry of same) merge(at(same, 0), entry);
  return entries.filter(({ fate }) => !fate);
}

function show({ kind, item }: Entry): string {
  const label = kind === 'questions' && !item.answer ? 'open question' : LABELS[kind];
  return `${label}${item.assignee ? ` (${clip(item.assignee, 40)})` : ''}: ${clip(item.text, 300)}`;
}

/** Lists that each fit a call. When one list cannot hold all, each item goes with the earlier ones most like it. */
function listsOf(entries: readonly Entry[], room: number): Entry[][] {
  const tokens = new Map(entries.map((entry) => [entry, countTokens(show(entry)) + 3]));
  const sizeOf = (list: Iterable<Entry>): number => sum([...list].map((entry) => tokens.get(entry) ?? 0));
  if (sizeOf(entries) <= room) return [[...entries]];

  const stemsOf = ({ item }: Entry): Set<string> => new Set(wordsOf(item.text).map((word) => word.slice(0, 5)));
  const users = groupBy(
    entries.flatMap((entry) => [...stemsOf(entry)].map((stem) => ({ stem, entry }))),
    ({ stem }) => stem,
  );
  const lists = [new Set<Entry>()];
  for (const later of entries) {
    const scores = new Map<Entry, number>();
    for (const stem of stemsOf(later)) {
      const sharing = users.get(stem) ?? [];
      for (const { entry } of sharing.length > Math.max(8, entries.length / 10) ? [] : sharing) {
        if (placeOf(entry) < placeOf(later)) scores.set(entry, (scores.get(entry) ?? 0) + 1 / sharing.length);
      }
    }
    const alike = [...scores].sort((a, b) => b[1] - a[1]).slice(0, LIKENESSES);
    const group = [later, ...alike.map(([entry]) => entry)];
    if (sizeOf(new Set([...at(lists, lists.length - 1), ...group])) > room) lists.push(new Set());
    for (const entry of group) at(lists, lists.length - 1).add(entry);
  }
  return lists.map((list) => entries.filter((entry) => list.has(entry)));
}

async function tiesIn(model: Asker, list: Entry[]): Promise<Tie[]> {
  if (list.length < 2) return [];
  const question: Question<{ links: Link[] }> = {
    ...{ name: 'item_links', instructions: LINKS_INSTRUCTIONS, schema: linksAnswerSchema(list.length) },
    input: list.map((entry, index) => `${index + 1}. ${show(entry)}`).join('\n'),
    maxOutputTokens: 200 + 18 * list.length,
    canHalve: list.length > 16,
    likely: () => ({ links: [] }),
  };
  try {
    return (await model.ask(question)).links.flatMap(({ does, ...numbers }) => {
      const [earlier, later] = [list[numbers.earlier - 1], list[numbers.later - 1]];
      return earlier && later && numbers.earlier < numbers.later ? [{ does, earlier, later }] : [];
    });
  } catch (error) {
    if (!(error instanceof TooLong && question.canHalve)) throw error;
    return (await allEnded(halves(list).map((half) => tiesIn(model, half)))).flat();
  }
}

/** The model only points from item to item. Code checks that each link is possible, and makes the change. */
function apply({ does, earlier: first, later }: Tie): void {
  const earlier = survivorOf(first);
  if (earlier === survivorOf(later)) return;
  if (does === 'repeats') merge(earlier, later);
  else if (does === 'answers') {
    const answer = later.kind === 'questions' ? later.item.answer : answerOf(ownWordsOf(later), later.item.text);
    if (earlier.kind === 'questions' && !earlier.item.answer && answer) earlier.item = { ...earlier.item, answer };
  } else if (['decisions', 'actionItems'].includes(earlier.kind) && !['questions', 'ideas'].includes(later.kind)) {
    earlier.fate = 'cancelled';
    if (later.kind !== 'followUps') return;
    // To call something off is a decision, and the reader should see it.
    later.kind = 'decisions';
    later.item = { ...later.item, decidedBy: null, rationale: null };
  }
}

/** Merges repeats, answers open questions and drops what was reversed, across separately read stretches. */
export async function reconcile(model: Asker, entries: readonly Entry[]): Promise<void> {
  const lists = listsOf(entries, model.contextTokens * LIST_SHARE);
  const ties = (await allEnded(lists.map((list) => tiesIn(model, list)))).flat();
  // In the order of the meeting, so that a decision that is reversed and then taken again stands.
  for (const tie of ties.sort((a, b) => placeOf(a.later) - placeOf(b.later))) apply(tie);
}

export function findingsOf(entries: readonly Entry[]): Findings {
  const standing = (kind: ItemKind): Finding[] =>
    entries.filter((entry) => entry.kind === kind && !entry.fate).map(({ item }) => item);
  return Object.fromEntries(ITEM_KINDS.map((kind) => [kind, standing(kind)])) as Findings;
}

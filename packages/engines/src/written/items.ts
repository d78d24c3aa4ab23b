import { type Evidence, type Findings, floorIndex, joinFindings, kindOfSection, type Outline } from '@gistree/core';
import { isEnglishVerb } from '@gistree/core/language';
import { CUES } from '../offline/cues/index.ts';
import { deadlineIn, dueOf } from '../offline/items/due.ts';
import type { Entry } from './entries.ts';
import { type Owned, ownerIn, type People, promiseIn } from './owners.ts';
import { isEmpty, isPutOff, verdictOf } from './verdict.ts';

export interface Setting {
  people: People;
  topics: Outline['topics'];
  /** The meeting's day, from which deadlines count. */
  day: string | null;
}

/** An entry that is one item, with what the entries above and below it add. */
type Whole = Omit<Entry, 'below' | 'evidence'> & { evidence: Evidence[] };

const WRITTEN = { confidence: 1, origin: 'written' } as const;
const LEADS_IN = /(?::| (?:on|to|for|that))$/;

const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}(?=\p{Ll}*(?:[.,]?(?: |$)))/u, (first) => first.toUpperCase());
const allBelow = ({ below }: Entry): Entry[] => below.flatMap((entry) => [entry, ...allBelow(entry)]);

/** A line above a list names the owner of its entries, or opens each of them, or else is the item that they detail. */
function flatten(entry: Entry, people: People): Whole[] {
  const { below, evidence, text, kind } = entry;
  const owner = kind === 'actions' && below.length ? people.named(text) : undefined;
  const words = text.toLowerCase().split(' ');
  const isCaption =
    kind === 'actions' && words.length < 6 && !isEnglishVerb(words[0] ?? '') && !ownerIn(text, people).owner;
  if (owner) return below.flatMap((one) => flatten({ ...one, owner: one.owner ?? owner }, people));
  if (below.length && (LEADS_IN.test(text) || isCaption)) {
    const lead = LEADS_IN.test(text) ? text : `${text}:`;
    return below
      .flatMap((one) => flatten({ ...one, owner: one.owner ?? entry.owner }, people))
      .map((one) => ({ ...one, text: `${lead} ${one.text}` }));
  }
  const details = allBelow(entry);
  const added = details.map((one) => one.text.replace(/\.$/, '')).join('; ');
  return [
    {
      ...entry,
      text: added ? `${text} (${added})` : text,
      evidence: [evidence, ...details.map((one) => one.evidence)],
    },
  ];
}

/** A date in a task can be its subject, as in "the May 4 release", so it needs a word such as "by" or the last place. */
function dueIn(text: string, day: string | null): string | null {
  for (const { dates } of Object.values(CUES)) {
    const deadline = deadlineIn(text, dates);
    const isLast = deadline && /^\W*$/.test(text.slice(deadline.index + deadline[0].length));
    if (deadline && (isLast || deadline.groups?.lead)) return dueOf(deadline, day, dates);
  }
  return null;
}

function taskIn({ text, owner, subheadings }: Whole, people: People): Owned {
  const given = owner
    ? (people.named(owner, true) ?? owner)
    : subheadings.map((title) => people.named(title)).findLast(Boolean);
  const own = given ? promiseIn(text, people) : ownerIn(text, people);
  return { owner: own?.owner ?? given ?? null, task: own?.task ?? text };
}

/** What was put off is kept as an open question, so that no conclusion is missing and none passes for a decision. */
export function itemsOf(entries: readonly Entry[], { people, topics, day }: Setting): Findings {
  const items = joinFindings([]);
  const firsts = topics.map(({ first }) => first);
  for (const whole of entries.flatMap((entry) => flatten(entry, people))) {
    const { kind, text, evidence, isLabelled, subheadings, due } = whole;
    // "Stage 2" says nothing without the heading that it concludes.
    const title = isLabelled ? undefined : topics[floorIndex(firsts, evidence[0]?.utterance ?? 0)]?.title;
    const about = (words: string): string =>
      title && kindOfSection(title) === 'subject' ? `${title}: ${words}` : capitalised(words);
    const task = kind === 'actions' ? taskIn(whole, people) : isLabelled ? undefined : promiseIn(text, people);
    const verdict = subheadings.some(isPutOff) ? 'open' : verdictOf(text, isLabelled);
    if (task) {
      if (isEmpty(task.task)) continue;
      const deadline = due ? (dueIn(due, day) ?? due) : dueIn(text, day);
      const words = capitalised(task.task);
      items.actionItems.push({
        text: kind === 'actions' ? words : about(words),
        ...WRITTEN,
        evidence,
        assignee: task.owner,
        due: deadline,
      });
    } else if (verdict === 'settled')
      items.decisions.push({ text: about(text), ...WRITTEN, evidence, decidedBy: null, rationale: null });
    else if (verdict === 'open')
      items.questions.push({ text: about(text), ...WRITTEN, evidence, askedBy: null, answer: null });
  }
  return items;
}

export const placesOf = (entries: readonly Entry[]): Set<number> =>
  new Set(entries.flatMap((entry) => [entry, ...allBelow(entry)]).map(({ evidence }) => evidence.utterance));

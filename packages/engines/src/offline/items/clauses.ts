import { memoised } from '@gistree/core/language';
import type { TaskCue, TaskCues } from '../cues/cues.ts';
import { vocativeOf } from '../reading/people.ts';
import { capitalised, unstopped } from '../reading/reading.ts';
import { type Sentence, textOf } from '../reading/sentences.ts';
import type { Context } from './context.ts';
import { deadlineIn } from './due.ts';
import { matchesOf } from './matches.ts';

/** A part of a sentence that has the grammar of a task. */
export interface Clause {
  cue: TaskCue | 'imperative';
  /** The words up to the task, the cue included. */
  lead: string;
  /** As an instruction, without its deadline, reasons and courtesies. */
  task: string;
  deadline: RegExpExecArray | null;
  /** Whom the clause itself names to do it. */
  named: { name: string; isSpeaker: boolean /** An ordinary word, such as "Legal". */; isCommon?: boolean } | null;
}

type Opener = Pick<Clause, 'cue' | 'lead' | 'named'>;

const allOpeners = memoised(({ openers }: TaskCues): RegExp => {
  const groups = Object.entries(openers).map(([cue, { source }]) => `(?<${cue}>${source})`);
  return new RegExp(groups.join('|'), 'gi');
});

/** The person whose name ends some words: a speaker, or else somebody with a capital, or a team. */
function personEnding(text: string, context: Context): (Clause['named'] & { length: number }) | null {
  const { people, cues, lexicon } = context;
  const parts = text.trimEnd().split(' ').slice(-3);
  for (let from = 0; from < parts.length; from++) {
    const spoken = parts.slice(from).join(' ');
    const couldBeName = from < parts.length - 1 || spoken !== spoken.toLowerCase() || text === text.toLowerCase();
    const name = couldBeName ? people.find(spoken) : undefined;
    // One speaker's first name with another's surname is neither of them.
    const namesake = name && parts[from - 1]?.match(/^\p{Lu}\p{L}+$/u)?.[0];
    if (namesake && (people.find(namesake) ?? name) !== name) break;
    if (name) return { name, isSpeaker: true, length: spoken.length + 1 };
  }
  const last = parts.at(-1) ?? '';
  if (cues.tasks.everyone.test(last)) return { name: capitalised(last), isSpeaker: true, length: last.length + 1 };
  const team = cues.tasks.team.exec(parts.join(' '))?.[0];
  if (team) return { name: capitalised(team), isSpeaker: false, isCommon: true, length: team.length + 1 };
  const isName = (word = ''): boolean =>
    /^\p{Lu}\p{L}+$/u.test(word) && /^(?:noun|gerund|adjective|either)$/.test(lexicon.kindOf(word.toLowerCase()));
  if (!isName(last)) return null;
  const name = isName(parts.at(-2)) && parts.length > 2 ? parts.slice(-2).join(' ') : last;
  const lower = last.toLowerCase();
  const isCommon =
    lexicon.kindOf(lower) !== 'noun' || /[^aeiou]s$|[A-Z]$/.test(last) || context.spellings.isCommon(lower);
  return { name, isSpeaker: false, isCommon, length: name.length + 1 };
}

/** The clause that the words after an opener make, if they are something to do. */
function clauseOf(opener: Opener, words: string, { cues, people }: Context): Clause[] {
  const instruction = cues.tasks.instruction(words, opener.cue === 'imperative' ? 'request' : opener.cue);
  if (!instruction) return [];
  const [deed = ''] = instruction.split(cues.tasks.aside);
  const deadline = deadlineIn(deed, cues.dates);
  const undated = deadline
    ? deed.slice(0, deadline.index).trimEnd() + deed.slice(deadline.index + deadline[0].length)
    : deed;
  const task = unstopped(undated)
    .replace(/, (\p{Lu}[\p{L} ]*)$/u, (whole, name) => (people.find(name) ? '' : whole))
    .replace(cues.talk.tail, '')
    .replace(cues.tasks.afterthought, '');
  return [
    {
      ...opener,
      task,
      deadline:
        deadline ??
        deadlineIn(opener.lead.slice(-60), cues.dates) ??
        deadlineIn(instruction.slice(deed.length).match(/^.{0,30}\b(?:by|before) .*/)?.[0] ?? '', cues.dates),
    },
  ];
}

/** "Tom, send the budget", or "Send the budget by Friday". */
function imperativeIn(sentence: Sentence, context: Context): Clause[] {
  const { words, mark } = sentence;
  // An order opens with its verb, or with a name and a comma.
  if (words[0]?.term === -1 || words.length > 30) return [];
  const called = vocativeOf(words.slice(0, 4), context.people);
  const order = words.slice(called && called.end <= 3 && called.end < words.length ? called.end : 0);
  const text = unstopped(textOf(order));
  // "Send it, would you?" is an order too.
  if (
    (mark === '?' && !context.cues.talk.tail.test(text)) ||
    !context.cues.tasks.isOrder(order, order.length < words.length)
  )
    return [];
  return clauseOf({ cue: 'imperative', lead: '', named: null }, text, context);
}

/** The openers of a sentence that commit somebody, each with where it starts and ends. */
function openersIn(text: string, context: Context): (Opener & { start: number; end: number })[] {
  const { tasks, talk } = context.cues;
  const openers: ReturnType<typeof openersIn> = [];
  const all = allOpeners(tasks);
  for (const match of matchesOf(all, text)) {
    const { groups = {}, index } = match;
    const cue = Object.keys(groups).find((name) => groups[name] !== undefined) as TaskCue;
    const person = cue === 'named' ? personEnding(text.slice(0, index), context) : null;
    const [start, end] = [index - (person?.length ?? 0), index + match[0].length];
    if ((cue === 'named' && !person) || talk.unreal.test(text.slice(Math.max(0, start - 30), start))) continue;
    // "Action item: Tom to send it" and "I'll ask Tom to send it" are one task each.
    if (openers.at(-1)?.cue === 'label' && openers.at(-1)?.end === start) openers.pop();
    const previous = openers.at(-1);
    const joint = previous && tasks.joint.exec(text.slice(previous.end, start));
    if (previous && !joint) continue;
    const labelled = cue === 'label' ? personEnding(unstopped(match[0]), context) : null;
    const named = person ?? (labelled?.isSpeaker ? labelled : null);
    const from = joint ? start - joint[0].length : 0;
    openers.push({ cue, lead: text.slice(from, end), named, start: from, end });
  }
  return openers;
}

/** Each clause runs from its cue to the next: "I'll book the room, and Tom will send the invite" has two. */
export function clausesOf(sentence: Sentence, context: Context): Clause[] {
  if (sentence.words.length < 2) return [];
  const text = unstopped(sentence.text);
  const openers = context.cues.tasks.hint.test(text) ? openersIn(text, context) : [];
  const { tasks, questions } = context.cues;
  if (!openers.length && tasks.volunteer.test(text))
    return clauseOf({ cue: 'promise', lead: '', named: null }, tasks.takeIt, context);
  if (!openers.length) return imperativeIn(sentence, context);
  // "How many can you make?" asks for an answer, not for a deed.
  if (sentence.mark === '?' && questions.open.test(text) && (openers[0]?.end ?? 0) > 18) return [];
  return openers.flatMap(({ cue, lead, named, end }, index) =>
    clauseOf({ cue, lead, named }, text.slice(end, openers[index + 1]?.start).trim(), context),
  );
}

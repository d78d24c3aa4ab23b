import { vocativeOf } from '../reading/people.ts';
import { capitalised } from '../reading/reading.ts';
import type { Sentence } from '../reading/sentences.ts';
import { type Clause, clausesOf } from './clauses.ts';
import { before, type Context, repliesTo } from './context.ts';

/** Who is to do a task, and how that came about. */
export interface Ownership {
  assignee: string | null;
  /** Whom the task was put to by name. */
  asked: Clause['named'];
  stance: 'accepts' | 'nods' | 'refuses' | null;
  /** The reply of the one who was asked. */
  turn: Sentence[];
}

const OWN = new Set<Clause['cue']>(['promise', 'offer', 'intent', 'arranged', 'duty']);
const ASKED = new Set<Clause['cue']>(['request', 'order', 'advice', 'imperative']);

export const isOwn = ({ cue, lead }: Clause, { cues }: Context): boolean =>
  OWN.has(cue) || (cue === 'label' && cues.talk.personal.test(lead));

/** Whom a sentence is addressed to, by a name in it or in what its speaker has just said. */
function addresseeOf(sentence: Sentence, context: Context): Clause['named'] {
  const [previous] = before(sentence, context, 1);
  const goesOn = previous?.speaker === sentence.speaker;
  const called =
    vocativeOf(sentence.words, context.people) ?? (goesOn ? vocativeOf(previous.words, context.people) : null);
  return called?.name === sentence.speaker ? null : called;
}

/** "I'm out tomorrow, but I'll do it today" is a yes. */
const commits = (turn: readonly Sentence[], context: Context): boolean =>
  turn
    .flatMap((reply) => clausesOf(reply, context))
    .some((clause) => isOwn(clause, context) && context.cues.tasks.standIn.test(clause.task));

function stanceOf(turn: readonly Sentence[], context: Context): Ownership['stance'] {
  const { talk } = context.cues;
  const [first] = turn;
  if (!first) return null;
  if (commits(turn, context)) return 'accepts';
  if (talk.objects.test(first.said)) return 'refuses';
  return talk.accepts.test(first.said) ? 'accepts' : talk.nods.test(first.said) ? 'nods' : null;
}

/** "I" is the speaker. "You" is whoever is named, or else whoever accepts, or else the only other person there. */
export function ownershipOf(clause: Clause, sentence: Sentence, context: Context): Ownership {
  if (isOwn(clause, context)) return { assignee: sentence.speaker, asked: null, stance: null, turn: [] };
  const isAsked = ASKED.has(clause.cue);
  const everyone = isAsked ? context.cues.tasks.everyone.exec(clause.lead)?.[0] : undefined;
  if (everyone) {
    const asked = { name: capitalised(everyone), isSpeaker: true };
    return { assignee: asked.name, asked, stance: null, turn: [] };
  }
  const asked = clause.named ?? (isAsked ? addresseeOf(sentence, context) : null);
  const replies = repliesTo(sentence, context, 4);
  const replier = asked?.isSpeaker ? asked.name : replies[0]?.speaker;
  const turn = replies.filter(({ speaker }) => speaker === replier).slice(0, 3);
  if (!isAsked && !asked?.isSpeaker) return { assignee: asked?.name ?? null, asked, stance: null, turn };

  const heard = stanceOf(turn, context);
  // To a request, a bare "okay" is a yes.
  const stance =
    heard === 'nods' &&
    (clause.cue === 'request' || clause.cue === 'imperative') &&
    (turn[0]?.words.length ?? 0) < 3 &&
    (asked?.isSpeaker || clause.deadline)
      ? 'accepts'
      : heard;
  const { speakers } = context.people;
  const other = speakers.length === 2 ? speakers.find((speaker) => speaker !== sentence.speaker) : undefined;
  const named = asked?.isSpeaker || stance !== 'accepts' ? asked?.name : undefined;
  if (context.isLoose) {
    // People nod all the time, "please" is said to the whole room, and many a word before a comma looks like a name.
    const isTaken = stance === 'accepts' && (sentence.mark === '?' || commits(turn, context));
    return { assignee: asked?.isSpeaker ? asked.name : isTaken ? (replier ?? null) : null, asked, stance, turn };
  }
  const willing = stance === 'accepts' || stance === 'nods' ? replier : undefined;
  return { assignee: named ?? willing ?? asked?.name ?? other ?? null, asked, stance, turn };
}

// Whether a task is reported done.
import { type Clause, hasVerb, isQuestion } from './clauses.ts';
import { type Naming, namesMore, phrasesFor } from './naming.ts';
import { headOf, type Sentence, type Subject } from './subjects.ts';
import * as SAYS from './wording.ts';

const isFact = ({ text }: Clause): boolean =>
  ![SAYS.DENIAL, SAYS.INTENDING, SAYS.SUPPOSING, SAYS.CONDITION].some((words) => words.test(text));

const showsResult = ({ verb }: Subject, { text }: Clause): boolean =>
  SAYS.RESULTS.some(([kind, result]) => SAYS.areAlike(kind, verb ?? '') && result.test(text));

/** "Put the minutes on the website": "The minutes are on the website." */
function isInPlace(subject: Subject, clause: Clause): boolean {
  const places = subject.phrases.slice(1).filter(({ after }) => /^(?:on|onto|in|into|to)$/.test(after ?? ''));
  return (
    ['put', 'send', 'move', 'add', 'back', 'copy'].some((verb) => SAYS.areAlike(verb, subject.verb ?? '')) &&
    /(?:\b(?:is|are)|'s) (?:now |all |up )*(?:on|in|with)\b/.test(clause.text) &&
    phrasesFor(subject, clause).some(
      ({ terms, after }) => after && places.some((place) => terms.some((term) => place.terms.includes(term))),
    )
  );
}

/** "Arrange a service for the fridge": "The fridge was serviced." */
const hasThingAsVerb = (subject: Subject, { words, terms }: Clause): boolean =>
  words.some(({ kind }, index) => kind === 'participle' && terms[index] === headOf(subject));

/** The less of the thing a clause names, the more it must say of the deed. */
export function reportsDone(subject: Subject, clause: Clause, naming: Naming, isOwner: boolean): boolean {
  if (!isFact(clause)) return false;
  const isCall = SAYS.areAlike('phone', subject.verb ?? '');
  if (naming === 'a detail') {
    const isChecked = SAYS.areAlike('review', subject.verb ?? '') && showsResult(subject, clause);
    return (
      hasThingAsVerb(subject, clause) ||
      (isOwner && (isChecked || (hasVerb(subject, clause, true) && (isCall || !namesMore(subject, clause)))))
    );
  }
  if (hasVerb(subject, clause, true) || SAYS.FINISHED.test(clause.text) || showsResult(subject, clause)) return true;
  return naming === 'same' && (isInPlace(subject, clause) || (isCall && isOwner && SAYS.ANSWERED.test(clause.text)));
}

/** `reply` comes straight after `clause`, which names the thing: "Did you send the rota?" "Yes", or "I sent it." */
export function confirms(subject: Subject, sentence: Sentence, clause: Clause, reply: Clause): boolean {
  if (!isFact(reply) || reply.text.endsWith('?')) return false;
  const asksIfDone =
    isQuestion(sentence) &&
    SAYS.ASKING_IF_DONE.test(clause.text) &&
    !/\b(?:going to|still|start|being)/.test(clause.text) &&
    (hasVerb(subject, clause, /^(?:\w+,? ){0,2}(?:is|are)\b/i.test(clause.text)) ||
      SAYS.FINISHED.test(clause.text) ||
      showsResult(subject, clause) ||
      /\b(?:done|finish(?:ed)?)\b/.test(clause.text));
  if (asksIfDone && SAYS.YES.test(reply.text)) return true;
  const onlyNames = !clause.words.some(({ kind }) => kind === 'participle' || kind === 'verb');
  if (SAYS.CONFIRMING.test(reply.text)) return asksIfDone || onlyNames || hasVerb(subject, clause);
  const isOfIt = (SAYS.PRONOUN.test(reply.text) || isQuestion(sentence)) && !namesMore(subject, reply);
  return isOfIt && (hasVerb(subject, reply, true) || SAYS.FINISHED.test(reply.text) || showsResult(subject, reply));
}

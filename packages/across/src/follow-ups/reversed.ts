// Whether a decision is taken back, or a task called off.
import { type Clause, hasVerb } from './clauses.ts';
import { type Naming, namesMore, phrasesFor } from './naming.ts';
import { headOf, type Subject, termsOf } from './subjects.ts';
import * as SAYS from './wording.ts';

const endsSomething = ({ verb, isNegative }: Subject): boolean =>
  SAYS.UNDOING.test(verb ?? '') || (!isNegative && SAYS.ENDING.test(verb ?? ''));

const isOurDoing = (text: string): boolean =>
  /\b(?:we|i|let's)\b|(?:\b(?:is|are|been|was)|'s) (?:now |being )?(?:\w+ed|off)\b|^(?:\w+,? ){0,2}(?:scrap|cancel|drop|forget|don't)\b/i.test(
    text,
  );

/** "From Tuesday to Thursday", "Delta instead of Norvan": what was given up is the item's, and what is kept is not. */
function givesUp(subject: Subject, { terms, text }: Clause, kept: string): boolean {
  const cut = kept.split(' ').filter(Boolean).length;
  const old = /\bfrom\b(.*?)(?:\bto\b|$)/.exec(text.slice(kept.length))?.[1] ?? text.slice(kept.length);
  const end = text
    .slice(0, text.lastIndexOf(old) + old.length)
    .split(' ')
    .filter(Boolean).length;
  const names = (some: Clause['terms']): string[] => termsOf(subject).filter((term) => some.includes(term));
  const staying = names([...terms.slice(0, cut), ...terms.slice(end)]);
  // An item that was itself "from A to B" is only said again.
  if (SAYS.IN_PLACE_OF.test(subject.text) && subject.text.includes(old.trim().replace(/\W+$/, ''))) return false;
  return names(terms.slice(cut, end)).some((term) => !staying.includes(term));
}

/** It is set for another day or month than the decision named. */
function isMoved(subject: Subject, text: string): boolean {
  const then: string[] = subject.text.match(SAYS.TIMES) ?? [];
  const now = text.slice(text.search(/ to\b/)).match(SAYS.TIMES) ?? [];
  const isLike = (time: string): boolean => then.some((old) => old.endsWith('day') === time.endsWith('day'));
  const last = now.at(-1);
  return SAYS.MOVING.test(text) && !!last && isLike(last) && !then.includes(last);
}

/** A decision gives way to another choice. */
function isReplaced(subject: Subject, whole: string, clause: Clause, naming: Naming): boolean {
  const { text } = clause;
  if (subject.kind !== 'decision' || subject.isNegative || !SAYS.COMMITTING.test(whole)) return false;
  const known = termsOf(subject);
  const lacksSome = known.some((term) => !clause.terms.includes(term));
  if (SAYS.INSTEAD.test(text)) {
    const hasNews = clause.terms.some((term) => term && !known.includes(term)) || /\d|day\b/.test(text);
    return (
      hasNews &&
      (lacksSome || naming === 'other details') &&
      (hasVerb(subject, clause) ||
        (naming === 'a detail' && !namesMore(subject, clause)) ||
        /^(?:same|other details)$/.test(naming))
    );
  }
  const returning = SAYS.RETURNING.exec(text);
  if (returning && /\bto (?:the|our) (?:old|previous|usual)\b/.test(text) && !SAYS.RETURNING.test(subject.text))
    return true;
  if (naming === 'another' || naming === 'absent') return false;
  if (returning) {
    const first = text.slice(0, returning.index + returning[0].length).split(' ').length;
    return !SAYS.RETURNING.test(subject.text) && !clause.terms.slice(first).includes(known.at(-1) ?? '');
  }
  return (
    (naming !== 'a detail' && isMoved(subject, text)) || (naming === 'other details' && SAYS.RETHINKING.test(whole))
  );
}

/** Not to buy the vans is not to give up the tyres for the vans. */
const isOtherObject = (subject: Subject, clause: Clause): boolean =>
  phrasesFor(subject, clause).some(
    ({ terms, after }) =>
      !after &&
      subject.phrases
        .slice(1)
        .some((detail) => /^(?:for|of)$/.test(detail.after ?? '') && detail.terms.includes(terms.at(-1) ?? '')),
  );

/** `whole` is the clause's sentence. */
export function reverses(subject: Subject, whole: string, clause: Clause, naming: Naming): boolean {
  const [kept = '', givenUp] = clause.text.split(SAYS.IN_PLACE_OF);
  const isDenied = SAYS.NEGATION.test(kept.replace(/don't bother/i, ''));
  const [decides, rethinks] = [SAYS.DECIDING.test(whole), SAYS.RETHINKING.test(whole)];
  if (SAYS.SUPPOSING.test(clause.text) || (SAYS.STANDING.test(kept) && !isDenied)) return false;
  if (
    givenUp !== undefined &&
    decides &&
    !subject.isNegative &&
    !isDenied &&
    naming !== 'another' &&
    givesUp(subject, clause, kept)
  )
    return true;
  const [wasEnding, undoes] = [endsSomething(subject), SAYS.UNDOING.test(kept)];
  if (!isDenied && !undoes && !wasEnding && isReplaced(subject, whole, clause, naming)) return true;
  const isNamed = naming === 'same' || naming === 'a part';
  if (
    !isNamed &&
    !(
      naming === 'a detail' &&
      ((hasVerb(subject, clause) && !isOtherObject(subject, clause)) ||
        (undoes &&
          subject.kind === 'decision' &&
          !namesMore(subject, clause) &&
          /\p{Lu}/u.test(kept.slice(1)) &&
          !clause.terms.includes(headOf(subject))))
    )
  )
    return false;
  const wasAgainst = subject.isNegative !== wasEnding;
  if (undoes) {
    if (/\b(?:revers|overturn|rescind|back on)/i.test(kept))
      return !isDenied && (subject.kind === 'decision' || isOurDoing(kept));
    // "We dropped the price" takes nothing back.
    if (/\bdrop/i.test(kept) && !decides && !rethinks) return false;
    return isOurDoing(kept) && wasAgainst === isDenied && (!isDenied || rethinks || decides);
  }
  if (wasEnding && !subject.isNegative) {
    if (isDenied) return subject.verb !== 'stop' && hasVerb(subject, clause) && (rethinks || decides);
    return subject.kind === 'decision' && SAYS.RESTORING.test(kept) && (rethinks || SAYS.COMMITTING.test(kept));
  }
  const isAbout =
    hasVerb(subject, clause) ||
    /\bgo(?:ing)? (?:ahead|with)\b|\b(?:happening|doing|need(?:ed)?|having|bother)\b/.test(kept);
  if (/\b(?:yet|until|this week|today)\b/.test(kept) || /\b(?:have|has|did|was|were)(?:n't| not)\b/.test(kept))
    return false;
  // A task that is not done is not thereby called off.
  return (
    isAbout &&
    isDenied !== wasAgainst &&
    (rethinks || ((decides || /\bwon't\b|\bwill not\b/.test(kept)) && subject.kind === 'decision'))
  );
}

/** "The locum costs too much. Let's cancel that." */
export const reversesByPronoun = (subject: Subject, reply: Clause): boolean =>
  !subject.isNegative &&
  !endsSomething(subject) &&
  SAYS.PRONOUN.test(reply.text) &&
  isOurDoing(reply.text) &&
  !namesMore(subject, {
    ...reply,
    terms: reply.terms.map((term, index) => (SAYS.UNDOING.test(reply.words[index]?.lower ?? '') ? null : term)),
  }) &&
  ![SAYS.SUPPOSING, SAYS.CONDITION].some((words) => words.test(reply.text)) &&
  (SAYS.NEGATION.test(reply.text)
    ? SAYS.RETHINKING.test(reply.text) &&
      !SAYS.UNDOING.test(reply.text) &&
      (hasVerb(subject, reply) || /\b(?:doing|need)\b/.test(reply.text))
    : SAYS.UNDOING.test(reply.text) ||
      (subject.kind === 'decision' && SAYS.DECIDING.test(reply.text) && isMoved(subject, reply.text)));

// What one meeting says of the items of earlier ones. It needs a shared subject and plain words.
import { at, type Evidence, groupBy, sum } from '@gistree/core';
import { nameKeyOf } from '@gistree/search/names';
import type { FollowUp, Relation } from '@gistree/search/schema';
import { compare, headOf, phrasesIn, plainVerbOf, type Sentence, type Subject, termsOf } from './subjects.ts';
import * as SAYS from './wording.ts';

/** A term in up to this many of a meeting's sentences counts as one whole sign of the subject, and a commoner one as less. */
const RARE = 4;
/** A meeting with more sentences has so many words that one in common means little. */
const SHORT_MEETING = 150;
const STRONGEST_FIRST: Relation[] = ['reversed', 'done', 'repeated', 'mentioned'];

export interface Link extends Evidence {
  subject: Subject;
  relation: Relation;
  judgedBy: FollowUp['judgedBy'];
}

type Clause = Pick<Sentence, 'words' | 'terms'> & { text: string };

const textOf = ({ words }: Pick<Sentence, 'words'>): string =>
  words
    .map(({ shown }) => shown)
    .join('')
    .trim();
const isQuestion = ({ words }: Sentence): boolean => words.at(-1)?.mark === '?';

/** Cut where a new statement starts, so that "I sent it, but nobody replied" denies nothing of the sending. */
function clausesOf({ words, terms }: Sentence): Clause[] {
  const starts = words.flatMap(({ lower, kind }, index) => {
    const [previous, next] = [words[index - 1], words[index + 1]];
    const opens = next?.kind === 'subject' || previous?.mark === ',';
    const isStart =
      /^(?:but|because|although|though|whereas)$/.test(lower) ||
      (/^(?:and|so)$/.test(lower) && opens) ||
      (kind === 'subject' && previous?.mark === ',');
    return !index || isStart ? [index] : [];
  });
  return starts.map((start, index) => {
    const part = { words: words.slice(start, starts[index + 1]), terms: terms.slice(start, starts[index + 1]) };
    return { ...part, text: textOf(part) };
  });
}

const hasVerb = ({ verb }: Subject, { words }: Clause, isPast = false): boolean =>
  words.some((word, index) => {
    const isAdjective = words[index - 1]?.kind === 'determiner';
    if (!verb || isAdjective || (isPast && !SAYS.PAST_FORMS.has(word.lower) && !word.lower.endsWith('ed')))
      return false;
    return (
      SAYS.areAlike(verb, plainVerbOf(word) ?? '') || word.lower.replace(/e?d$|ing$/, '') === verb.replace(/e$/, '')
    );
  });

function reportsDone(subject: Subject, clause: Clause): boolean {
  if ([SAYS.DENIAL, SAYS.INTENDING].some((words) => words.test(clause.text))) return false;
  const shows = ([verb, result]: [string, RegExp]): boolean =>
    SAYS.areAlike(verb, subject.verb ?? '') && result.test(clause.text);
  return hasVerb(subject, clause, true) || SAYS.FINISHED.test(clause.text) || SAYS.RESULTS.some(shows);
}

/** "Did you send the rota?" "Yes." */
function isConfirmed(subject: Subject, sentence: Sentence, clause: Clause, reply: string): boolean {
  if (SAYS.DENIAL.test(reply) || SAYS.INTENDING.test(reply) || SAYS.SUPPOSING.test(reply) || reply.endsWith('?'))
    return false;
  const asks = isQuestion(sentence) && SAYS.ASKING_IF_DONE.test(clause.text);
  if (asks) return hasVerb(subject, clause) && (SAYS.YES.test(reply) || SAYS.CONFIRMING.test(reply));
  const onlyNames = !clause.words.some(({ kind }) => kind === 'participle' || kind === 'verb');
  return (onlyNames || hasVerb(subject, clause)) && SAYS.CONFIRMING.test(reply);
}

function reverses(subject: Subject, whole: string, clause: Clause): boolean {
  const [kept = '', givenUp] = clause.text.split(SAYS.IN_PLACE_OF);
  const cut = kept.split(' ').filter(Boolean).length;
  const isDenied = SAYS.NEGATION.test(kept);
  const [decides, rethinks] = [SAYS.DECIDING.test(whole), SAYS.RETHINKING.test(whole)];
  if (SAYS.STANDING.test(kept) && !isDenied) return false;
  if (givenUp !== undefined && decides && !subject.isNegative && !isDenied) {
    const names = (terms: Clause['terms']): string[] => termsOf(subject).filter((term) => terms.includes(term));
    return names(clause.terms.slice(cut)).some((term) => !names(clause.terms.slice(0, cut)).includes(term));
  }
  const match = compare(subject, phrasesIn(clause));
  if (match === 'absent' || match === 'another') return false;
  const [wasUndoing, undoes] = [SAYS.UNDOING.test(subject.verb ?? ''), SAYS.UNDOING.test(kept)];
  const wasAgainst = subject.isNegative !== wasUndoing;
  if (match === 'other details') return rethinks && !isDenied && !wasAgainst && !undoes;
  if (undoes) {
    const isOurs = /\b(?:we|i|let's)\b|(?:\b(?:is|are|been|was)|'s) (?:now )?(?:\w+ed|off)\b/i.test(kept);
    if (/\b(?:revers|overturn|rescind|back on)/i.test(kept)) return !isDenied;
    return isOurs && wasAgainst === isDenied && (!isDenied || rethinks);
  }
  const isAbout = hasVerb(subject, clause) || /\bgo(?:ing)? (?:ahead|with)\b|\bhappening\b/.test(kept);
  if (wasUndoing) return rethinks && !isDenied && /\bkeep/i.test(kept);
  // A task that is not done is not thereby called off.
  return isAbout && isDenied !== wasAgainst && (rethinks || (decides && subject.kind === 'decision'));
}

function relationOf(
  subject: Subject,
  sentence: Sentence,
  next: Sentence | undefined,
): Omit<Link, 'subject' | 'judgedBy'> | null {
  const whole = textOf(sentence);
  const as = (relation: Relation, { utterance, quote }: Evidence = sentence) => ({ relation, utterance, quote });
  const isStated = !isQuestion(sentence) && !SAYS.SUPPOSING.test(whole);
  const clauses = clausesOf(sentence);
  if (isStated && clauses.some((clause) => reverses(subject, whole, clause))) return as('reversed');
  const clause = clauses.find((one) => compare(subject, phrasesIn(one)) === 'same');
  if (!clause) return null;
  if (subject.kind === 'action') {
    const following = clauses[clauses.indexOf(clause) + 1]?.text;
    const isTakenBack =
      following && /^but\b/i.test(following) && /\b(?:bounced|wrong|again|only|not all)\b/.test(following);
    if (isStated && !isTakenBack && reportsDone(subject, clause)) return as('done');
    if (isStated && following && isConfirmed(subject, sentence, clause, following)) return as('done');
    if (next && !SAYS.SUPPOSING.test(whole) && isConfirmed(subject, sentence, clause, textOf(next)))
      return as('done', isQuestion(sentence) || next.utterance !== sentence.utterance ? next : sentence);
  }
  const again = subject.kind === 'action' ? SAYS.INTENDING : SAYS.DECIDING;
  const isSameWay = SAYS.NEGATION.test(clause.text) === subject.isNegative;
  return as(isStated && isSameWay && again.test(clause.text) && hasVerb(subject, clause) ? 'repeated' : 'mentioned');
}

/** The sentences that share most with each subject. */
export class Talk {
  private readonly places: Map<string, number[]>;

  constructor(readonly sentences: readonly Sentence[]) {
    const uses = sentences.flatMap(({ terms }, index) => [...new Set(terms)].map((term) => ({ term, index })));
    const byTerm = [...groupBy(uses, ({ term }) => term)];
    this.places = new Map(byTerm.flatMap(([term, own]) => (term ? [[term, own.map(({ index }) => index)]] : [])));
  }

  /** The sentences that have any of a subject's terms, in order, with how much they have of them. */
  about(subject: Subject): { index: number; shared: string[]; weight: number }[] {
    const uses = termsOf(subject).flatMap((term) => (this.places.get(term) ?? []).map((index) => ({ term, index })));
    return [...groupBy(uses, ({ index }) => index)]
      .map(([index, own]) => {
        const shared = own.map(({ term }) => term);
        const weights = shared.map((term) => Math.min(1, RARE / (this.places.get(term)?.length ?? 1)));
        return { index, shared, weight: sum(weights) };
      })
      .sort((a, b) => a.index - b.index);
  }
}

const isOwner = ({ owner }: Subject, { speaker }: Sentence): boolean =>
  owner !== null && speaker !== null && nameKeyOf(speaker).includes(nameKeyOf(owner));

/** At most one link for each subject: the strongest, and of two such the later. */
export function findLinks(subjects: readonly Subject[], talk: Talk): Link[] {
  const { sentences } = talk;
  const isShort = sentences.length <= SHORT_MEETING;
  return subjects.flatMap((subject) => {
    const [head, count] = [headOf(subject), termsOf(subject).length];
    const links = talk.about(subject).flatMap(({ index, shared, weight }) => {
      const sentence = at(sentences, index);
      const signs = weight + (isOwner(subject, sentence) ? 0.5 : 0);
      if (!isShort && (signs < 1.5 || !shared.includes(head))) return [];
      const link = relationOf(subject, sentence, sentences[index + 1]);
      const isEnough = shared.length >= Math.max(2, count / 2) && (isShort || weight >= 1.5);
      return link && (link.relation !== 'mentioned' || isEnough || (isShort && count === 1))
        ? [{ ...link, subject, weight, judgedBy: 'rules' as const }]
        : [];
    });
    const rankOf = ({ relation }: Link): number => STRONGEST_FIRST.indexOf(relation);
    const [best] = links.reverse().sort((a, b) => rankOf(a) - rankOf(b) || b.weight - a.weight);
    return best ?? [];
  });
}

// What one meeting says of the items of earlier ones. It needs a shared subject and plain words.
import { at, type Evidence, sum } from '@gistree/core';
import { nameKeyOf } from '@gistree/search/names';
import type { FollowUp, Relation } from '@gistree/search/schema';
import { clausesOf, hasVerb, isQuestion, textOf } from './clauses.ts';
import { confirms, reportsDone } from './done.ts';
import { namingOf } from './naming.ts';
import { reverses, reversesByPronoun } from './reversed.ts';
import { namesIn, type Sentence, type Subject, termsOf } from './subjects.ts';
import * as SAYS from './wording.ts';

/** A term in up to this many of a meeting's sentences counts as one whole sign of the subject, and a commoner one as less. */
const RARE = 4;
/** A meeting with more sentences has so many words that one in common means little. */
const SHORT_MEETING = 50;
/** A name of two words alone weighs 2 at most. */
const MENTION_WEIGHT = 2.25;
/** What it adds to a sentence's weight that the item's owner says it. */
const BY_OWNER = 0.5;
/** In meetings. */
const [RECENT_FOR_TASKS, RECENT_FOR_DECISIONS] = [3, 5];
const STRONGEST_FIRST: Relation[] = ['reversed', 'done', 'repeated', 'mentioned'];

export interface Link extends Evidence {
  subject: Subject;
  relation: Relation;
  judgedBy: FollowUp['judgedBy'];
}

type Finding = Omit<Link, 'subject' | 'judgedBy'>;

type Weighed = Finding & { weight: number };

interface Overlap {
  index: number;
  shared: string[];
  weight: number;
}

const isOwner = ({ owner }: Subject, { speaker }: Sentence): boolean =>
  owner !== null && speaker !== null && nameKeyOf(speaker).includes(nameKeyOf(owner));

/** `next` is the sentence after. */
function relationOf(subject: Subject, sentence: Sentence, next: Sentence | undefined): Finding | null {
  const [whole, after] = [textOf(sentence), next ? textOf(next) : ''];
  const clauses = clausesOf(sentence).map((clause) => ({ ...clause, naming: namingOf(subject, clause) }));
  const as = (relation: Relation, { utterance, quote }: Evidence = sentence) => ({ relation, utterance, quote });
  const isOpen = SAYS.CONDITION.test(whole);
  const isStated = !isQuestion(sentence) && !isOpen;
  if (isStated && clauses.some((clause) => reverses(subject, whole, clause, clause.naming))) return as('reversed');
  const replies = next && !isQuestion(next) && !SAYS.CONDITION.test(after) ? clausesOf(next) : [];
  for (const [index, clause] of clauses.entries()) {
    const { naming } = clause;
    if (isOpen || naming === 'absent' || naming === 'another' || naming === 'other details') continue;
    const following = clauses[index + 1];
    const isTakenBack = SAYS.TAKING_BACK.test(
      following?.text ?? (next?.speaker === sentence.speaker && /^(?:it|but|they)\b/i.test(after) ? after : ''),
    );
    const mayBeDone = subject.kind === 'action' && !isTakenBack;
    if (mayBeDone && isStated && reportsDone(subject, clause, naming, isOwner(subject, sentence))) return as('done');
    // What follows may stand for the thing with a pronoun, or just say yes.
    if (naming === 'a detail' && !isQuestion(sentence)) continue;
    const said = isQuestion(sentence) ? undefined : following;
    const [reply, where] = said ? [said, sentence] : [replies[0], next];
    if (!reply || !where) continue;
    if (
      naming !== 'a detail' &&
      (said ? clauses.slice(index + 1, index + 2) : replies.slice(0, 2)).some((one) => reversesByPronoun(subject, one))
    )
      return as('reversed', where);
    const isHedged =
      !said &&
      replies.some(({ text }) => SAYS.TAKING_BACK.test(text) || /\b(?:half|started|nearly|almost|most)\b/.test(text));
    if (
      mayBeDone &&
      !isHedged &&
      (naming !== 'a detail' || hasVerb(subject, clause)) &&
      confirms(subject, sentence, clause, reply)
    )
      return as('done', where);
  }
  const clause = clauses.find(({ naming }) => naming === 'same');
  if (!clause) return null;
  const again = subject.kind === 'action' ? SAYS.INTENDING : SAYS.DECIDING;
  const isSameWay = SAYS.NEGATION.test(clause.text) === subject.isNegative && !SAYS.SUPPOSING.test(clause.text);
  return as(isStated && isSameWay && again.test(clause.text) && hasVerb(subject, clause) ? 'repeated' : 'mentioned');
}

/** The sentences that share most with each subject. */
export class Talk {
  private readonly places = new Map<string, number[]>();

  constructor(readonly sentences: readonly Sentence[]) {
    for (const [index, { terms }] of sentences.entries())
      for (const term of new Set(terms))
        if (term && !this.places.get(term)?.push(index)) this.places.set(term, [index]);
  }

  /** The sentences that have any of the `needed` terms, in order, with how much they have of all the `terms`. */
  about(terms: readonly string[], rare = RARE, needed = terms): Overlap[] {
    const indexes = new Set(needed.flatMap((term) => this.places.get(term) ?? []));
    return [...indexes]
      .sort((a, b) => a - b)
      .map((index) => {
        const shared = terms.filter((term) => at(this.sentences, index).terms.includes(term));
        const weights = shared.map((term) => Math.min(1, rare / (this.places.get(term)?.length ?? 1)));
        return { index, shared, weight: sum(weights) };
      });
  }
}

/** In a long meeting, words in common are mostly chance. They must be the thing's name, and more as time goes by. */
function isTelling(subject: Subject, sentence: Sentence, { shared, weight }: Overlap): boolean {
  const { isSure, age, kind, phrases } = subject;
  const isRecent = age < (kind === 'decision' ? RECENT_FOR_DECISIONS : RECENT_FOR_TASKS);
  const least = 1.5 + (isSure ? 0 : 0.5) + (isRecent ? 0 : 1.5);
  if (weight + BY_OWNER < least) return false;
  const own = shared.filter((term) => !SAYS.COMMONPLACE.test(term));
  const isByOwner = isOwner(subject, sentence);
  const name = at(phrases, 0).terms.slice(isSure && isByOwner ? -1 : -2);
  if (!own.length || !name.every((term) => shared.includes(term))) return false;
  return (isByOwner || weight >= least) && (isRecent || own.length > 2);
}

/** By what its verb is done to. A long meeting names many things in passing, so there a mere mention does not count. */
function linksByWording(subject: Subject, talk: Talk): Weighed[] {
  const [{ sentences }, terms] = [talk, termsOf(subject)];
  const isShort = sentences.length <= SHORT_MEETING;
  const needed = isShort ? terms : (subject.phrases[0]?.terms.slice(-1) ?? []);
  return talk.about(terms, RARE, needed).flatMap((overlap) => {
    const { index, shared, weight } = overlap;
    const sentence = at(sentences, index);
    if (!isShort && !isTelling(subject, sentence, overlap)) return [];
    const link = relationOf(subject, sentence, sentences[index + 1]);
    const isMention = isShort && shared.length >= Math.min(terms.length, Math.max(2, terms.length / 2));
    return link && (link.relation !== 'mentioned' || isMention) ? [{ ...link, weight }] : [];
  });
}

/** Soon after an item, a sentence that has one of its names and more of its words speaks of the same matter. */
function mentionsOf(subject: Subject, talk: Talk): Weighed[] {
  if (subject.age >= RECENT_FOR_TASKS) return [];
  const terms = subject.terms.filter((term) => !SAYS.COMMONPLACE.test(term));
  return talk.about(terms, 2 * RARE).flatMap(({ index, weight, shared }) => {
    if (weight < 2) return [];
    const { utterance, quote, ...sentence } = at(talk.sentences, index);
    const names = namesIn(sentence).filter((name) => subject.names.includes(name));
    const isThing = subject.isSure && shared.includes(subject.phrases[0]?.terms.at(-1) ?? '');
    const isEnough = isThing || weight >= MENTION_WEIGHT || names.some((name) => !name.includes(' '));
    return names.length && isEnough ? [{ relation: 'mentioned' as const, utterance, quote, weight }] : [];
  });
}

/** At most one link for each subject: the strongest, and of two such the later. */
export function findLinks(subjects: readonly Subject[], talk: Talk): Link[] {
  const rankOf = ({ relation }: Finding): number => STRONGEST_FIRST.indexOf(relation);
  return subjects.flatMap((subject) => {
    const links = [...linksByWording(subject, talk), ...mentionsOf(subject, talk)];
    const [best] = links.reverse().sort((a, b) => rankOf(a) - rankOf(b) || b.weight - a.weight);
    return best ? [{ ...best, subject, judgedBy: 'rules' as const }] : [];
  });
}

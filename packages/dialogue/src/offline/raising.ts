// Statements that put something on the table, or take it off: proposals, dissents and reversals.
import type { Point } from '../ledger.ts';
import { ANOTHER_MATTER, LOSER, REPLACING, RESTATING } from './cues.ts';
import type { Statement } from './statements.ts';
import { onlyOne, RELATED, SAME_POINT, type Turn } from './turn.ts';

/** The dissents that the other side raised in its last message, or spoke of again. */
function pressed(turn: Turn, points: readonly Point[]): Point[] {
  const doubts = turn.heardStatements.filter(
    ({ stance }) => stance === 'object' || stance === 'reject' || stance === 'ask' || !stance,
  );
  return points.filter((point) => turn.justHeard([point]).length > 0 || turn.best(point, doubts, RELATED * 1.5));
}

/** The dissent to which a proposal replies: the other side's, or the speaker's own, as "A is wrong. Let's use B." */
function answeredBy(turn: Turn, statement: Statement): Point | undefined {
  const { topic, ledger, subjects } = turn;
  const open = turn.points('other', 'dissent');
  const isReplacing = REPLACING.test(statement.text);
  if (turn.isOwn(topic) && !ANOTHER_MATTER.test(statement.text)) {
    const hasRival =
      ledger.answersTo(topic).length > 0 || turn.isOwn(ledger.find(ledger.find(topic.target)?.replaces ?? null));
    if (isReplacing || !hasRival || subjects.likeness(statement.text, topic.text) >= RELATED) return topic;
  }
  const raised = ledger.points.filter(
    (point) => turn.isNew(point) && (point.kind === 'rejection' || point.kind === 'concern'),
  );
  return (
    turn.best(statement, pressed(turn, open), RELATED) ??
    turn.best(statement, open, SAME_POINT) ??
    (turn.isOwn(topic) ? undefined : topic) ??
    turn.best(statement, raised, SAME_POINT) ??
    (isReplacing ? (onlyOne(raised) ?? onlyOne(turn.justHeard(open))) : undefined)
  );
}

/** Sharing a word with an agreement is not enough to replace it. */
function replacedBy(turn: Turn, statement: Statement, standing: readonly Point[]): Point | undefined {
  const [loser] = statement.text.match(LOSER) ?? [];
  if (!loser) return turn.best(statement, standing, SAME_POINT * 1.4);
  return turn.best(
    statement,
    standing.filter((point) => turn.subjects.likeness(loser, point.text) >= RELATED),
    RELATED,
  );
}

const CONCEDING = /^(?:ok(?:ay)?|fine|all ?right|very well|fair enough|then|in that case|добре|тогава)(?!\p{L})/iu;
const AMENDING =
  /\b(?:it|its|this|that|they|add\w*|also|too|with|but|because|address\w*|fix\w*|mitigat\w+)\b|добав|също|защото|това/i;
const UNDOING = /\b(?:stays?|remains?|separate\w*|keep|leave|drop|no|not|without)\b|остава|отделн|без /i;

/** The speaker's own proposal, if their reply to a dissent from it neither defends nor amends it, but offers another. */
function givenUpBy(turn: Turn, statement: Statement, dissent: Point | undefined): Point | undefined {
  const { subjects, ledger, statements } = turn;
  const own = ledger.find(dissent?.target ?? null);
  if (!dissent || dissent.kind === 'question' || !turn.isOwn(own) || own.kind !== 'proposal') return undefined;
  const [said, against] = [subjects.termsOf(statement.text), subjects.termsOf(dissent.text)];
  const disputed = [...subjects.termsOf(own.text)].filter((term) => against.has(term));
  const concedes = CONCEDING.test(statement.text) || statements[statements.indexOf(statement) - 1]?.stance === 'nod';
  const undoes = UNDOING.test(statement.text);
  const isOther = !disputed.every((term) => said.has(term)) && (undoes || (dissent.kind === 'rejection' && concedes));
  return (isOther && !AMENDING.test(statement.text)) || (concedes && undoes && dissent.kind === 'rejection')
    ? own
    : undefined;
}

export function propose(turn: Turn, statement: Statement): void {
  if (!turn.hasSubject(statement) || NO_ANSWER.test(statement.text)) return;
  const isReplacing = REPLACING.test(statement.text);
  const [theirs, own, agreed] = [
    turn.points('other', 'proposal'),
    turn.points('own', 'proposal'),
    turn.points('any', 'agreement'),
  ];
  const says = (point: Point): boolean =>
    turn.subjects.covers(point.text, statement.text) &&
    turn.subjects.likeness(point.text, statement.text) >= SAME_POINT;
  // To propose what the other side has proposed is to accept it.
  const seconded = theirs.findLast(says);
  if (seconded && (!isReplacing || seconded.replaces) && !turn.resisted.has(seconded.id))
    return void turn.play('accept', statement, seconded);
  if ([...agreed.filter(({ closed }) => closed?.how === 'accepted'), ...own].some(says)) return;

  const answered = answeredBy(turn, statement);
  const opposed = turn.ledger.find(answered?.target ?? null);
  const isCounter = answered?.kind === 'rejection' && answered.by === turn.entry.role;
  const replaced =
    ((isCounter || isReplacing) && opposed?.kind === 'proposal' ? opposed : undefined) ??
    (isReplacing ? replacedBy(turn, statement, [...agreed, ...theirs, ...own]) : undefined) ??
    givenUpBy(turn, statement, answered) ??
    own.findLast((point) => turn.subjects.covers(statement.text, point.text));
  turn.play('propose', statement, answered, replaced);
}

const NO_ANSWER =
  /\bi (?:have|do|am|did)(?: not|n't| no)\b|\b(?:come back|get back|get|return) to\b|\bnext round\b|не знам|още не/i;

/** A statement with no cue counts when it is the first reply to one of the other side's open points. */
export function explain(turn: Turn, statement: Statement): void {
  if (turn.isOwn(turn.topic) || turn.subjects.termsOf(statement.text).size < 2 || NO_ANSWER.test(statement.text))
    return;
  const unanswered = turn
    .points('other', 'dissent')
    .filter((point) => !turn.ledger.answersTo(point).some((answer) => turn.isNew(answer)));
  const answered =
    turn.best(statement, pressed(turn, unanswered), SAME_POINT * 0.8) ??
    unanswered.find(({ id }) => id === turn.topic?.id);
  const isAnsweredLater = turn.statements
    .slice(turn.statements.indexOf(statement))
    .some(({ stance, group }) => stance === 'propose' && group === statement.group);
  if (answered && isAnsweredLater) turn.topic = answered;
  else if (answered && !turn.subjects.covers(answered.text, statement.text))
    turn.play('propose', statement, answered, givenUpBy(turn, statement, answered));
}

/** The other side's proposal that a dissent is against. */
export function opposedBy(turn: Turn, statement: Statement): Point | undefined {
  const proposals = turn.points('other', 'proposal');
  const least = statement.stance === 'reject' ? RELATED : SAME_POINT;
  return turn.best(statement, turn.justHeard(proposals), least) ?? turn.best(statement, proposals, SAME_POINT);
}

/** A plain "I disagree" overturns an agreement only when it names nothing but that agreement. */
function overturnedBy(turn: Turn, { text }: Statement): Point | undefined {
  const [claim = ''] = text.split(/[:;,—]| (?:because|since|as|защото) /);
  return turn.best(
    { text: claim },
    turn.points('any', 'agreement').filter((point) => turn.subjects.covers(point.text, claim)),
    SAME_POINT,
  );
}

const FOLLOWING_ON =
  /^(?:it|its|this|that|these|they|if|when|because|so|then|otherwise|with|without|това|то|ако|така)(?!\p{L})/iu;

export function dissent(turn: Turn, statement: Statement): void {
  const { subjects, topic } = turn;
  const act = statement.stance === 'reject' || statement.stance === 'ask' ? statement.stance : 'object';
  const isAside = ANOTHER_MATTER.test(statement.text);
  // The sentences after a dissent give its reasons, unless they open a dissent of their own.
  const isReason =
    topic &&
    (subjects.likeness(statement.text, topic.text) >= RELATED ||
      (act === 'object' && FOLLOWING_ON.test(statement.text)));
  if (turn.isOwn(topic) && act !== 'reject' && !isAside && isReason && (act === 'object' || topic.kind !== 'question'))
    return;

  // "That is not acceptable" hardens the concern before it.
  if (
    topic?.kind === 'concern' &&
    turn.isNew(topic) &&
    act === 'reject' &&
    /(?:^|: )(?:that|this|it|so|това)(?!\p{L})/iu.test(statement.text)
  ) {
    const joined = { ...statement, text: `${topic.text} ${statement.text.replace(/^.*?: /, '')}` };
    turn.topic = turn.play(act, joined, opposedBy(turn, joined), topic);
    return;
  }

  const own = turn.points('own', 'dissent');
  const repeated = RESTATING.test(statement.text)
    ? turn.best(statement, own, SAME_POINT)
    : turn.best(
        statement,
        own.filter((point) => subjects.covers(point.text, statement.text)),
        SAME_POINT,
      );
  const isRejecting = act === 'reject' && !repeated;
  const unnamed =
    isRejecting && !turn.moves.length ? onlyOne(turn.justHeard(turn.points('other', 'proposal'))) : undefined;
  const opposed = opposedBy(turn, statement) ?? (isRejecting ? overturnedBy(turn, statement) : undefined) ?? unnamed;
  if (opposed && act !== 'ask') turn.resisted.add(opposed.id);
  for (const answer of repeated ? turn.ledger.answersTo(repeated) : []) turn.resisted.add(answer.id);
  // A dissent that is only restated keeps its first round and words.
  if (repeated || turn.hasSubject(statement) || (opposed && isRejecting))
    turn.topic = repeated ?? turn.play(act, statement, opposed);
}

/** Takes back an agreement, or the speaker's own proposal or dissent. */
export function reverse(turn: Turn, statement: Statement): void {
  if (turn.topic?.overturns && turn.isNew(turn.topic)) return;
  const [own, agreed] = [
    [...turn.points('own', 'dissent'), ...turn.points('own', 'proposal')],
    turn.points('any', 'agreement'),
  ];
  const named = Number(/(?:round|кръг|рунд)[ -](\d+)/i.exec(statement.text)?.[1]);
  const ofRound = agreed.filter(({ round, closed }) => round === named || closed?.round === named);
  const point =
    turn.best(statement, ofRound, RELATED) ??
    turn.best(statement, statement.stance === 'reverse' ? agreed : own, RELATED) ??
    turn.best(statement, [...own, ...agreed], RELATED) ??
    onlyOne(ofRound);
  if (point && point.kind !== 'agreement') turn.play('withdraw', statement, point);
  else if (point || (statement.stance === 'reverse' && turn.hasSubject(statement)))
    turn.topic = turn.play('reject', statement, point);
}

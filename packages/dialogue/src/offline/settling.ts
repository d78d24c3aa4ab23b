// Statements that settle something. When in doubt they settle nothing: a false agreement does more harm than an open point.
import type { Point } from '../ledger.ts';
import { LOSER, SWEEPING } from './cues.ts';
import { explain, opposedBy } from './raising.ts';
import type { Statement } from './statements.ts';
import { onlyOne, RELATED, SAME_POINT, type Turn } from './turn.ts';

/** "I agree that speed matters" accepts a claim, not a proposal that happens to mention speed. */
const CLAIM = /\b(?:agree|accept|concede) (?:with you )?(?:that|we)\b|, че /i;

const RESERVING = /\b(?:accept|agree|approve|convinced|sure)\b|прием|съглас|убеден/i;

/** The other side's proposals that this message rejects, even in a later sentence. */
const rejected = (turn: Turn): (Point | undefined)[] =>
  turn.statements.flatMap((statement) => (statement.stance === 'reject' ? [opposedBy(turn, statement)] : []));

function proposalsNamed(turn: Turn, { text }: Statement): Point[] {
  // What is named only as the loser is not accepted.
  const wanted = text.replace(LOSER, '');
  const named = turn.subjects.mentioned(wanted, turn.points('other', 'proposal'), RELATED);
  return named.filter((point, rank) => {
    if (turn.subjects.likeness(wanted, point.text) >= (rank ? 0.5 : SAME_POINT)) return true;
    return !CLAIM.test(text) && turn.justHeard([point]).length > 0 && (rank === 0 || /,| (?:and|и) /.test(wanted));
  });
}

/** Whether the other side has just said this, though with no cue that made it a proposal. */
function echoes({ subjects, heard }: Turn, { text }: Statement): boolean {
  const [terms, said] = [subjects.termsOf(text), subjects.termsOf(heard?.content ?? '')];
  return [...terms].filter((term) => said.has(term)).length >= Math.max(1, terms.size * 0.5);
}

/** The other side's last statements that had no cue, and turn out to be proposals because this one accepts them. */
function remarksNamed(turn: Turn, { text }: Statement, named: readonly Point[]): Statement[] {
  const { subjects, heardStatements, ledger } = turn;
  if (CLAIM.test(text) || (named.length > 0 && !/,| (?:and|и) /.test(text))) return [];
  const doubts = turn.statements.filter(({ stance }) => stance === 'reject' || stance === 'object');
  const remarks = heardStatements.filter((remark) => {
    const isKnown = ledger.points.some((point) => point.text === remark.text);
    return !remark.stance && !isKnown && !doubts.some((doubt) => subjects.likeness(doubt.text, remark.text) >= RELATED);
  });
  const left = [...subjects.termsOf(text.replace(LOSER, ''))].filter(
    (term) => !named.some((point) => subjects.termsOf(point.text).has(term)),
  );
  return remarks
    .filter((remark) => left.length > 0 && left.every((term) => subjects.termsOf(remark.text).has(term)))
    .slice(0, 1);
}

export function accept(turn: Turn, statement: Statement): void {
  if (!turn.heard) return;
  if (!turn.hasSubject(statement)) return void turn.sweeping.push(statement);
  const likeness = (point: Point | undefined): number =>
    point ? turn.subjects.likeness(statement.text, point.text) : 0;
  const refused = rejected(turn);
  const named = proposalsNamed(turn, statement).filter((point) => !refused.includes(point));
  const agreed = turn.best(
    statement,
    turn.ledger.points.filter(({ kind }) => kind === 'agreement'),
    SAME_POINT,
  );
  const conceded = turn.best(statement, turn.points('other', 'dissent'), SAME_POINT);
  if (likeness(named[0]) > Math.max(likeness(agreed), likeness(conceded)) * 0.8) {
    for (const proposal of named) turn.play('accept', statement, proposal);
    for (const remark of remarksNamed(turn, statement, named)) turn.play('accept', remark);
    // To accept a proposal is to drop the conditions that were set on it.
    for (const point of turn.points('own', 'dissent')) {
      if (named.some(({ id }) => id === point.target) && RESERVING.test(point.text))
        turn.play('resolve', statement, point);
    }
  } else if (conceded?.kind === 'rejection') turn.play('accept', statement, conceded);
  else if (conceded) turn.topic = conceded;
  else if (agreed) return;
  else if (echoes(turn, statement)) turn.play('accept', remarksNamed(turn, statement, [])[0] ?? statement);
  else if (/\b(?:this|it|your)\b|това|тво[йеия]/i.test(statement.text) && !CLAIM.test(statement.text))
    turn.sweeping.push(statement);
}

/** A bare "Agreed" takes what the other side has just proposed, unless this message also speaks against it. */
export function acceptLatest(turn: Turn, statement: Statement): void {
  const hasDoubts = turn.moves.some(({ act, target }) => (act === 'object' || act === 'reject') && !target);
  const isSpecific = turn.moves.some(({ act }) => act === 'accept' || act === 'resolve');
  const latest = turn.justHeard(turn.points('other', 'proposal'));
  const isUnsure = isSpecific || (latest.length > 1 && (hasDoubts || turn.hasSubject(statement)));
  if (isUnsure && !SWEEPING.test(statement.text)) return;
  for (const proposal of latest) if (!turn.resisted.has(proposal.id)) turn.play('accept', statement, proposal);
  const conceded = onlyOne(turn.justHeard(turn.points('other', 'dissent')));
  if (!latest.length && !turn.moves.length && conceded?.kind === 'rejection') turn.play('accept', statement, conceded);
}

/** "You are right" admits a dissent without ending it: what follows is the answer. */
export function nod(turn: Turn, statement: Statement): void {
  const open = turn.points('other', 'dissent');
  const admitted = turn.best(statement, open, RELATED);
  const proposal = turn.best(statement, turn.points('other', 'proposal'), SAME_POINT);
  if (proposal && !admitted && !rejected(turn).includes(proposal)) turn.play('accept', statement, proposal);
  else turn.topic = admitted ?? onlyOne(turn.justHeard(open));
}

/** The speaker's own dissents that a statement such as "That settles my concern about backups" means. */
function dissentsNamed(turn: Turn, statement: Statement): Point[] {
  const { ledger, subjects } = turn;
  const own = turn.points('own', 'dissent');
  if (!turn.hasSubject(statement) && SWEEPING.test(statement.text)) return own;
  // An acceptance just before it may have settled the very dissent already.
  const settled = turn.moves.flatMap(({ act, target }) =>
    act === 'accept' ? (ledger.find(target)?.settles ?? []) : [],
  );
  const recent = ledger.points.flatMap((point) =>
    point.closed && point.closed.round >= turn.entry.round - 1
      ? [...point.settles, ...(point.closed.how === 'accepted' ? [] : [point])]
      : [],
  );
  const candidates = [
    ...recent.map(({ text }) => ({ text, point: undefined })),
    ...own.map((point) => ({ point, text: [point, ...ledger.answersTo(point)].map(({ text }) => text).join(' ') })),
  ];
  const named = subjects.mentioned(statement.text, candidates, RELATED);
  if (named.length || settled.length) {
    return named.flatMap(({ point }, rank) =>
      point && (!rank || subjects.likeness(statement.text, point.text) >= SAME_POINT) ? point : [],
    );
  }
  const doubts = turn.statements.filter(({ stance }) => stance === 'object' || stance === 'reject');
  const unspoken = own.filter((point) => !turn.best(point, doubts, SAME_POINT));
  const answered = unspoken.filter((point) => turn.justHeard(ledger.answersTo(point)).length);
  const latest = unspoken.filter(({ round }) => round >= turn.entry.round - 1);
  return [
    onlyOne(answered) ?? (turn.hasSubject(statement) ? undefined : (onlyOne(unspoken) ?? onlyOne(latest))) ?? [],
  ].flat();
}

export function resolve(turn: Turn, statement: Statement): void {
  const isMine = /\b(?:my|i)\b|(?:^| )(?:ми|мо[яеи][а-я]*)(?![а-я])|оттеглям|нямам/i.test(statement.text);
  const theirs = turn.best(statement, turn.points('other', 'dissent'), SAME_POINT);
  // Saying that the other side's concern is resolved is only an answer to it.
  if (theirs && !isMine && !turn.best(statement, turn.points('own', 'dissent'), SAME_POINT))
    return void explain(turn, statement);
  for (const point of dissentsNamed(turn, statement)) turn.play('resolve', statement, point);
  // It may also name the fix, which the other side has just proposed.
  const fix = turn.best(statement, turn.justHeard(turn.points('other', 'proposal')), SAME_POINT);
  if (fix && !rejected(turn).includes(fix)) turn.play('accept', statement, fix);
}

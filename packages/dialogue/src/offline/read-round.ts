import type { Ledger } from '../ledger.ts';
import type { RoundNotes } from '../moves.ts';
import type { Round } from '../round.ts';
import { declaresConsensus } from '../status.ts';
import { Subjects } from '../subjects.ts';
import type { Stance } from './cues.ts';
import { dissent, explain, propose, reverse } from './raising.ts';
import { accept, acceptLatest, nod, resolve } from './settling.ts';
import { type Statement, statementsOf } from './statements.ts';
import { Turn } from './turn.ts';

const MOST_STATEMENTS = 400;

const READERS: Record<Stance, (turn: Turn, statement: Statement) => void> = {
  ...{ propose, accept, nod, resolve, reverse },
  withdraw: reverse,
  reject: dissent,
  object: dissent,
  ask: dissent,
};

/** "I disagree." takes its subject from the sentence after it. */
function withSubjects(statements: Statement[], subjects: Subjects): Statement[] {
  const joined: Statement[] = [];
  for (const statement of statements) {
    const last = joined.at(-1);
    const isBare =
      last?.group === statement.group &&
      /^(?:reject|object|reverse)$/.test(last.stance ?? '') &&
      !subjects.termsOf(last.text).size;
    const borrows = isBare && statement.stance !== 'accept' && statement.stance !== 'resolve';
    if (borrows) last.text += `${/[.!:]$/.test(last.text) ? '' : ':'} ${statement.text}`;
    if (!borrows || statement.stance === 'propose') joined.push(statement);
  }
  return joined;
}

function readTurn(turn: Turn): void {
  for (const [index, statement] of turn.statements.entries()) {
    if (statement.group !== turn.statements[index - 1]?.group) turn.topic = undefined;
    (statement.stance ? READERS[statement.stance] : explain)(turn, statement);
  }
  for (const statement of turn.sweeping) acceptLatest(turn, statement);
  if (turn.moves.length || turn.statements.some(({ stance }) => stance) || declaresConsensus(turn.entry)) return;
  // A message with no cue at all still takes a position.
  const positions = turn.statements.filter(({ text }) => turn.subjects.termsOf(text).size > 2);
  for (const position of positions.slice(0, turn.heard ? 1 : 3)) propose(turn, position);
}

/** Reads a round by the cues of debate in English and Bulgarian. Its points are the agents' own words. */
export function readRoundOffline({ question, entries, previous }: Round, before: Ledger): RoundNotes {
  const subjects = new Subjects([question, ...[...previous, ...entries].map(({ content }) => content)], before.points);
  const [ledger, warnings] = [before.copy(), [] as string[]];
  const moves = entries.flatMap((entry, index) => {
    const heard = [...previous, ...entries.slice(0, index)].findLast(
      ({ role, content }) => role !== entry.role && content.trim(),
    );
    const statements = statementsOf(entry.content);
    if (statements.length > MOST_STATEMENTS)
      warnings.push(`Only the first ${MOST_STATEMENTS} statements of turn ${index + 1} were read for points`);
    const turn = new Turn(
      ledger,
      subjects,
      entry,
      index,
      withSubjects(statements.slice(0, MOST_STATEMENTS), subjects),
      heard,
    );
    readTurn(turn);
    return turn.moves;
  });
  return { moves, narrative: null, next: null, warnings };
}

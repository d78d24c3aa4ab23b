import { clip } from '@gistree/core';
import { isDissent, type Ledger, type Point } from '../ledger.ts';
import { type Move, POINT_CHARACTERS } from '../moves.ts';
import type { Entry } from '../schema.ts';
import type { Subjects } from '../subjects.ts';
import { type Statement, statementsOf } from './statements.ts';

/** How alike two statements must be to touch on one subject, and to be about the same point. */
export const [RELATED, SAME_POINT] = [0.14, 0.3];

/** One message as it is being read. Each move is played on the ledger at once, because the next may refer to it. */
export class Turn {
  readonly moves: Move[] = [];
  /** The dissent that the statements being read have raised, or are answering. */
  topic: Point | undefined;
  /** Acceptances that name nothing. What they cover is known only when the whole message is. */
  readonly sweeping: Statement[] = [];
  /** The proposals that this message speaks against. */
  readonly resisted = new Set<string>();
  readonly heardStatements: Statement[];

  constructor(
    readonly ledger: Ledger,
    readonly subjects: Subjects,
    readonly entry: Entry,
    private readonly index: number,
    readonly statements: readonly Statement[],
    /** The other side's last message. */
    readonly heard: Entry | undefined,
  ) {
    this.heardStatements = statementsOf(heard?.content ?? '');
  }

  /** Gives the point that the move makes, if it makes one. */
  play(act: Move['act'], { text }: Pick<Statement, 'text'>, target?: Point, replaces?: Point): Point | undefined {
    const id = `${this.entry.round}.${this.index + 1}.${this.moves.length + 1}`;
    const links = { target: target?.id ?? null, replaces: replaces?.id ?? null };
    const move = { id, turn: this.index, act, ...links, text: clip(text, POINT_CHARACTERS), quote: null };
    if (this.ledger.play(move, this.entry)) this.moves.push(move);
    return this.ledger.find(id);
  }

  isOwn(point: Point | undefined): point is Point {
    return point?.by === this.entry.role;
  }

  isNew({ id }: Point): boolean {
    return this.moves.some((move) => move.id === id);
  }

  /** The points that stood before this message, and still do. */
  points(side: 'own' | 'other' | 'any', kind: 'proposal' | 'agreement' | 'dissent'): Point[] {
    return this.ledger.points.filter((point) => {
      const isOnSide = side === 'any' || (point.by === this.entry.role) === (side === 'own');
      return isOnSide && (kind === 'dissent' ? isDissent(point) : point.kind === kind) && !this.isNew(point);
    });
  }

  /** Those of the points that the other side made in its last message. */
  justHeard(points: readonly Point[]): Point[] {
    return points.filter(({ by, round }) => by === this.heard?.role && round === this.heard.round);
  }

  best<T extends { text: string }>(
    { text }: Pick<Statement, 'text'>,
    points: readonly T[],
    least: number,
  ): T | undefined {
    return this.subjects.mentioned(text, points, least)[0];
  }

  hasSubject({ text }: Statement): boolean {
    return this.subjects.termsOf(text).size > 0;
  }
}

export const onlyOne = <T>(list: readonly T[]): T | undefined => (list.length === 1 ? list[0] : undefined);

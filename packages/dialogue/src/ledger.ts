import type { Move, RoundNotes } from './moves.ts';
import type { Entry } from './schema.ts';
import { declaresConsensus } from './status.ts';

export interface Said {
  by: string;
  round: number;
  text: string;
  quote: string | null;
}

export interface Point extends Said {
  id: string;
  kind: 'proposal' | 'agreement' | 'question' | 'concern' | 'rejection';
  /** For a proposal, the dissent that it answers; for a dissent, what it is against. */
  target: string | null;
  replaces: string | null;
  /** How an agreement came about: the other side took a proposal, or a dissent was given up or given in to. */
  closed?: Said & { how: 'accepted' | 'resolved' | 'conceded' };
  /** The dissents that an agreement put an end to. */
  settles: Point[];
  /** The round of the agreement that this point overturned. */
  overturns?: number;
  /** It was agreed once, and then overturned. `by` is the side that still holds it. */
  isReopened?: boolean;
}

export interface Reversal {
  point: Point;
  how: 'overturned' | 'withdrawn' | 'replaced';
  by: string;
  round: number;
}

export const isDissent = ({ kind }: Point): boolean => kind !== 'proposal' && kind !== 'agreement';

/** The round in which something last happened to a point. */
export const roundOf = (point: Point): number => point.closed?.round ?? point.round;

const KINDS = { propose: 'proposal', ask: 'question', object: 'concern', reject: 'rejection' } as const;

/**
 * The state of a debate. A point stays until a move takes it away, whatever an engine forgets, and nobody can accept
 * their own proposal or resolve the other side's dissent.
 */
export class Ledger {
  constructor(
    private readonly byId = new Map<string, Point>(),
    readonly reversals: Reversal[] = [],
  ) {}

  get points(): Point[] {
    return [...this.byId.values()];
  }

  /** Points are never changed in place, so a copy can share them. */
  copy(): Ledger {
    return new Ledger(new Map(this.byId), [...this.reversals]);
  }

  find(id: string | null): Point | undefined {
    return this.byId.get(id ?? '');
  }

  answersTo({ id }: Point): Point[] {
    return this.points.filter(({ kind, target }) => kind === 'proposal' && target === id);
  }

  dissentsFrom({ id }: Point): Point[] {
    return this.points.filter((point) => isDissent(point) && point.target === id);
  }

  private wasRejected({ id }: Point): boolean {
    return this.points.some(({ settles }) => settles.some(({ kind, target }) => kind === 'rejection' && target === id));
  }

  /** The ledger after one more round. */
  after(entries: readonly Entry[], { moves }: RoundNotes): Ledger {
    const next = this.copy();
    for (const [turn, entry] of entries.entries()) {
      const earlier = next.points;
      for (const move of moves) if (move.turn === turn) next.play(move, entry);
      if (declaresConsensus(entry)) next.converge(earlier, entry);
    }
    return next;
  }

  /** Whether the move was allowed. One that is not changes nothing. */
  play(move: Move, { role: by, round }: Entry): boolean {
    const said = { by, round, text: move.text, quote: move.quote };
    const target = this.find(move.target);
    if (move.act === 'accept') return this.accept(move, target, said);
    if (move.act === 'resolve' || move.act === 'withdraw') {
      if (target?.by !== by || target.kind === 'agreement') return false;
      if (isDissent(target)) this.resolve(target, said);
      else this.drop(target, 'withdrawn', said);
      return true;
    }
    const { id, replaces } = move;
    const point: Point = { ...said, id, kind: KINDS[move.act], target: target?.id ?? null, replaces, settles: [] };
    if (move.act === 'reject' && target?.kind === 'agreement') this.overturn(target, point);
    else this.byId.set(id, point);
    const revised = this.find(replaces);
    if (revised?.by === by && revised.kind !== 'agreement' && isDissent(revised) === isDissent(point))
      this.revise(revised, point);
    return true;
  }

  private accept({ id, target: wanted }: Move, target: Point | undefined, said: Said): boolean {
    if (wanted === null) {
      const closed = { ...said, how: 'accepted' } as const;
      this.byId.set(id, { ...said, id, kind: 'agreement', target: null, replaces: null, settles: [], closed });
      return true;
    }
    if (!target || target.by === said.by || target.kind === 'agreement' || target.kind === 'question') return false;
    const opposed = this.find(target.target);
    // To give in to a rejection is also to give up one's earlier replies to it.
    for (const reply of target.kind === 'rejection' ? this.answersTo(target) : [])
      if (reply.by === said.by && reply.round < said.round) this.byId.delete(reply.id);
    if (target.kind === 'proposal') this.agree(target, said);
    else if (target.kind === 'rejection' && opposed?.kind === 'proposal') this.drop(opposed, 'withdrawn', said);
    else this.close(target, said, 'conceded');
    return true;
  }

  private agree(proposal: Point, said: Said): void {
    const [answered, replaced] = [this.find(proposal.target), this.find(proposal.replaces)];
    const rejections = [proposal, replaced].flatMap((point) => (point ? this.dissentsFrom(point) : []));
    const ended = new Set([answered ?? [], rejections.filter(({ kind }) => kind === 'rejection')].flat());
    // A dissent that the agent has only just raised is not one that it means to end.
    const settles = [...ended].filter(
      (point) => isDissent(point) && (point.by !== said.by || point.round < said.round),
    );
    for (const { id } of settles) this.byId.delete(id);
    const overturns = replaced?.closed?.round ?? settles.find((point) => point.overturns)?.overturns;
    if (replaced && !isDissent(replaced)) this.drop(replaced, replaced.closed ? 'overturned' : 'replaced', said);
    const earlier = this.find(answered?.closed && answered.closed.how !== 'accepted' ? answered.id : null);
    if (earlier) this.byId.delete(earlier.id);
    this.close(
      { ...proposal, settles: [...settles, earlier ?? []].flat(), overturns: replaced && overturns },
      said,
      'accepted',
    );
  }

  /** Giving up a dissent accepts the other side's latest answer to it or, with no answer, what it rejected. */
  private resolve(dissent: Point, said: Said): void {
    const answer = this.answersTo(dissent).findLast(({ by }) => by !== said.by);
    const opposed = dissent.kind === 'rejection' ? this.find(dissent.target) : undefined;
    for (const own of this.answersTo(dissent)) {
      if (own.by === said.by && own.replaces && own.round < said.round) this.drop(own, 'withdrawn', said);
    }
    if (answer) this.agree(answer, said);
    if (opposed?.kind === 'proposal' && this.find(opposed.id)) this.agree(opposed, said);
    if (this.find(dissent.id)) this.close(dissent, said, 'resolved');
  }

  /** What was agreed is only a proposal again, which the other side still holds. */
  private overturn(agreement: Point, rejection: Point): void {
    const { closed, ...point } = agreement;
    const holder = point.by === rejection.by ? closed?.by : point.by;
    if (closed?.how === 'accepted' && holder && holder !== rejection.by) {
      this.byId.set(point.id, {
        ...point,
        kind: 'proposal',
        by: holder,
        target: null,
        replaces: null,
        settles: [],
        isReopened: true,
      });
    } else this.byId.delete(point.id);
    this.byId.set(rejection.id, { ...rejection, overturns: roundOf(agreement) });
    this.reversals.push({ point: agreement, how: 'overturned', by: rejection.by, round: rejection.round });
  }

  /** A new version takes over whatever pointed at the old one. */
  private revise(old: Point, point: Point): void {
    this.byId.delete(old.id);
    for (const other of this.points) {
      if (other.target === old.id && other.kind !== 'rejection')
        this.byId.set(other.id, { ...other, target: point.id });
    }
    if (point.kind === 'proposal')
      this.reversals.push({ point: old, how: 'replaced', by: point.by, round: point.round });
  }

  private drop(point: Point, how: Reversal['how'], said: Said): void {
    for (const dissent of this.dissentsFrom(point)) {
      if (dissent.kind === 'rejection') this.close(dissent, said, 'conceded');
    }
    this.byId.delete(point.id);
    const isKnown = this.reversals.some((reversal) => reversal.point.id === point.id && how !== 'overturned');
    if (!isKnown) this.reversals.push({ point, how, by: said.by, round: said.round });
  }

  private close(point: Point, said: Said, how: NonNullable<Point['closed']>['how']): void {
    // Agreements are listed in the order in which they were reached.
    this.byId.delete(point.id);
    this.byId.set(point.id, { ...point, kind: 'agreement', closed: { ...said, how } });
  }

  /** No further dissent: the agent gives up what it held against the other side, and takes their latest word. */
  private converge(earlier: readonly Point[], { role: by, round }: Entry): void {
    const said = { by, round, text: '', quote: null };
    const standing = function* (ledger: Ledger): Generator<Point> {
      for (const { id, kind } of earlier) {
        const point = ledger.find(id);
        if (point?.kind === kind) yield point;
      }
    };
    for (const point of standing(this)) if (isDissent(point) && point.by === by) this.resolve(point, said);
    for (const point of standing(this)) {
      const isLatest = point.kind === 'proposal' && point.by !== by && point.round >= round - 1;
      // One that was rejected, and has since been answered for by another, was not the latest word.
      if (isLatest && !this.dissentsFrom(point).length && !this.wasRejected(point)) this.agree(point, said);
    }
    for (const point of standing(this)) {
      if (isDissent(point) && point.kind !== 'question' && point.by !== by) this.close(point, said, 'conceded');
    }
  }
}

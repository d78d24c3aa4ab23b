import { clip, escapeMarkdown, plural, sum } from '@gistree/core';
import { isDissent, type Ledger, type Point, roundOf, type Said } from './ledger.ts';
import { POINT_CHARACTERS, type RoundNotes } from './moves.ts';
import type { Round } from './round.ts';
import { declaresConsensus } from './status.ts';

export const SECTIONS = [
  'Key Decisions & Agreements',
  'Open Questions & Dissents',
  'Current State of Proposal',
  'Context for Next Round',
] as const;

/** Characters for each list. They bound the summary, however long the debate. */
const ROOM = { agreements: 7000, dissents: 3500 };
/** A list that does not fit says each older point more briefly before it leaves any out. */
const LENGTHS = [POINT_CHARACTERS, 160, 100];
const MOST_NAMED = 5;

export const snapshotPath = (round: number): string => `rounds/summary-${String(round).padStart(3, '0')}.md`;

/** Nothing in it can be taken for a heading or a field, even by a reader that only searches for `## `. */
const shown = (text: string, characters: number): string =>
  escapeMarkdown(clip(text, characters)).replace(/(?<!\\)#(?=[# ])/g, '\\#');

const name = (role: string): string => shown(role, 40);
const quoted = ({ text }: Said, characters = 160): string => `“${shown(text.replace(/\.$/, ''), characters)}”`;

/** A model's wording is followed by the agent's own. */
function wording({ text, quote }: Said, characters: number): string {
  const evidence = !quote || characters < POINT_CHARACTERS ? '' : ` “${shown(quote.replace(/\*\*|`/g, ''), 140)}”`;
  return shown(text, characters) + evidence;
}

function agreementLine(point: Point, characters: number): string {
  const { closed, by, round, settles, overturns } = point;
  const start = `- Round ${roundOf(point)}: `;
  const closer = name(closed?.by ?? by);
  if (closed?.how !== 'accepted') {
    const how = closed?.how === 'conceded' ? `conceded by ${closer}` : 'since resolved';
    return `${start}Settled: ${wording(point, characters)} (raised by ${name(by)} in round ${round}, ${how})`;
  }
  if (characters < POINT_CHARACTERS) return start + wording(point, characters);
  const notes = [
    point.isReopened
      ? `overturned, and accepted again by ${closer}`
      : closed.by === by
        ? `accepted by ${closer}`
        : `proposed by ${name(by)} in round ${round}, accepted by ${closer}`,
    ...(overturns ? [`replaces an agreement of round ${overturns}`] : []),
    ...settles
      .slice(0, 2)
      .map((dissent) => `resolves ${name(dissent.by)}'s point of round ${dissent.round}, ${quoted(dissent)}`),
  ];
  return `${start}${wording(point, characters)} (${notes.join('; ')})`;
}

function dissentLine(point: Point, characters: number, ledger: Ledger): string {
  const answer = ledger.answersTo(point).findLast(({ by }) => by !== point.by);
  const notes = [
    ...(point.overturns ? [`overturns an agreement of round ${point.overturns}`] : []),
    ...(answer ? [`${name(answer.by)} replied in round ${answer.round}, not yet accepted`] : []),
  ];
  const end = notes.length ? ` (${notes.join('; ')})` : '';
  return `- Round ${point.round}, ${name(point.by)}: ${wording(point, characters)}${end}`;
}

/** The newest points are told in full. If even the briefest list is too long, its middle is left to the snapshots. */
function listOf(points: Point[], room: number, line: (point: Point, characters: number) => string): string[] {
  const lines = points.map((point) => line(point, POINT_CHARACTERS));
  let excess = sum(lines.map(({ length }) => length + 1)) - room;
  for (const characters of LENGTHS.slice(1)) {
    for (const [index, point] of points.slice(0, -3).entries()) {
      if (excess <= 0) return lines;
      const brief = line(point, characters);
      excess -= (lines[index]?.length ?? 0) - brief.length;
      lines[index] = brief;
    }
  }
  if (excess <= 0) return lines;
  let [from, to] = [0, lines.length];
  for (let used = 0; used + (lines[from]?.length ?? room) < room / 2; from++) used += (lines[from]?.length ?? 0) + 1;
  for (let used = 0; to > from + 1 && used < room / 2 - 500; to--) used += (lines[to - 1]?.length ?? 0) + 1;
  const rounds = points.slice(from, to).map(roundOf);
  const [first = 0, last = 0] = [rounds[0], rounds.at(-1)];
  const where = `${snapshotPath(first)} to ${snapshotPath(last)}`;
  const fold = `- Rounds ${first} to ${last}: ${plural(to - from, 'more point')}, still standing and left out for length. See ${where}.`;
  return [...lines.slice(0, from), fold, ...lines.slice(to)];
}

function some<T>(list: readonly T[], describe: (element: T) => string): string {
  const rest = list.length - MOST_NAMED;
  return [...list.slice(-MOST_NAMED).map(describe), ...(rest > 0 ? [`and ${rest} earlier`] : [])].join('; ');
}

function currentState({ number, entries }: Round, ledger: Ledger, { narrative }: RoundNotes): string[] {
  const of = (kind: Point['kind']): Point[] => ledger.points.filter((point) => point.kind === kind);
  const [agreements, proposals, dissents] = [
    of('agreement'),
    of('proposal').filter(({ isReopened }) => !isReopened),
    ledger.points.filter(isDissent),
  ];
  const fresh = agreements.filter((point) => roundOf(point) === number && point.closed?.how === 'accepted');
  const [foundation] = agreements.filter((point) => point.closed?.how === 'accepted' && !fresh.includes(point));
  const crashed = [
    ...new Set(entries.filter(({ content, consensus }) => !content.trim() && !consensus).map(({ role }) => role)),
  ];
  const tally = `After round ${number}, the debate has settled ${plural(agreements.length, 'point')} and has ${dissents.length || 'none'} open.`;
  const account = [
    tally,
    foundation && `The design rests on ${quoted(foundation)} (round ${roundOf(foundation)}).`,
    fresh.length > 0 && `This round added ${some(fresh, (point) => quoted(point, 120))}.`,
  ];
  const proposal = (point: Point): string =>
    `${quoted(point, 240)} (${name(point.by)}, round ${point.round}${ledger.dissentsFrom(point).length ? ', disputed' : ''})`;
  const reversals = ledger.reversals.filter(
    ({ point, how, round }) =>
      (how === 'overturned' || round === number) && ledger.find(point.id)?.kind !== 'agreement',
  );
  return [
    narrative ? shown(narrative, 900) : account.filter(Boolean).join(' '),
    proposals.length > 0 && `On the table, not agreed: ${some(proposals, proposal)}.`,
    reversals.length > 0 &&
      `No longer holds: ${some(reversals, ({ point, how, round }) => `${quoted(point, 120)} (round ${roundOf(point)}, ${how} in round ${round})`)}.`,
    crashed.length > 0 &&
      `In round ${number} the turn of ${some(crashed, name)} is empty, so it accepts and resolves nothing.`,
  ].filter((paragraph) => typeof paragraph === 'string');
}

function nextSteps({ number, status, entries }: Round, ledger: Ledger, { next }: RoundNotes): string[] {
  const dissents = ledger.points.filter(isDissent);
  if (status === 'CONVERGED') {
    const declared = `${name(entries.find(declaresConsensus)?.role ?? '')} declared consensus in round ${number}`;
    const left = dissents.length ? `, and follow up the ${plural(dissents.length, 'point')} still open` : '';
    return [`No further round is needed: ${declared}. Carry out the agreements above${left}.`];
  }
  const steps = dissents.map((point) => {
    const answer = ledger.answersTo(point).findLast(({ by }) => by !== point.by);
    const subject = `${point.kind === 'question' ? 'question' : 'dissent'} of round ${point.round}, ${quoted(point, 120)}`;
    if (!answer) return `- Answer ${name(point.by)}'s ${subject}`;
    return `- ${name(point.by)} to say whether ${quoted(answer, 120)} (round ${answer.round}) settles its ${subject}`;
  });
  const undecided = ledger.points
    .filter((point) => point.kind === 'proposal' && !ledger.dissentsFrom(point).length)
    .filter((point) => (ledger.find(point.target)?.by ?? point.by) === point.by)
    .map((point) => `- Accept or reject ${name(point.by)}'s proposal of round ${point.round}, ${quoted(point, 120)}`);
  const all = [...steps.slice(0, MOST_NAMED), ...undecided.slice(-3)];
  const rest = steps.length + undecided.length - all.length;
  if (rest) all.push(`- After these, ${plural(rest, 'more point')} from up to round ${number}`);
  const ended = `The dialogue ended in round ${number} without consensus.`;
  if (!all.length) {
    const open = `Nothing is in dispute, but nobody has declared consensus. In round ${number + 1}, declare it or say what stands in the way.`;
    return [status === 'FAILED' ? `${ended} No dissent was recorded as open.` : open];
  }
  const opening =
    status === 'FAILED' ? `${ended} Whoever takes it up must settle:` : `Round ${number + 1} must settle:`;
  return [...(next && status !== 'FAILED' ? [shown(next, 500)] : []), opening, all.join('\n')];
}

/** The summary of a round. `ledger` is the state after it, and `caveats` say what the summary lacks. */
export function renderSummary(
  sessionId: string,
  round: Round,
  ledger: Ledger,
  notes: RoundNotes,
  caveats: string[],
): string {
  const agreements = listOf(
    ledger.points.filter(({ kind }) => kind === 'agreement'),
    ROOM.agreements,
    agreementLine,
  );
  const dissents = listOf(ledger.points.filter(isDissent), ROOM.dissents, (point, length) =>
    dissentLine(point, length, ledger),
  );
  const none = `- None as of round ${round.number}.`;
  const bodies = [
    agreements.join('\n') || none,
    dissents.join('\n') || none,
    [...currentState(round, ledger, notes), ...caveats.map((caveat) => shown(caveat, 300))].join('\n\n'),
    nextSteps(round, ledger, notes).join('\n\n'),
  ];
  const header = `**Question**: ${shown(round.question, 2000)}\n**Round**: ${round.number}\n**Status**: ${round.status}`;
  const sections = SECTIONS.map((title, index) => `## ${title}\n${bodies[index]}`);
  return `${[`# Dialogue Summary: ${sessionId}`, header, ...sections].join('\n\n')}\n`;
}

import type { Outcome } from '@gistree/core';
import { WHY_JOINED } from '@gistree/readers/grouping';
import type { Input, MemberFile } from './input.ts';

function outcomeOfMember({ shown: source, role, original }: MemberFile, meeting: Outcome): Outcome {
  const { status, reason } = meeting;
  const partOf = meeting.partOf ?? meeting.sessionId;
  if (status === 'pending' && !partOf) return { source, status, reason };
  const why = status === 'skipped' && !partOf ? reason : WHY_JOINED[role];
  return {
    source,
    status: 'skipped',
    reason: why,
    ...(partOf && { partOf }),
    ...(original && { duplicateOf: original }),
  };
}

/** The outcomes of each of an input's files, by its place. A meeting's other files follow its transcript. */
export function outcomesByFile(input: Input, outcomes: Outcome[]): [place: string, outcomes: Outcome[]][] {
  const [meeting] = outcomes;
  if (input.kind === 'archived' || !meeting) return [[input.place, outcomes]];
  const marked = outcomes.map((one) => (input.isHeld && one.sessionId ? { ...one, regroupable: true } : one));
  const members = input.members ?? [];
  return [
    [input.place, marked],
    ...members.map((member): [string, Outcome[]] => [member.place, [outcomeOfMember(member, meeting)]]),
  ];
}

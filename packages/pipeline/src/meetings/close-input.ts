// The last step for an input, whether one thread or many workers took the steps before.
import type { Outcome } from '@gistree/core';
import pMap from 'p-map';
import { changeLedger, type Ledger } from '../archive/ledger.ts';
import { PUT_OFF } from '../run/outcomes.ts';
import type { Run } from '../run/run.ts';
import type { FileInput, Input, MemberFile } from '../sources/input.ts';
import type { Entry, Opening } from './open-input.ts';
import { bar, gather } from './pieces.ts';
import { conditionsOf, isGrouping, readOptionsFor, stampOf } from './recall.ts';

/** Whether the archive now holds what the ledger would say. A removal or a newer text may have overtaken the work. */
const isDone = ({ meeting, outcome: { status, reason, partOf } }: Entry): boolean =>
  meeting !== undefined && status !== 'pending' && status !== 'failed' && !(meeting.sessionId && reason && !partOf);

/** A file that is read without its transcript keeps its joining for as long as it is that meeting's. */
function joiningAfter({ meeting, survey }: Partial<Entry> = {}, before: Ledger | null): Ledger['joining'] {
  const { joining, meetings = [] } = before ?? {};
  const hasLeft = meeting && !meetings.some(({ sessionId }) => sessionId === meeting.sessionId);
  return joining && !hasLeft ? { ...joining, own: survey?.survey ?? joining.own } : undefined;
}

function ledgerAfter(run: Run, input: FileInput, sha256: string, entries: Entry[], before: Ledger | null): Ledger {
  const isSettled = entries.every((entry) => isDone(entry) || entry.part.error || entry.part.skipped);
  const isSplit = run.options.restore && run.options.group === false;
  const meetings = [...(before?.meetings ?? []), ...entries.filter(isDone).flatMap(({ meeting }) => meeting ?? [])];
  return {
    place: input.place,
    stamp: isSettled ? stampOf(run, input) : '',
    sha256: isSettled ? sha256 : '',
    isGrouped: (before?.isGrouped && !isSplit) || (isSettled && isGrouping(run, input)) || undefined,
    series: input.series ?? before?.series,
    options: entries.every(({ part }) => part.error) ? (before?.options ?? {}) : readOptionsFor(run, before),
    conditions: conditionsOf(run, before),
    survey: entries[0]?.survey ?? before?.survey,
    joining: joiningAfter(entries[0], before),
    parts: entries.map(({ part }) => part),
    meetings: [...new Map(meetings.map((meeting) => [meeting.key, meeting])).values()],
  };
}

/** Leads from a meeting's other file to the meeting. It has no stamp, so the file is read if it is ever found alone. */
async function noteMember(run: Run, { place, joining }: MemberFile, { meeting, members }: Entry): Promise<void> {
  const identity = members?.[place];
  if (!meeting || !identity) return;
  await changeLedger(run.store, place, (before) => ({
    ...before,
    ...{ place, stamp: '', sha256: '', conditions: '', isGrouped: true, joining, parts: [] },
    options: readOptionsFor(run, before),
    meetings: [{ ...meeting, identity, yieldsTo: undefined }],
  }));
}

/** Notes in the ledgers what became of an input. Uploads have no place, and so no ledger. */
export async function closeInput(run: Run, input: Input, opening: Opening, entries: Entry[]): Promise<Outcome[]> {
  for (const entry of entries.filter(isDone)) {
    const { meeting, gathering, outcome } = entry;
    if (meeting?.sessionId === null) await bar(run, gathering?.pieces ?? [meeting.identity]);
    const absorbed = gathering && meeting?.sessionId ? await gather(run, meeting.sessionId, gathering) : [];
    if (absorbed.length) outcome.absorbed = absorbed;
    if (input.kind === 'file' && isGrouping(run, input))
      await pMap(input.members ?? [], (member) => noteMember(run, member, entry));
  }
  if (input.kind === 'file' && entries[0]?.outcome.reason !== PUT_OFF) {
    const change = (before: Ledger | null): Ledger => ledgerAfter(run, input, opening.sha256, entries, before);
    await changeLedger(run.store, input.place, change, opening.isNew);
  }
  return entries.map(({ outcome }) => outcome);
}

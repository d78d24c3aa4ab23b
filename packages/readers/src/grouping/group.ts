// Which files make one meeting. In doubt they stay apart, since that loses nothing.
import { compareText, type SourceRole } from '@gistree/core';
import { mayBeOneDate } from '../likeness/edits.ts';
import { LEAST_OVERLAP, SKETCH_SIZE } from '../likeness/phrases.ts';
import type { Kind } from './kinds.ts';
import type { NamedFile } from './neighbours.ts';
import type { Survey } from './survey.ts';

/** One of a meeting's files besides its transcript. */
export interface Member {
  path: string;
  role: Exclude<SourceRole, 'transcript'>;
  /** For a copy, the path of the file that it is a copy of. */
  original?: string;
}

export const WHY_JOINED: Record<Member['role'], string> = {
  copy: 'another export of the same meeting',
  chat: "a meeting's chat",
  notes: "a meeting's notes",
};

type File = NamedFile & { survey: Survey };

/** In a few sentences, routine phrases alone can make up that much. */
const LEAST_OVERLAP_WHEN_SHORT = 0.6;
/** With fewer of the other's words, a file is a fragment of it. */
const LEAST_WHOLE = 0.8;
const LEAST_SHARED_PHRASES = 3;
const DAY = 86_400_000;

/** What each kind of file is to a meeting that has something better, in the order in which they look for one. */
const GUESTS: [Kind, Member['role']][] = [
  ['talk', 'notes'],
  ['minutes', 'notes'],
  ['chat', 'chat'],
  ['agenda', 'notes'],
  ['document', 'notes'],
];

const hasSameKey = (a: File, b: File): boolean => `${a.key}` === `${b.key}`;
const hasSameNumber = (a: File, b: File): boolean => !!a.number && Number(a.number) === Number(b.number);
const hasSameName = (a: File, b: File): boolean =>
  a.home === b.home && hasSameKey(a, b) && (hasSameNumber(a, b) || a.number === b.number) && a.date === b.date;

/** The share of both files' phrases that they have in common, and of the shorter's, from the range that both sketches cover. */
function overlapOf({ sketch: a }: Survey, { sketch: b }: Survey): { ofBoth: number; ofShorter: number } {
  const bound = Math.min(a[SKETCH_SIZE - 1] ?? Infinity, b[SKETCH_SIZE - 1] ?? Infinity);
  const [inA = 0, inB = 0] = [a, b].map((sketch) => sketch.filter((hash) => hash <= bound).length);
  const shared = a.filter((hash) => b.includes(hash)).length;
  return {
    ofBoth: shared / (inA + inB - shared),
    ofShorter: shared / Math.max(LEAST_SHARED_PHRASES * 2, Math.min(inA, inB)),
  };
}

const leastOverlapOf = ({ words }: Survey): number => (words < 200 ? LEAST_OVERLAP_WHEN_SHORT : LEAST_OVERLAP);

/** Whether the shorter is mostly in the longer. */
export const isSameSpeech = (a: Survey, b: Survey): boolean =>
  `${a.sketch}` === `${b.sketch}` || overlapOf(a, b).ofShorter >= leastOverlapOf(a.words < b.words ? a : b);

/** Another tool's export, whatever its name. Copies and revisions in one format are left to the ledger. */
function isExportOf({ survey: worse, folder }: File, { survey: kept, ...other }: File): boolean {
  return (
    folder === other.folder &&
    [worse, kept].every(({ kind }) => kind !== 'chat') &&
    (worse.format !== kept.format || kept.richness - worse.richness >= 2) &&
    kept.words >= worse.words * LEAST_WHOLE &&
    mayBeOneDate(worse.date, kept.date) &&
    overlapOf(worse, kept).ofBoth >= leastOverlapOf(worse)
  );
}

/** The same speech under the same name: a raw text beside a corrected one, an e-mail beside a log. */
function isVersionOf(a: File, b: File): boolean {
  const [one, other] = [a.survey, b.survey];
  // A log that runs on UTC may be a day ahead of the e-mail about it.
  const isNear = [one, other].some(({ date }) => (date?.length ?? 0) > 19) && daysBetween(one, other) <= 1;
  return (
    hasSameName(a, b) &&
    (one.kind === 'chat') === (other.kind === 'chat') &&
    (one.kind === other.kind || overlapOf(one, other).ofBoth >= LEAST_OVERLAP) &&
    (isNear || mayBeOneDate(one.date, other.date)) &&
    overlapOf(one, other).ofShorter >= leastOverlapOf(one.words < other.words ? one : other)
  );
}

function daysBetween(a: Survey, b: Survey): number {
  return Math.abs(Date.parse(a.date?.slice(0, 10) ?? '') - Date.parse(b.date?.slice(0, 10) ?? '')) / DAY;
}

/** Named speakers come first, then what a person has corrected, then times and a date. */
const betterFirst = ({ survey: a, ...one }: File, { survey: b, ...other }: File): number =>
  Math.floor(b.richness / 2) - Math.floor(a.richness / 2) ||
  other.polish - one.polish ||
  b.richness - a.richness ||
  Number(!a.date) - Number(!b.date) ||
  b.words - a.words ||
  compareText(one.path, other.path);

/** How surely a chat or notes belong to a meeting. 0 is not at all. */
function affinityOf(guest: File, host: File): number {
  const [{ survey: own }, { survey: other }] = [guest, host];
  const [isSameKey, isSameNumber] = [hasSameKey(guest, host), hasSameNumber(guest, host)];
  const isSameName = hasSameName(guest, host);
  const isSameDay = !!own.date && !!other.date && mayBeOneDate(own.date, other.date);
  // An agenda may bear the day on which it was written.
  const mayDiffer = own.kind !== 'chat' && isSameKey && isSameNumber && !(guest.date && host.date);
  if (own.date && other.date && !isSameDay && !mayDiffer) return 0;
  if (guest.number && host.number && !isSameNumber) return 0;
  // Notes that read like talk, and documents, must be named for the meeting.
  if (own.kind === 'talk') return Number(isSameName && guest.role === 'notes' && host.role !== 'notes');
  if (own.kind === 'document') return Number(isSameName && (guest.key.length > 0 || guest.role === 'notes'));

  const isWithin = (a: File, b: File): boolean => a.key.every((word) => b.key.includes(word));
  const agrees = isWithin(guest, host) || (isWithin(host, guest) && (own.kind !== 'chat' || host.key.length > 0));
  const sharesPeople = guest.folder === host.folder && own.people.some((person) => other.people.includes(person));
  const isEvident = agrees
    ? isSameName ||
      isSameNumber ||
      isSameDay ||
      (isSameKey && guest.key.length > 0 && !guest.date === !host.date) ||
      sharesPeople
    : (isSameNumber && guest.folder !== host.folder) || (own.date === other.date && (own.date?.length ?? 0) > 10);
  const signs = [isSameKey, isSameNumber, isSameDay, isSameDay && own.date === other.date];
  return isEvident ? 1 + signs.filter(Boolean).length : 0;
}

/**
 * The meetings of several files: for each one's transcript, by its path, the others. Files without a survey stay alone,
 * and the order of the files makes no difference. With `exportsOnly`, only a lesser export joins a better one.
 */
export function groupFiles(
  neighbours: ReadonlyMap<NamedFile, ReadonlySet<NamedFile>>,
  surveys: ReadonlyMap<string, Survey | null>,
  exportsOnly = false,
): Map<string, Member[]> {
  const files = new Map<NamedFile, File>();
  for (const named of neighbours.keys()) {
    const survey = surveys.get(named.path);
    if (survey && GUESTS.some(([kind]) => kind === survey.kind)) files.set(named, { ...named, survey });
  }
  const ranked = [...files].sort(([, a], [, b]) => betterFirst(a, b));
  const meetings = new Map<File, Member[]>();
  const meetingsNear = (named: NamedFile): File[] =>
    [...(neighbours.get(named) ?? [])]
      .flatMap((other) => files.get(other) ?? [])
      .filter((file) => meetings.has(file))
      .sort(betterFirst);
  function join(host: File, guest: File, role: Member['role']): void {
    const isCopy = role === 'copy';
    const joining = [{ path: guest.path, role }, ...(meetings.get(guest) ?? [])];
    meetings.get(host)?.push(...joining.map((member) => (isCopy ? { ...member, original: host.path } : member)));
    meetings.delete(guest);
  }

  for (const [named, file] of ranked) {
    const twin = meetingsNear(named).find(
      (kept) => isExportOf(file, kept) || (!exportsOnly && isVersionOf(file, kept)),
    );
    meetings.set(file, []);
    // A fragment never displaces the whole meeting.
    if (twin && twin.survey.words < file.survey.words * LEAST_WHOLE && twin.polish <= file.polish)
      join(file, twin, 'copy');
    else if (twin && twin.survey.words < file.survey.words / 2) join(file, twin, 'copy');
    else if (twin) join(twin, file, 'copy');
  }

  for (const [tier, [kind, role]] of exportsOnly ? [] : GUESTS.entries()) {
    const hostKinds = GUESTS.slice(0, Math.min(Math.max(tier, 1), 3)).map(([better]) => better);
    for (const [named, guest] of ranked.filter(([, file]) => file.survey.kind === kind && meetings.has(file))) {
      const [best, next] = meetingsNear(named)
        .filter(({ survey }) => hostKinds.includes(survey.kind))
        .map((host) => ({ host, affinity: affinityOf(guest, host) }))
        .sort((a, b) => b.affinity - a.affinity);
      if (best && best.affinity > (next?.affinity ?? 0)) join(best.host, guest, role);
    }
  }
  const sorted = (members: Member[]): Member[] => members.sort((a, b) => compareText(a.path, b.path));
  return new Map([...meetings].flatMap(([{ path }, members]) => (members.length ? [[path, sorted(members)]] : [])));
}

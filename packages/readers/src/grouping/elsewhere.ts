// What a folder alone does not show: that a file belongs with a copy in another folder, or with an earlier meeting.
import { compareText, digest } from '@gistree/core';
import { z } from 'zod';
import { mayBeOneDate } from '../likeness/edits.ts';
import { isSameSpeech, type Member } from './group.ts';
import { type Survey, surveySchema } from './survey.ts';

type Surveyed = { path: string; survey: Survey };
type Group = Surveyed & { members: (Member & Surveyed & { modified: number })[] };

const isBeside = ({ role }: Member): boolean => role !== 'copy';

/**
 * One meeting from copies of a transcript that have different chats or notes beside them. Nothing where all have the same,
 * since those are plain copies.
 */
export function joinCopies(groups: readonly Group[]): [path: string, members: Member[]] | undefined {
  const textsOf = ({ members }: Group): string => `${members.filter(isBeside).map(({ survey }) => survey.text)}`;
  const [host, ...others] = groups.toSorted(
    (a, b) => b.members.length - a.members.length || compareText(a.path, b.path),
  );
  if (!host || others.every((other) => textsOf(other) === textsOf(host))) return undefined;
  const all = [host, ...others].flatMap(({ members }) => members).sort((a, b) => b.modified - a.modified);
  const members = all.map(({ survey, modified: _, ...member }, index): Member => {
    // Every chat counts, since two may be stretches of one. Of notes that are alike, the newest do.
    const newer = all.slice(0, index).find((one) => one.role === 'notes' && isSameSpeech(one.survey, survey));
    return newer && member.role === 'notes' ? { path: member.path, role: 'copy', original: newer.path } : member;
  });
  const copies = others.map(({ path }): Member => ({ path, role: 'copy', original: host.path }));
  return [host.path, [...members, ...copies].sort((a, b) => compareText(a.path, b.path))];
}

/** A chat or notes as they were when they joined a transcript: their own survey, and that one's, with a hash of its path. */
export const joiningSchema = z.object({ own: surveySchema, place: z.string(), talk: surveySchema });
export type Joining = z.infer<typeof joiningSchema>;

/** A file, with how it last joined another. */
type Joiner = Surveyed & { before: Joining | undefined };

/**
 * How a file joins a host, or nothing if either has stayed as it was since the two were parts of different meetings. That
 * happens where a file name is used again, or a transcript expires beside another. `isGone` is asked of a joining's place.
 */
export function joiningOf(
  { survey: own, before }: Joiner,
  host: Joiner,
  isGone: (place: string) => boolean,
): Joining | undefined {
  // A file that has outlived its transcript stands in for that.
  const standIn = host.before && isSameSpeech(host.before.own, host.survey) ? host.before : undefined;
  const now = { ...(standIn ?? { place: digest(host.path), talk: host.survey }), own };
  // An agenda may be a standing one.
  if (!before || own.kind === 'agenda' || (!standIn && own.text !== before.own.text)) return now;
  if (isSameSpeech(before.talk, now.talk)) return now;
  // Otherwise it may have joined minutes, or the only transcript that had come by then, for want of a better.
  const isLeftOver =
    now.place === before.place ||
    !mayBeOneDate(before.talk.date, now.talk.date) ||
    (before.talk.kind === 'talk' && isGone(before.place));
  return isLeftOver ? undefined : now;
}

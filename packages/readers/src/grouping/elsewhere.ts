// What a folder alone does not show: that a file belongs with a copy in another folder, or with an earlier meeting.
import { compareText, digest } from '@gistree/core';
import { z } from 'zod';
import { mayBeOneDate } from '../likeness/edits.ts';
import { isSameSpeech, type Member } from './group.ts';
import { type Survey, surveySchema } from './survey.ts';

type Surveyed = { path: string; survey: Survey };
type Group = Surveyed & { members: (Member & Surveyed)[] };

/** The same for the same speech, whatever its file is called. */
export const markOfSurvey = ({ words, sketch }: Survey): string => digest(`${words} ${sketch}`);

const isBeside = ({ role }: Member): boolean => role !== 'copy';

/**
 * One meeting from copies of a transcript that have different chats or notes beside them. Nothing where all have the same,
 * since those are plain copies.
 */
export function joinCopies(groups: readonly Group[]): [path: string, members: Member[]] | undefined {
  const marksOf = ({ members }: Group): string =>
    `${members.filter(isBeside).map(({ survey }) => markOfSurvey(survey))}`;
  const [host, ...others] = groups.toSorted(
    (a, b) => b.members.length - a.members.length || compareText(a.path, b.path),
  );
  if (!host || others.every((other) => marksOf(other) === marksOf(host))) return undefined;
  const all = [host, ...others].flatMap(({ members }) => members).sort((a, b) => b.survey.words - a.survey.words);
  const members = all.map(({ survey, ...member }, index): Member => {
    const fuller = all.slice(0, index).find((one) => one.role === member.role && isSameSpeech(one.survey, survey));
    return fuller && isBeside(member) ? { path: member.path, role: 'copy', original: fuller.path } : member;
  });
  const copies = others.map(({ path }): Member => ({ path, role: 'copy', original: host.path }));
  return [host.path, [...members, ...copies].sort((a, b) => compareText(a.path, b.path))];
}

/** A chat or notes as they were when they joined a transcript: their own survey, and that one's place and survey. */
export const joiningSchema = z.object({ own: surveySchema, place: z.string(), talk: surveySchema });
export type Joining = z.infer<typeof joiningSchema>;

/**
 * How a file joins a host, or nothing if either has stayed as it was since the two were parts of different meetings. That
 * happens where a file name is used again. Each comes with its last joining, if it has one.
 */
export function joiningOf(
  own: Survey,
  then: Joining | undefined,
  host: Surveyed,
  hostThen: Joining | undefined,
): Joining | undefined {
  // A file that has outlived its transcript stands in for that.
  const standsIn = !!hostThen && isSameSpeech(hostThen.own, host.survey);
  const now = { ...(standsIn ? hostThen : { place: digest(host.path), talk: host.survey }), own };
  // An agenda may be a standing one.
  if (!then || own.kind === 'agenda' || (!standsIn && markOfSurvey(own) !== markOfSurvey(then.own))) return now;
  const isSuccessor = now.place === then.place || !mayBeOneDate(then.talk.date, now.talk.date);
  return isSuccessor && !isSameSpeech(then.talk, now.talk) ? undefined : now;
}

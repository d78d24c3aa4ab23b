import { digest, groupBy } from '@gistree/core';
import {
  groupFiles,
  type Joining,
  joinCopies,
  joiningOf,
  type Member,
  neighboursAmong,
  recurringNames,
  type Survey,
} from '@gistree/readers/grouping';
import pMap from 'p-map';
import type { Lookup } from '../archive/lookup.ts';
import type { Run } from '../run/run.ts';
import { type FileInput, type MemberFile, pathOf } from './input.ts';
import { Files, type Look, surveyOf } from './surveys.ts';

/** Whether the archive took these files in one by one, and none has joined them since. */
async function isHeldApart({ options }: Run, lookup: Lookup, files: FileInput[]): Promise<boolean> {
  if (options.refresh) return false;
  for (const { kind, place } of files) {
    const ledger = kind === 'file' ? await lookup.ledger(place) : null;
    if (!ledger || ledger.isGrouped) return false;
  }
  return true;
}

/** For each transcript, by its path: the other files of its meeting. */
type Meetings = Map<string, Member[]>;

const pathsOf = (members: Member[]): string[] => members.map(({ path }) => path);

/** Takes out of each meeting what is left over from another. Gives how the others join. */
async function dropLeftovers(lookup: Lookup, files: Files, meetings: Meetings): Promise<Map<string, Joining>> {
  const joinings = new Map<string, Joining>();
  let places: Set<string> | undefined;
  function isGone(place: string): boolean {
    places ??= new Set([...files.surveys.keys()].map(digest));
    return !places.has(place);
  }
  async function lastJoiningOf(path: string): Promise<Joining | undefined> {
    const file = files.byPath.get(path);
    return file?.kind === 'file' ? (await lookup.ledger(file.place))?.joining : undefined;
  }
  async function sift(host: { path: string; survey: Survey }): Promise<void> {
    const [members, hostBefore] = [meetings.get(host.path) ?? [], await lastJoiningOf(host.path)];
    for (const { path, role, survey } of members.flatMap((member) => files.surveyed(member))) {
      const before = role === 'copy' ? undefined : await lastJoiningOf(path);
      const joining = joiningOf({ path, survey, before }, { ...host, before: hostBefore }, isGone);
      if (joining) joinings.set(path, joining);
    }
    meetings.set(
      host.path,
      members.filter(({ path }) => joinings.has(path)),
    );
  }
  await pMap(
    [...meetings.keys()].flatMap((path) => files.surveyed({ path })),
    sift,
    { concurrency: 16 },
  );
  return joinings;
}

/** Joins copies of a transcript wherever they are, so that their meeting does not depend on which is taken first. */
async function joinAcrossFolders(files: Files, meetings: Meetings, held: Set<string>): Promise<void> {
  const joined = new Set(pathsOf([...meetings.values()].flat()));
  const sizes = new Set(files.at([...meetings.keys()]).map(({ size }) => size));
  await files.survey([...files.byPath].flatMap(([path, { size }]) => (sizes.has(size) ? path : [])));
  const groups = [...files.surveys.keys()]
    .filter((path) => !joined.has(path) && !held.has(path))
    .flatMap((path) =>
      files.surveyed({ path, members: meetings.get(path)?.flatMap((one) => files.surveyed(one)) ?? [] }),
    );
  for (const copies of groupBy(groups, ({ survey }) => `${survey.date} ${survey.text}`).values()) {
    const meeting = joinCopies(copies);
    if (!meeting) continue;
    for (const { path } of copies) meetings.delete(path);
    meetings.set(...meeting);
  }
}

/** Makes one input of each meeting's files, before any is processed. The other files stay as they are, in their order. */
export async function groupInputs(run: Run, lookup: Lookup, inputs: FileInput[], look: Look): Promise<FileInput[]> {
  const files = new Files(inputs, (file) => surveyOf(run, lookup, file, look));
  const { byPath } = files;
  const neighbours = neighboursAmong([...byPath.keys()]);
  await files.survey([...neighbours.keys()].map(({ path }) => path));

  const meetings = groupFiles(neighbours, files.surveys, run.options.group === false);
  const held = new Set<string>();
  async function hold([path, members]: [string, Member[]]): Promise<void> {
    const paths = [path, ...pathsOf(members)];
    if (await isHeldApart(run, lookup, files.at(paths))) for (const one of paths) held.add(one);
  }
  let joinings: Map<string, Joining> | undefined;
  if (run.options.group !== false) {
    await pMap(meetings, hold, { concurrency: 16 });
    for (const path of held) meetings.delete(path);
    joinings = await dropLeftovers(lookup, files, meetings);
    await joinAcrossFolders(files, meetings, held);
  }
  for (const [path, members] of held.size ? groupFiles(neighbours, files.surveys, true) : [])
    if (held.has(path))
      meetings.set(
        path,
        members.filter((member) => held.has(member.path)),
      );

  const names = recurringNames([...byPath.keys()]);
  const joined = new Set(pathsOf([...meetings.values()].flat()));
  const membersOf = ({ path, role, original = '' }: Member): MemberFile[] =>
    files
      .at([path])
      .map((file) => ({ ...file, role, joining: joinings?.get(path), original: byPath.get(original)?.shown }));
  return inputs.flatMap((input) => {
    const path = pathOf(input);
    if (byPath.get(path) !== input) return input;
    const members = meetings.get(path)?.flatMap(membersOf);
    return joined.has(path) ? [] : { ...input, members, series: names.get(path), isHeld: held.has(path) || undefined };
  });
}

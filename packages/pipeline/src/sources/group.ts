import { digest, type Options, readOptionsSchema } from '@gistree/core';
import { groupFiles, type Member, neighboursAmong, recurringNames, type Survey } from '@gistree/readers/grouping';
import pMap from 'p-map';
import type { Lookup } from '../archive/lookup.ts';
import { STAGE_VERSIONS } from '../models/versions.ts';
import type { Run } from '../run/run.ts';
import { type FileInput, type MemberFile, pathOf } from './input.ts';

type Look = (file: FileInput) => Promise<Survey | null>;

/** A file this big is an export of many conversations, and belongs with no other. */
const LARGEST_SURVEYED_BYTES = 32 * 2 ** 20;

export const surveyStampOf = ({ stamp }: FileInput, options: Options): string =>
  digest(JSON.stringify([stamp, readOptionsSchema.parse(options), STAGE_VERSIONS.read]));

/** Kept until the file, or the way to read it, changes, so that a rerun downloads nothing. */
async function surveyOf({ options }: Run, lookup: Lookup, file: FileInput, look: Look): Promise<Survey | null> {
  if (file.kind === 'upload') return look(file);
  const stamp = surveyStampOf(file, options);
  const noted = (await lookup.ledger(file.place))?.survey;
  return (noted?.stamp === stamp ? noted : await lookup.survey(file.place, stamp, () => look(file))).survey;
}

/** Whether the archive took these files in one by one, and none has joined them since. */
async function isHeldApart({ options }: Run, lookup: Lookup, files: FileInput[]): Promise<boolean> {
  if (options.refresh) return false;
  for (const { kind, place } of files) {
    const ledger = kind === 'file' ? await lookup.ledger(place) : null;
    if (!ledger || ledger.isGrouped) return false;
  }
  return true;
}

/** Makes one input of each meeting's files, before any is processed. The other files stay as they are, in their order. */
export async function groupInputs(run: Run, lookup: Lookup, inputs: FileInput[], look: Look): Promise<FileInput[]> {
  const isWanted = ({ refusal, size }: FileInput): boolean => !refusal && size <= LARGEST_SURVEYED_BYTES;
  const byPath = new Map(inputs.filter(isWanted).map((file) => [pathOf(file), file]));
  const filesAt = (paths: string[]): FileInput[] => paths.flatMap((path) => byPath.get(path) ?? []);
  const neighbours = neighboursAmong([...byPath.keys()]);
  const surveyed = filesAt([...neighbours.keys()].map(({ path }) => path));
  const surveys = new Map(
    await pMap(surveyed, async (file) => [pathOf(file), await surveyOf(run, lookup, file, look)] as const, {
      concurrency: 16,
    }),
  );

  const meetings = groupFiles(neighbours, surveys, run.options.group === false);
  const held = new Set<string>();
  async function hold([path, members]: [string, Member[]]): Promise<void> {
    const paths = [path, ...members.map((member) => member.path)];
    if (await isHeldApart(run, lookup, filesAt(paths))) for (const one of paths) held.add(one);
  }
  if (run.options.group !== false) await pMap(meetings, hold, { concurrency: 16 });
  for (const path of held) meetings.delete(path);
  for (const [path, members] of held.size ? groupFiles(neighbours, surveys, true) : [])
    if (held.has(path))
      meetings.set(
        path,
        members.filter((member) => held.has(member.path)),
      );

  const names = recurringNames([...byPath.keys()]);
  const joined = new Set([...meetings.values()].flat().map(({ path }) => path));
  const membersOf = ({ path, role, original = '' }: Member): MemberFile[] =>
    filesAt([path]).map((file) => ({ ...file, role, original: byPath.get(original)?.shown }));
  return inputs.flatMap((input) => {
    const path = pathOf(input);
    if (byPath.get(path) !== input) return input;
    const members = meetings.get(path)?.flatMap(membersOf);
    return joined.has(path) ? [] : { ...input, members, series: names.get(path), isHeld: held.has(path) || undefined };
  });
}

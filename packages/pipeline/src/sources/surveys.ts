import { digest, type Options, readOptionsSchema } from '@gistree/core';
import type { Survey } from '@gistree/readers/grouping';
import pMap from 'p-map';
import type { Lookup } from '../archive/lookup.ts';
import { STAGE_VERSIONS } from '../models/versions.ts';
import type { Run } from '../run/run.ts';
import { type FileInput, pathOf } from './input.ts';

export type Look = (file: FileInput) => Promise<Survey | null>;

/** A file this big is an export of many conversations, and belongs with no other. */
const LARGEST_SURVEYED_BYTES = 32 * 2 ** 20;

export const surveyStampOf = ({ stamp }: FileInput, options: Options): string =>
  digest(JSON.stringify([stamp, readOptionsSchema.parse(options), STAGE_VERSIONS.read]));

/** Kept until the file, or the way to read it, changes, so that a rerun downloads nothing. */
export async function surveyOf({ options }: Run, lookup: Lookup, file: FileInput, look: Look): Promise<Survey | null> {
  if (file.kind === 'upload') return look(file);
  const stamp = surveyStampOf(file, options);
  const noted = (await lookup.ledger(file.place))?.survey;
  return (noted?.stamp === stamp ? noted : await lookup.survey(file.place, stamp, () => look(file))).survey;
}

/** A batch's files that may be grouped, by path, with the surveys that have been taken of them. */
export class Files {
  readonly byPath: Map<string, FileInput>;
  readonly surveys = new Map<string, Survey | null>();

  constructor(
    inputs: FileInput[],
    private readonly look: Look,
  ) {
    const wanted = inputs.filter(({ refusal, size }) => !refusal && size <= LARGEST_SURVEYED_BYTES);
    this.byPath = new Map(wanted.map((file) => [pathOf(file), file]));
  }

  at(paths: string[]): FileInput[] {
    return paths.flatMap((path) => this.byPath.get(path) ?? []);
  }

  async survey(paths: string[]): Promise<void> {
    const take = async (file: FileInput): Promise<unknown> => this.surveys.set(pathOf(file), await this.look(file));
    await pMap(this.at(paths.filter((path) => !this.surveys.has(path))), take, { concurrency: 16 });
  }

  /** Empty for a file that has no survey. */
  surveyed<File extends { path: string }>(file: File): (File & { survey: Survey; modified: number })[] {
    const [survey, input] = [this.surveys.get(file.path), this.byPath.get(file.path)];
    return survey && input ? [{ ...file, survey, modified: input.modified }] : [];
  }
}

// A batch without sources works on the archive's own meetings. Its options say on which.
import { GistreeError, type Options } from '@gistree/core';
import type { OpenArchive } from '../archive/open-archive.ts';
import { noSuchMeeting } from '../archive/records.ts';
import { readState } from '../archive/state.ts';
import { listMeetings } from '../knowledge/list.ts';
import { resolveMeeting } from '../knowledge/resolve.ts';

const choosesSome = ({ meeting, series, from, to }: Options): boolean => !!(meeting || series || from || to);

/** The meetings that pass every filter, or undefined for all. It throws where that is none. */
export async function chosenMeetings(archive: OpenArchive, options: Options): Promise<string[] | undefined> {
  if (!choosesSome(options)) return undefined;
  const { meeting, series, from, to } = options;
  const named = meeting === undefined ? undefined : [await resolveMeeting(archive, meeting)];
  // A meeting that was removed still has a state.
  if (named?.[0] && !(await readState(archive.store, named[0]))?.written) throw noSuchMeeting(named[0]);
  if (!series && !from && !to) return named;
  const { items } = await listMeetings(archive, { series, from, to }, named);
  if (!items.length) throw new GistreeError('not_found', 'No meeting in the archive passes these filters');
  return items.map(({ sessionId }) => sessionId).reverse();
}

/** Throws for a batch that has nothing to work on, or whose choice would be ignored. */
export async function checkChoice(archive: OpenArchive, options: Options, hasSources: boolean): Promise<void> {
  if (hasSources) {
    // With sources, `series` names their series.
    if (!choosesSome({ ...options, series: undefined })) return;
    throw new GistreeError('usage', '--meeting, --from and --to choose from the archive, and take no source');
  }
  if (!choosesSome(options) && !options.refresh && !options.force) {
    const message =
      'Name a source, as in: gistree run FOLDER. Or choose from the archive, with --meeting, --series, --from or --to';
    throw new GistreeError('usage', message);
  }
  await archive.describe();
  await chosenMeetings(archive, options);
}

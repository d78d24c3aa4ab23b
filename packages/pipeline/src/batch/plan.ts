import { posix } from 'node:path';
import type { Options } from '@gistree/core';
import { companionOf, reasonToSkip } from '@gistree/readers/names';
import { type Source, scanSources, sourceSchema } from '@gistree/storage';
import pMap from 'p-map';
import picomatch from 'picomatch';
import { z } from 'zod';
import { listKeys } from '../archive/json.ts';
import { KEYS, sessionOfKey } from '../archive/keys.ts';
import { outdatedStages, readState } from '../archive/state.ts';
import type { Context } from './batch.ts';

/** One unit of a batch's work. */
export const inputSchema = sourceSchema.extend({
  /** Where `place` is: outside, a key in the store, or the session id of a meeting to redo from the archive alone. */
  kind: z.enum(['file', 'upload', 'archived']),
  /** The meeting whose text this is to replace. */
  replaces: z.string().optional(),
  /** The place of the file that helps to read this one, and whether this is such a file. */
  companion: z.string().optional(),
  isCompanion: z.boolean().optional(),
  /** The better export of the same meeting. */
  duplicateOf: z.string().optional(),
  /** An archived meeting that is only brought up to date: the batch's options are not meant for it. */
  keepsOptions: z.boolean().optional(),
});
export type Input = z.infer<typeof inputSchema>;

const LARGEST_COMPANION_BYTES = 64 * 2 ** 20;

/** A glob without a slash matches a name at any depth, and one that matches a folder matches all that it holds. */
function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const trimmed = globs.map((glob) => glob.replace(/^\.\/|\/+$/g, ''));
  const anywhere = trimmed.map((glob) => (glob.includes('/') ? glob : `**/${glob}`));
  return picomatch([...anywhere, ...anywhere.map((glob) => `${glob}/**`)], { dot: true, nocase: true });
}

/** Drops what the globs leave out, and marks what is no transcript by its name. */
export function selectInputs(sources: readonly Source[], kind: Input['kind'], { include, exclude }: Options): Input[] {
  const isIncluded = include?.length ? matcherOf(include) : (): boolean => true;
  const isExcluded = exclude?.length ? matcherOf(exclude) : (): boolean => false;
  const pathOf = ({ place, relative }: Source): string => (kind === 'file' ? place.replaceAll('\\', '/') : relative);
  const small = sources.filter(({ size, refusal }) => !refusal && size <= LARGEST_COMPANION_BYTES);
  const places = new Map<string | null, string>(small.map((source) => [pathOf(source), source.place]));
  const companionAt = (source: Source): string | undefined => places.get(companionOf(pathOf(source)));
  const companions = new Set(sources.map(companionAt));
  return sources
    .filter(({ direct, relative }) => direct || (isIncluded(relative) && !isExcluded(relative)))
    .map((source) => {
      const reason = source.direct || source.refusal ? null : reasonToSkip(source.relative);
      const help = { companion: companionAt(source), ...(companions.has(source.place) && { isCompanion: true }) };
      return { ...source, kind, ...help, ...(reason && { refusal: { status: 'skipped' as const, reason } }) };
    });
}

export async function findInputs(
  locations: readonly string[],
  archive: string | undefined,
  options: Options,
  roots?: readonly string[],
): Promise<Input[]> {
  return selectInputs(await scanSources(locations, { archive, roots }), 'file', options);
}

/** The path that may give a title and a date: what was asked for and below, but not the folders that it happens to be in. */
export function tellingPath({ kind, place, relative }: Input): string {
  if (kind !== 'file') return relative;
  return place
    .replaceAll('\\', '/')
    .split('/')
    .slice(-relative.split('/').length - 1)
    .join('/');
}

export const folderOf = ({ kind, place, relative }: Input): string =>
  posix.dirname(kind === 'file' ? place.replaceAll('\\', '/') : relative);

/**
 * The meetings to redo from the archive alone, once the sources are done: with `refresh` all that are still outdated
 * or unfinished, and every one when the batch has no sources.
 */
export async function findLeftovers(
  context: Context,
  hasSources: boolean,
  seen: ReadonlySet<string | undefined>,
): Promise<Input[]> {
  const { store, options } = context;
  if (hasSources && !options.refresh) return [];
  const sessionIds = (await listKeys(store, KEYS.states)).map(sessionOfKey).filter((id) => !seen.has(id));
  const isWanted = async (sessionId: string): Promise<boolean> => {
    const written = (await readState(store, sessionId))?.written;
    return (
      !!written &&
      (!hasSources || outdatedStages(written).length > 0 || !(await store.has(KEYS.packetIndex(sessionId))))
    );
  };
  const wanted = await pMap(sessionIds, isWanted, { concurrency: 16 });
  return sessionIds
    .filter((_, index) => wanted[index])
    .map((place) => {
      const facts = { direct: true, size: 0, modified: 0, stamp: '' };
      return {
        kind: 'archived',
        place,
        shown: KEYS.record(place),
        relative: place,
        keepsOptions: hasSources,
        ...facts,
      };
    });
}

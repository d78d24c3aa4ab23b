import { compareText, type Options } from '@gistree/core';
import { companionOf, reasonToSkip } from '@gistree/readers/names';
import type { Places, ScanRules } from '@gistree/storage';
import picomatch from 'picomatch';
import { type FileInput, pathOf } from './input.ts';
import { portionsOf } from './portions.ts';

const LARGEST_COMPANION_BYTES = 64 * 2 ** 20;

/** A glob without a slash matches a name at any depth, and one that matches a folder matches all that it holds. */
function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const trimmed = globs.map((glob) => glob.replace(/^\.\/|\/+$/g, ''));
  const anywhere = trimmed.map((glob) => (glob.includes('/') ? glob : `**/${glob}`));
  return picomatch([...anywhere, ...anywhere.map((glob) => `${glob}/**`)], { dot: true, nocase: true });
}

/** Drops what the globs leave out, and marks what is no transcript by its name. */
export function selectInputs(files: readonly FileInput[], { include, exclude }: Options): FileInput[] {
  const isIncluded = include?.length ? matcherOf(include) : (): boolean => true;
  const isExcluded = exclude?.length ? matcherOf(exclude) : (): boolean => false;
  const small = files.filter(({ size, refusal }) => !refusal && size <= LARGEST_COMPANION_BYTES);
  const places = new Map<string | null, string>(small.map((file) => [pathOf(file), file.place]));
  const companionAt = (file: FileInput): string | undefined => places.get(companionOf(pathOf(file)));
  const companions = new Set(files.map(companionAt));
  return files
    .filter(({ direct, relative }) => direct || (isIncluded(relative) && !isExcluded(relative)))
    .map((file) => {
      const reason = file.direct || file.refusal ? null : reasonToSkip(file.relative);
      const help = { companion: companionAt(file), ...(companions.has(file.place) && { isCompanion: true }) };
      return { ...file, ...help, ...(reason && { refusal: { status: 'skipped' as const, reason } }) };
    });
}

export async function findInputs(
  places: Places,
  locations: readonly string[],
  options: Options,
  rules: ScanRules = {},
): Promise<FileInput[]> {
  const files = (await places.scan(locations, rules)).map((source) => ({ ...source, kind: 'file' as const }));
  return selectInputs(files, options);
}

/** The same for one source, however many files it has. */
export async function* findPortions(
  places: Places,
  location: string,
  options: Options,
  rules: ScanRules,
): AsyncIterable<FileInput[]> {
  for await (const portion of portionsOf(places.walk(location, rules))) {
    const files = portion.map((source) => ({ ...source, kind: 'file' as const }));
    yield selectInputs(
      files.sort((a, b) => compareText(a.place, b.place)),
      options,
    );
  }
}

/** Throws `usage` for a format or an encoding that is not known. The readers are loaded only if one is named. */
export async function checkReading(options: Options): Promise<void> {
  if (options.format === undefined && options.encoding === undefined) return;
  (await import('@gistree/readers')).checkReadOptions(options);
}

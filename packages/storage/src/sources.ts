import fs from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { compareText, GistreeError, hasCode, messageOf, type Store } from '@gistree/core';
import { z } from 'zod';
import { describeFile } from './folder-store.ts';
import { type BucketAddress, parseBucketAddress } from './locations.ts';

/** A file that was found, and not yet read. */
export const sourceSchema = z.object({
  /** An absolute path or an `s3://` address. */
  place: z.string(),
  /** What reports call it: the path as the user would write it. */
  shown: z.string(),
  /** The path below what was asked for. */
  relative: z.string(),
  /** It was asked for by name, so nothing is decided by its name. */
  direct: z.boolean(),
  size: z.number(),
  modified: z.number(),
  stamp: z.string(),
  /** Why it will not be opened. */
  refusal: z.object({ status: z.enum(['skipped', 'failed']), reason: z.string() }).optional(),
});
export type Source = z.infer<typeof sourceSchema>;

export interface ScanRules {
  /** The archive being written, which is never a source. Other archives are known by their `.gistree` folder. */
  archive?: string;
  /** If given, nothing outside these is read, wherever a link points. */
  roots?: readonly string[];
}

const isWithin = (path: string, folder: string, separator: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(separator) ? folder : folder + separator);

/** Whether a path or address lies under one of `roots`, with links resolved. A missing path is judged by its folder. */
export async function isUnderRoots(location: string, roots: readonly string[]): Promise<boolean> {
  if (parseBucketAddress(location)) {
    const hasDots = location.split('/').some((part) => part === '.' || part === '..');
    return (
      !hasDots && roots.some((root) => parseBucketAddress(root) && isWithin(location, root.replace(/\/+$/, ''), '/'))
    );
  }
  const real = async (path: string): Promise<string> =>
    fs
      .realpath(path)
      .catch(async () => (dirname(path) === path ? path : join(await real(dirname(path)), basename(path))));
  const path = await real(resolve(location));
  const folders = await Promise.all(
    roots.filter((root) => !parseBucketAddress(root)).map((root) => real(resolve(root))),
  );
  return folders.some((folder) => isWithin(path, folder, sep));
}

export function describeProblem(error: unknown): string {
  if (hasCode(error, 'ENOENT')) return 'it does not exist';
  return hasCode(error, 'EACCES', 'EPERM') ? 'permission is denied' : messageOf(error);
}

async function* orElse(sources: AsyncIterable<Source>, instead: (error: unknown) => Source): AsyncIterable<Source> {
  try {
    yield* sources;
  } catch (error) {
    yield instead(error);
  }
}

async function* walkFolder(location: string, { archive, roots }: ScanRules): AsyncIterable<Source> {
  const visited = new Set(archive ? [await fs.realpath(archive).catch(() => archive)] : []);
  const links: [string, string][] = [];
  const show = (relative: string): string => join(location, relative);
  const refuse = (place: string, relative: string, status: 'skipped' | 'failed', reason: string): Source => {
    const refusal = { status, reason };
    return { place, shown: show(relative), relative, direct: false, size: 0, modified: 0, stamp: '', refusal };
  };

  async function* visit(place: string, relative: string): AsyncIterable<Source> {
    const stats = await fs.stat(place);
    if (stats.isFile()) {
      const { key, ...facts } = describeFile(relative || basename(place), stats);
      return yield { place, shown: show(relative), relative: key, direct: !relative, ...facts };
    }
    if (!stats.isDirectory())
      return yield refuse(place, relative, relative ? 'skipped' : 'failed', 'not a regular file');
    if (relative && basename(place).startsWith('.')) return yield refuse(place, relative, 'skipped', 'a hidden folder');
    const real = await fs.realpath(place);
    if (visited.has(real)) return;
    visited.add(real);
    const entries = (await fs.readdir(place, { withFileTypes: true })).sort((a, b) => compareText(a.name, b.name));
    if (await fs.stat(join(place, '.gistree/archive.json')).catch(() => null)) {
      return yield refuse(place, relative, 'skipped', 'a gistree archive');
    }
    for (const entry of entries) {
      const child: [string, string] = [join(place, entry.name), relative ? `${relative}/${entry.name}` : entry.name];
      if (entry.isSymbolicLink()) links.push(child);
      else yield* orElse(visit(...child), (error) => refuse(...child, 'failed', describeProblem(error)));
    }
  }

  yield* orElse(visit(resolve(location), ''), (error) => {
    throw new GistreeError('not_found', `Cannot read the source ${location}: ${describeProblem(error)}`);
  });
  // Links go last, so that a folder is known by its real name where it has one. Visiting one may add more.
  for (const link of links) {
    if (roots && !(await isUnderRoots(link[0], roots)))
      yield refuse(...link, 'skipped', 'a link that leaves the source roots');
    else yield* orElse(visit(...link), () => refuse(...link, 'skipped', 'a link that leads nowhere'));
  }
}

/** So many objects are held back, because another archive's first ones are listed before the one that gives it away. */
const HELD_BACK = 1000;

async function* walkBucket(
  { bucket, key: wanted }: BucketAddress,
  { archive }: ScanRules,
  store: Store,
): AsyncIterable<Source> {
  const held: Source[] = [];
  const archives = archive ? [archive] : [];
  const isOutside = ({ place }: Source): boolean => !archives.some((other) => isWithin(place, other, '/'));
  for await (const { key, ...facts } of store.list(wanted)) {
    const place = `s3://${bucket}/${key}`;
    if (key.endsWith('/.gistree/archive.json')) archives.push(dirname(dirname(place)));
    if ((wanted && !isWithin(key, wanted, '/')) || (archive && isWithin(place, archive, '/'))) continue;
    const direct = key === wanted;
    const relative = direct ? basename(key) : key.slice(wanted ? wanted.length + 1 : 0);
    held.push({ place, shown: place, relative, direct, ...facts });
    if (held.length > 2 * HELD_BACK && !key.includes('/.gistree/')) yield* held.splice(0, HELD_BACK).filter(isOutside);
  }
  if (!held.length && wanted) throw new GistreeError('not_found', `Nothing is stored at s3://${bucket}/${wanted}`);
  yield* held.filter(isOutside);
}

type OpenBucket = (name: string) => Promise<Store>;

const isInArchive = async (location: string, { archive }: ScanRules): Promise<boolean> =>
  !!archive && isUnderRoots(location, [archive]);

export async function* walkSource(location: string, rules: ScanRules, openBucket: OpenBucket): AsyncIterable<Source> {
  if (await isInArchive(location, rules))
    throw new GistreeError('usage', `The source ${location} lies in the archive; choose another --out`);
  const address = parseBucketAddress(location);
  yield* address ? walkBucket(address, rules, await openBucket(address.bucket)) : walkFolder(location, rules);
}

export async function scanSources(
  locations: readonly string[],
  rules: ScanRules,
  openBucket: OpenBucket,
): Promise<Source[]> {
  const found = new Map<string, Source>();
  for (const location of locations) {
    // A shell's * finds the archive too, from the second run on.
    if (locations.length > 1 && (await isInArchive(location, rules))) continue;
    for await (const source of walkSource(location, rules, openBucket))
      if (source.direct || !found.has(source.place)) found.set(source.place, source);
  }
  return [...found.values()].sort((a, b) => compareText(a.place, b.place));
}

/** A local file's content as it was when it was found, or why that cannot be had. */
export async function readAsFound({ place, stamp }: Source): Promise<Buffer | NonNullable<Source['refusal']>> {
  const isAsFound = async (): Promise<boolean> => describeFile('', await fs.stat(place)).stamp === stamp;
  try {
    const bytes = (await isAsFound()) && (await fs.readFile(place));
    return bytes && (await isAsFound()) ? bytes : { status: 'failed', reason: 'it changed while it was being sent' };
  } catch (error) {
    return { status: 'failed', reason: describeProblem(error) };
  }
}

/** The file is judged once it is open, so a link that takes its place at any moment leads nowhere. */
export async function readLocalFile(path: string, roots?: readonly string[]): Promise<Buffer> {
  if (!roots) return fs.readFile(path);
  const file = await fs.open(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const real = await fs.realpath(path);
    const [opened, named] = await Promise.all([file.stat(), fs.lstat(real)]);
    const isThatFile = opened.isFile() && opened.ino === named.ino && opened.dev === named.dev;
    if (!isThatFile || !(await isUnderRoots(real, roots)))
      throw new Error('it is no longer a file under the source roots');
    return await file.readFile();
  } finally {
    await file.close();
  }
}

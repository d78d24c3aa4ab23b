// Which files may belong together, by their paths alone. Only those are read in order to be grouped.
import { groupBy } from '@gistree/core';
import { type Clues, cluesOfFile, roleInPath, roleOfFolder } from '../pieces/clues.ts';

export interface NamedFile extends Clues {
  path: string;
  folder: string;
  /** Its folder without the parts that only name a role, so that `Agendas/2024` and `Transcripts/2024` are one. */
  home: string;
}

/** A folder this small may be one meeting's, whatever its files are called. */
const MEETING_FOLDER_FILES = 4;
/** More files than this are never all compared with each other. */
const MOST_COMPARED = 100;

/** Such as `.docx` or `.transcript.vtt`. */
const suffixOf = (path: string): string => /(\.[a-z]{2,10})?\.\w+$/.exec(path.toLowerCase())?.[0] ?? '';
const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

function namedFilesIn(folder: string, paths: string[]): NamedFile[] {
  const home = folder
    .split('/')
    .filter((name) => !roleOfFolder(name))
    .join('/');
  const role = roleInPath(`${folder}/`);
  return paths.map((path) => {
    const clues = cluesOfFile(path);
    return { ...clues, role: clues.role ?? role, path, folder, home };
  });
}

const isMixed = (files: NamedFile[]): boolean =>
  new Set(files.map(({ path, role, polish }) => `${suffixOf(path)} ${role} ${polish}`)).size > 1;

function sharing(files: NamedFile[], clueOf: (file: NamedFile) => unknown): NamedFile[][] {
  return [...groupBy(files, clueOf)].flatMap(([clue, alike]) => (clue !== undefined && isMixed(alike) ? [alike] : []));
}

/** For each file that may have one, the files that it may share a meeting with. */
export function neighboursAmong(paths: readonly string[]): Map<NamedFile, Set<NamedFile>> {
  const folders = [...groupBy(paths, parentOf)].map(([folder, inFolder]) => namedFilesIn(folder, inFolder));
  const homes = groupBy(folders.flat(), ({ home }) => home);
  // A folder of agendas or notes also serves the folders beside it, whatever those are called.
  const below = groupBy(folders.flat(), ({ home }) => parentOf(home));
  const scopes = [...homes].map(([home, files]) =>
    files.some(({ folder, role }) => folder !== home && role !== 'transcript')
      ? [...new Set([...files, ...(below.get(home) ?? [])])]
      : files,
  );
  const circles = [
    ...folders.filter((files) => files.length <= MEETING_FOLDER_FILES || isMixed(files)),
    ...scopes.flatMap((files) => [
      ...sharing(files, ({ key, number, date }) => `${key} ${Number(number)} ${date}`),
      ...sharing(files, ({ number }) => number && Number(number)),
      ...sharing(files, ({ date }) => date?.slice(0, 10)),
    ]),
  ];
  const neighbours = new Map<NamedFile, Set<NamedFile>>();
  for (const circle of circles.filter(({ length }) => length > 1 && length <= MOST_COMPARED))
    for (const file of circle) neighbours.set(file, new Set([...(neighbours.get(file) ?? []), ...circle]));
  for (const [file, others] of neighbours) others.delete(file);
  return neighbours;
}

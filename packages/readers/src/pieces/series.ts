// The title and the series that a meeting's path gives, whichever of its parent folders was named.
import { compareText, groupBy } from '@gistree/core';
import { type Clues, cluesIn, cluesOfFile, isYear } from './clues.ts';
import { monthNamed } from './dates.ts';

/** Folders that hold a series' files and do not name it. */
const CONTAINER = /^(?:archived?s?|artifacts|exports?|files|data|docs?|text|txt|vtt|old|past|sessions?|q[1-4]|\d+)$/i;
/** Folders that hold anything at all, so that none above them names a series either. */
const CATCH_ALL =
  /^(?:downloads|documents|desktop|zoom|teams|webex|(?:google )?meet|te?mp|home|users|in(?:box|put)?|uploads|sources?|[a-z]|s3)$/i;
const CADENCE = /\b(?:daily|(?:bi-?)?weekly|fortnightly|monthly|quarterly|stand-?ups?|all[- ]hands|jour fixe)\b/i;
const BODY = /\b(?:board|committee|council|wg|sig|working[ -]group|task[ -]force|\p{L}+[ _-](?:calls|meetings))\b/iu;
const MOST_FOLDERS = 6;

interface Folders {
  /** The nearest folder, if it is dated or numbered, and so is one meeting's. */
  own: Clues | undefined;
  /** The nearest one above that names something. */
  naming: string | undefined;
  /** How many folders up that is; 0 if there is none. */
  depth: number;
}

export function foldersOf(path: string): Folders {
  const names = path
    .split('/')
    .slice(0, -1)
    .reverse()
    .slice(0, MOST_FOLDERS + 1);
  let own: Clues | undefined;
  for (const [index, whole] of names.slice(0, MOST_FOLDERS).entries()) {
    const name = whole.replace(/\.zip$/i, '');
    const clues = cluesIn(name);
    const isHome = /^(?:home|users)$/i.test(names[index + 1] ?? '');
    if (CATCH_ALL.test(clues.key.join(' ') || name) || isHome || name.startsWith('.')) break;
    const isMonth = isYear(names[index + 1] ?? '') && monthNamed(clues.subject);
    if (!own && !isMonth && (clues.date || (clues.number && !index))) own = clues;
    else if (!clues.key.every((word) => CONTAINER.test(word)) && !isMonth)
      return { own, naming: name, depth: index + 1 };
  }
  return { own, naming: undefined, depth: 0 };
}

const lettersIn = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const initialsOf = (text: string): string => text.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu)?.join('') ?? '';
const spaced = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' ');

/** "Board 2024" and "Board 2025" hold one series. */
function withoutYear(folder: string, date: string | null): string {
  const [, name, year = ''] = /^(.*\p{L})[ _-]+(\d{4})$/u.exec(folder) ?? [];
  return name && isYear(year) && Math.abs(Number(year) - Number(date?.slice(0, 4))) <= 1 ? name : folder;
}

/** A file's name calls its meeting nothing if it only tells it from the other files of the meeting's folder. */
const isNameless = (file: Clues, { own }: Folders): boolean => !file.subject || (!!own && file.opensWithRole);

export interface Naming {
  /** In place of what the file's name alone would give. */
  title?: string | undefined;
  /** For when the content gives none either. */
  lastResort?: string | undefined;
  number: string | undefined;
  series: string | undefined;
}

export function namingOf(path: string, date: string | null): Naming {
  const [file, folders] = [cluesOfFile(path), foldersOf(path)];
  const naming = folders.naming && withoutYear(folders.naming, date);
  const nameless = isNameless(file, folders);
  const { subject, date: stamp = '' } = (nameless ? folders.own : file) ?? file;
  const number = file.number ?? (nameless ? folders.own?.number : undefined);
  if (!subject) {
    const title = (naming || number) && spaced(naming ?? 'Meeting', number, file.subject);
    // Zoom stamps a time on every call, and tools save all calls to one folder.
    if (file.date?.includes('T')) return { number, series: undefined };
    const series = date || number ? naming : undefined;
    return number || file.subject || folders.own ? { title, number, series } : { lastResort: title, number, series };
  }
  // An identifier, as in "RFC 4417", counts no meetings.
  const isCounted = number !== undefined && (number.length < 4 || number.startsWith('0'));
  const isSlug = nameless && stamp.length === 10 && !subject.includes(' ');
  const isFolder = naming && [naming, initialsOf(naming)].some((name) => lettersIn(name) === lettersIn(subject));
  const own = isCounted || isSlug || CADENCE.test(subject) ? subject : undefined;
  const ofFolder = naming && (date || number) && (isFolder || (!own && (BODY.test(naming) || CADENCE.test(naming))));
  const isRetitled = nameless || (number && file.role);
  const title = isRetitled ? spaced(subject, number, nameless ? file.subject : '') : undefined;
  return { title, number, series: ofFolder ? naming : own };
}

/** The series that a title states by itself: "Weekly sync", "Harbour board #12". */
export function seriesInTitle(title: string): string | undefined {
  const { subject, number } = cluesIn(title);
  return (CADENCE.test(subject) || (number && title.includes(`#${number}`))) && subject ? subject : undefined;
}

/** For each path whose name recurs on another day beside it, that name. */
export function recurringNames(paths: readonly string[]): Map<string, string> {
  const dated = paths.flatMap((path) => {
    const [file, parts] = [cluesOfFile(path), path.split('/')];
    const isOwn = !!file.date && !!file.subject;
    const { subject, date } = isOwn ? file : cluesIn(parts.at(-2) ?? '');
    const scope = parts.slice(0, isOwn ? -1 : -2).filter((part) => !/^[\d-]+$/.test(part));
    return subject && date ? { path, subject, day: date.slice(0, 10), key: `${scope}/${lettersIn(subject)}` } : [];
  });
  const recurring = [...groupBy(dated, ({ key }) => key).values()].filter((files) =>
    files.some(({ day }) => day !== files[0]?.day),
  );
  return new Map(
    recurring.flatMap((files) => {
      // The first meeting's spelling, which no later file changes.
      const [first] = files.sort((a, b) => compareText(a.day + a.subject, b.day + b.subject));
      return files.map(({ path, subject }) => [path, first?.subject ?? subject] as const);
    }),
  );
}

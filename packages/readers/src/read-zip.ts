import { GistreeError, groupBy, sum } from '@gistree/core';
import type { ZipEntry } from './bytes/zip.ts';
import type { Context } from './format.ts';
import { slackNamesIn } from './formats/slack.ts';
import { findDuplicates, likenessOf } from './likeness/duplicates.ts';
import { checkLimit, spendOnUnpacking } from './limits.ts';
import { baseName, reasonToSkip } from './names.ts';
import { orFailure, type Reading, uniqueKey } from './reading.ts';

const DEEPEST_ZIP = 3;
const SLACK_DAY = /\/\d{4}-\d\d-\d\d\.json$/;
const SLACK_LISTS = /^(?:users|org_users|channels|groups)\.json$/;

type ReadFile = (bytes: Buffer, context: Context) => Iterable<Reading>;
type Entry = ZipEntry & { key: string; skipped: string | null };

function* readEntry({ name, size, unpack }: Entry, readFile: ReadFile, zip: Context): Generator<Reading> {
  checkLimit('maxFileBytes', size, zip.limits);
  yield* readFile(unpack(), { ...zip, path: `${zip.path}/${name}`, warnings: [] });
}

/** Entries are read once for this and once more for the caller, so that only one transcript is alive at a time. */
function duplicatesAmong(entries: Entry[], readFile: ReadFile, zip: Context): Map<string, string> {
  const trial = { ...zip, unpacked: { ...zip.unpacked } };
  const meetings = entries.filter(({ name }) => !SLACK_DAY.test(name) && !/\.zip$/i.test(name));
  const folders = groupBy(meetings, ({ name }) => name.slice(0, name.lastIndexOf('/') + 1));
  const pairs = [...folders.values()]
    .filter((folder) => folder.length > 1)
    .flatMap((folder) => {
      const likenesses = folder.flatMap((entry) => {
        const [first] = orFailure(readEntry(entry, readFile, trial));
        return first?.key === '' && 'transcript' in first
          ? { name: entry.key, likeness: likenessOf(first.transcript) }
          : [];
      });
      return [...findDuplicates(likenesses)];
    });
  return new Map(pairs);
}

function slackNamesOf(entries: Entry[], { limits }: Context): Map<string, string> {
  if (!entries.some(({ name }) => SLACK_DAY.test(name))) return new Map();
  const lists = entries.filter(({ name, size }) => SLACK_LISTS.test(baseName(name)) && size <= limits.maxFileBytes);
  return new Map(
    lists.flatMap(({ unpack }) => {
      try {
        return slackNamesIn(unpack(), limits);
      } catch {
        // The entry reports its own damage when its turn comes, and each day says whose names it lacks.
        return [];
      }
    }),
  );
}

/** A zip is a folder: each entry is read, skipped or fails on its own. */
export function* readZip(all: ZipEntry[], readFile: ReadFile, context: Context): Generator<Reading> {
  if (!all.length) throw new GistreeError('empty', 'the zip holds no files: export it again');
  if (context.zipDepth >= DEEPEST_ZIP) {
    throw new GistreeError(
      'limit_exceeded',
      `zips inside zips are opened ${DEEPEST_ZIP} deep at most: unpack it first`,
    );
  }
  const keys = new Set<string>();
  const entries = all.map((entry) => ({
    ...entry,
    key: uniqueKey(entry.name, keys),
    skipped: reasonToSkip(entry.name),
  }));
  const wanted = entries.filter(({ skipped }) => !skipped);
  spendOnUnpacking(sum(wanted.map(({ size }) => size)), context);

  const zip = { ...context, zipDepth: context.zipDepth + 1, slackNames: slackNamesOf(wanted, context) };
  const duplicates = duplicatesAmong(wanted, readFile, zip);
  for (const entry of entries) {
    const { key, skipped } = entry;
    const duplicateOf = duplicates.get(key);
    if (skipped) yield { key, skipped };
    else if (duplicateOf) yield { key, skipped: `another export of the meeting in ${duplicateOf}`, duplicateOf };
    else {
      for (const reading of orFailure(readEntry(entry, readFile, zip))) {
        const inner = 'duplicateOf' in reading ? { duplicateOf: `${key}#${reading.duplicateOf}` } : {};
        yield { ...reading, ...inner, key: reading.key ? uniqueKey(`${key}#${reading.key}`, keys) : key };
      }
    }
  }
}

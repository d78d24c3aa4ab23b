import { GistreeError, groupBy, sum } from '@gistree/core';
import type { ZipEntry } from './bytes/zip.ts';
import type { Context } from './format.ts';
import { slackNamesIn } from './formats/slack.ts';
import { findDuplicates, type Likeness, likenessOf } from './likeness/duplicates.ts';
import { checkLimit, spendOnUnpacking } from './limits.ts';
import { baseName, reasonToSkip } from './names.ts';
import { orFailure, type Reading, uniqueKey } from './reading.ts';

const DEEPEST_ZIP = 3;
const SLACK_DAY = /\/\d{4}-\d\d-\d\d\.json$/;
const SLACK_LISTS = /^(?:users|org_users|channels|groups)\.json$/;

type ReadFile = (bytes: Buffer, context: Context) => AsyncIterable<Reading>;
type Entry = ZipEntry & { key: string; skipped: string | null };

async function* readEntry({ name, size, unpack }: Entry, readFile: ReadFile, zip: Context): AsyncGenerator<Reading> {
  checkLimit('maxFileBytes', size, zip.limits);
  yield* readFile(await unpack(), { ...zip, path: `${zip.path}/${name}`, warnings: [] });
}

/** Entries are read once for this and once more for the caller, so that only one transcript is alive at a time. */
async function duplicatesAmong(entries: Entry[], readFile: ReadFile, zip: Context): Promise<Map<string, string>> {
  const trial = { ...zip, unpacked: { ...zip.unpacked } };
  const meetings = entries.filter(({ name }) => !SLACK_DAY.test(name) && !/\.zip$/i.test(name));
  const folders = groupBy(meetings, ({ name }) => name.slice(0, name.lastIndexOf('/') + 1));
  const duplicates = new Map<string, string>();
  for (const folder of [...folders.values()].filter(({ length }) => length > 1)) {
    const likenesses: { name: string; likeness: Likeness }[] = [];
    for (const entry of folder) {
      const { value: first } = await orFailure(readEntry(entry, readFile, trial)).next();
      if (first?.key === '' && 'transcript' in first)
        likenesses.push({ name: entry.key, likeness: likenessOf(first.transcript) });
    }
    for (const [name, better] of findDuplicates(likenesses)) duplicates.set(name, better);
  }
  return duplicates;
}

async function slackNamesOf(entries: Entry[], { limits }: Context): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  if (!entries.some(({ name }) => SLACK_DAY.test(name))) return names;
  const lists = entries.filter(({ name, size }) => SLACK_LISTS.test(baseName(name)) && size <= limits.maxFileBytes);
  for (const { unpack } of lists) {
    // A damaged entry reports that when its turn comes, and each day says whose names it lacks.
    const bytes = await unpack().catch(() => undefined);
    for (const [id, name] of bytes ? slackNamesIn(bytes, limits) : []) names.set(id, name);
  }
  return names;
}

/** A zip is a folder: each entry is read, skipped or fails on its own. */
export async function* readZip(all: ZipEntry[], readFile: ReadFile, context: Context): AsyncGenerator<Reading> {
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

  const zip = { ...context, zipDepth: context.zipDepth + 1, slackNames: await slackNamesOf(wanted, context) };
  const duplicates = await duplicatesAmong(wanted, readFile, zip);
  for (const entry of entries) {
    const { key, skipped } = entry;
    const duplicateOf = duplicates.get(key);
    if (skipped) yield { key, skipped };
    else if (duplicateOf) yield { key, skipped: `another export of the meeting in ${duplicateOf}`, duplicateOf };
    else {
      for await (const reading of orFailure(readEntry(entry, readFile, zip))) {
        const inner = 'duplicateOf' in reading ? { duplicateOf: `${key}#${reading.duplicateOf}` } : {};
        yield { ...reading, ...inner, key: reading.key ? uniqueKey(`${key}#${reading.key}`, keys) : key };
      }
    }
  }
}

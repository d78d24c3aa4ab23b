import { GistreeError, sum, type Transcript } from '@gistree/core';
import type { ZipEntry } from './bytes/zip.ts';
import type { Context } from './format.ts';
import { slackNamesIn } from './formats/slack.ts';
import { groupFiles, type Member, WHY_JOINED } from './grouping/group.ts';
import { joinPieces } from './grouping/join.ts';
import { neighboursAmong } from './grouping/neighbours.ts';
import { withoutSideFiles } from './grouping/side-files.ts';
import { type Survey, surveyOf } from './grouping/survey.ts';
import { checkLimit, spendOnUnpacking } from './limits.ts';
import { baseName, reasonToSkip } from './names.ts';
import { recurringNames } from './pieces/series.ts';
import { orFailure, type Reading, uniqueKey, wholeOf } from './reading.ts';

const DEEPEST_ZIP = 3;
const SLACK_DAY = /\/\d{4}-\d\d-\d\d\.json$/;
const SLACK_LISTS = /^(?:users|org_users|channels|groups)\.json$/;

type ReadFile = (bytes: Buffer, context: Context) => AsyncIterable<Reading>;
type Entry = ZipEntry & { key: string; skipped: string | null };

async function* readEntry({ size, unpack }: Entry, readFile: ReadFile, context: Context): AsyncGenerator<Reading> {
  checkLimit('maxFileBytes', size, context.limits);
  yield* readFile(await unpack(), context);
}

/** Entries are read once for this and once more for the caller, so that only one meeting is alive at a time. */
async function meetingsAmong(
  keys: string[],
  readWhole: (key: string) => Promise<Transcript | undefined>,
  { path, options }: Context,
): Promise<Map<string, Member[]>> {
  const neighbours = neighboursAmong(keys.filter((key) => !SLACK_DAY.test(key) && !/\.zip$/i.test(key)));
  const surveys = new Map<string, Survey>();
  for (const { path: key } of neighbours.keys()) {
    const transcript = await readWhole(key);
    if (transcript) surveys.set(key, surveyOf(transcript, `${path}/${key}`));
  }
  return groupFiles(neighbours, surveys, options.group === false);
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

/** The keys that a reading of an inner zip refers to, as the outer one calls them. */
function within(outer: string, reading: Reading): Reading {
  const inner = (key: string): string => `${outer}#${key}`;
  if ('pieces' in reading)
    return { ...reading, pieces: reading.pieces?.map((piece) => ({ ...piece, key: inner(piece.key) })) };
  if (!('skipped' in reading)) return reading;
  const { partOf, duplicateOf } = reading;
  return {
    ...reading,
    ...(partOf && { partOf: inner(partOf) }),
    ...(duplicateOf && { duplicateOf: inner(duplicateOf) }),
  };
}

/** A zip is a folder: its entries are grouped, and each meeting is read, skipped or fails on its own. */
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
  const byKey = new Map(wanted.map((entry) => [entry.key, entry]));
  const names = recurringNames([...byKey.keys()]);
  const contextOf = ({ name, key }: Entry): Context => ({
    ...zip,
    path: `${zip.path}/${name}`,
    warnings: [],
    series: names.get(key),
  });
  async function readWhole(key: string, unpacked = zip.unpacked): Promise<Transcript | undefined> {
    const entry = byKey.get(key);
    return entry && wholeOf(orFailure(readEntry(entry, readFile, { ...contextOf(entry), unpacked })));
  }
  async function readMeeting(key: string, members: Member[]): Promise<Reading> {
    const pieces = [];
    for (const { path, role } of [{ path: key, role: 'transcript' as const }, ...members]) {
      const transcript = await readWhole(path);
      if (!transcript)
        return {
          key,
          error: {
            code: 'limit_exceeded',
            message: 'the zip unpacks to too much; --max-unpacked-bytes raises the limit',
          },
        };
      pieces.push({ key: path, role, transcript });
    }
    return { key, transcript: joinPieces(pieces), pieces };
  }

  const trial = { ...zip.unpacked };
  const meetings = await meetingsAmong([...byKey.keys()], (key) => readWhole(key, trial), zip);
  const joined = new Set([...meetings.values()].flat().map(({ path }) => path));
  for (const entry of entries.filter(({ key }) => !joined.has(key))) {
    const { key, skipped } = entry;
    const members = meetings.get(key);
    if (skipped) yield { key, skipped };
    else if (members) {
      yield await readMeeting(key, members);
      for (const { path, role, original } of members)
        yield { key: path, skipped: WHY_JOINED[role], partOf: key, ...(original && { duplicateOf: original }) };
    } else {
      const context = contextOf(entry);
      for await (const reading of withoutSideFiles(orFailure(readEntry(entry, readFile, context)), context))
        yield { ...within(key, reading), key: reading.key ? uniqueKey(`${key}#${reading.key}`, keys) : key };
    }
  }
}

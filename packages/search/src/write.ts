import { dayOfSession, digest, groupBy, type MeetingRecord, speakersOf, sum } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { type Entry, entriesOf, type Place } from './entries.ts';
import { labelIn, nameKeyOf, nameTokensOf, personKeyOf, tokenOfUnnamed } from './names.ts';
import { LAST_ROW, rowsOfDays } from './rows.ts';
import { indexable } from './terms.ts';
import { isClear, type MarkedItem, type MeetingFiles, type Sequel, settles } from './tracking.ts';
import { forgetWords, learnWords } from './vocabulary.ts';

export interface IndexedMeeting {
  record: MeetingRecord;
  files: MeetingFiles;
  /** Those that are no longer found come last. */
  items: MarkedItem[];
  sequels: Sequel[];
  /** Changes whenever any of this does. */
  stamp: string;
}

const TEXT_TABLES = ['speech', 'notes'] as const;
const OTHER_TABLES = ['items', 'details', 'voices', 'sequels'];

type Row = (string | bigint | boolean | null)[];

const textsOf = (database: Database, base: bigint): string[] =>
  TEXT_TABLES.flatMap((table) =>
    database.all(`SELECT text FROM ${table} WHERE rowid BETWEEN ? AND ?`, [base, base + LAST_ROW]),
  ).map(({ text }) => String(text));

function clear(database: Database, base: bigint, tables: readonly string[]): void {
  for (const table of tables) database.run(`DELETE FROM ${table} WHERE rowid BETWEEN ? AND ?`, [base, base + LAST_ROW]);
}

function insertAll(database: Database, sql: string, rows: Row[]): void {
  const statement = database.prepare(sql);
  try {
    for (const row of rows) statement.run(row);
  } finally {
    statement.finalize();
  }
}

/** Its words are overwritten, not only unlinked. */
export function dropMeeting(database: Database, sessionId: string): void {
  const base = database.get('DELETE FROM meetings WHERE session = ? RETURNING base', sessionId)?.base;
  if (base === undefined) return;
  forgetWords(database, textsOf(database, BigInt(String(base))));
  clear(database, BigInt(String(base)), [...TEXT_TABLES, ...OTHER_TABLES]);
}

function nextBase(database: Database, sessionId: string): bigint {
  const day = rowsOfDays(dayOfSession(sessionId), dayOfSession(sessionId));
  const latest = database.get('SELECT max(base) AS base FROM meetings WHERE base BETWEEN ? AND ?', day)?.base;
  return latest ? BigInt(String(latest)) + LAST_ROW + 1n : day[0];
}

/** A meeting's rows that are still to be written, and all its texts if there are any such. */
interface Unwritten {
  tables: { table: string; rows: Row[] }[];
  texts: string[];
}

/**
 * Overwriting words is by far the slowest step, and a mark or a new neighbour changes none. So a table is left alone if its
 * digest is among the `earlier` ones. The others are cleared.
 */
function makeRoom(
  database: Database,
  base: bigint,
  { sessionId, title, series }: MeetingRecord,
  entries: Record<(typeof TEXT_TABLES)[number], Entry[]>,
  earlier: string,
): Unwritten & { digests: string } {
  function tokensOf(person: string): string {
    const label = labelIn(sessionId, person);
    return [...nameTokensOf(person), ...(label === person ? [] : [tokenOfUnnamed(label)])].join(' ');
  }
  const tables = TEXT_TABLES.map((table) => {
    const rows = entries[table].map(({ text, tail, person, kind, speaker, channel, starts, seamAt, item }) => [
      indexable(text),
      tail ? indexable(`${text.slice(seamAt)} ${tail}`) : null,
      tail ? indexable(tail) : null,
      person && tokensOf(person),
      table === 'notes' ? kind : null,
      kind === 'summary' ? nameTokensOf(`${title} ${series ?? ''}`).join(' ') : null,
      JSON.stringify({ kind, speaker, channel, starts, seamAt, item } satisfies Place),
    ]);
    return { table, rows, sign: digest(table + JSON.stringify(rows)) };
  });
  const changed = tables.filter(({ sign }) => !earlier.includes(sign));
  if (earlier && changed.length) forgetWords(database, textsOf(database, base));
  if (earlier)
    clear(
      database,
      base,
      changed.map(({ table }) => table),
    );
  return {
    digests: tables.map(({ sign }) => sign).join(),
    tables: changed.map(({ table, rows }) => ({
      table,
      rows: rows.map((row, index) => [base + BigInt(index), ...row]),
    })),
    texts: changed.length ? tables.flatMap(({ rows }) => rows.map(([text]) => String(text))) : [],
  };
}

function addAllButTexts(database: Database, { record, files, items, sequels, stamp }: IndexedMeeting): Unwritten {
  const { sessionId, title, series = null } = record;
  const known = database.get('DELETE FROM meetings WHERE session = ? RETURNING base, digests', sessionId);
  const base = known ? BigInt(String(known.base)) : nextBase(database, sessionId);
  const { layout, ...entries } = entriesOf(
    record,
    items.filter(({ isFound }) => isFound),
  );
  const { digests, ...unwritten } = makeRoom(database, base, record, entries, String(known?.digests ?? ''));
  if (known) clear(database, base, OTHER_TABLES);
  const meeting = [base, sessionId, stamp, series, sum(layout.words), digests];
  database.run('INSERT INTO meetings VALUES (?, ?, ?, ?, ?, ?)', meeting);
  database.run('INSERT INTO details VALUES (?, ?, ?, ?)', [base, title, JSON.stringify(files), JSON.stringify(layout)]);
  // From the top down, because they are listed by falling id.
  const rows = items.map((item, index) => {
    const { kind, owner, due, answer, status } = item;
    const label = owner && labelIn(sessionId, owner);
    const day = /^\d{4}-\d\d-\d\d/.exec(due ?? '')?.[0] ?? null;
    return [
      base + LAST_ROW - BigInt(index),
      kind,
      owner && nameKeyOf(owner),
      day,
      isClear(item),
      answer !== null,
      status,
      Boolean(due && !day),
      label,
      label && personKeyOf(label),
      JSON.stringify(item),
    ];
  });
  insertAll(database, 'INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', rows);

  const talkers = new Set(speakersOf(record.utterances));
  const typists = record.utterances.flatMap(({ speaker, channel }) => (speaker && channel === 'chat' ? speaker : []));
  const voices = [...new Set([...talkers, ...typists])].map((speaker, index) => {
    const label = labelIn(sessionId, speaker);
    return [base + BigInt(index), label, nameKeyOf(speaker), personKeyOf(label), talkers.has(speaker)];
  });
  insertAll(database, 'INSERT INTO voices VALUES (?, ?, ?, ?, ?)', voices);
  insertAll(
    database,
    'INSERT INTO sequels VALUES (?, ?, ?, ?, ?)',
    sequels.map(({ sessionId, id, followUp }, index) => {
      return [base + BigInt(index), sessionId, id, settles(followUp), JSON.stringify(followUp)];
    }),
  );
  return unwritten;
}

/** The texts go in together, because other writes between them make the full-text engine write out what it has gathered. */
export function addMeetings(database: Database, meetings: IndexedMeeting[]): void {
  const unwritten = meetings.map((meeting) => addAllButTexts(database, meeting));
  for (const [table, parts] of groupBy(
    unwritten.flatMap(({ tables }) => tables),
    (part) => part.table,
  )) {
    const sql = `INSERT INTO ${table} (rowid, text, seam, tail, speaker, kind, meeting, place) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    insertAll(
      database,
      sql,
      parts.flatMap(({ rows }) => rows),
    );
  }
  learnWords(
    database,
    unwritten.map(({ texts }) => texts),
  );
}

export const stampsIn = (database: Database): Map<string, string> =>
  new Map(
    database.all('SELECT session, stamp FROM meetings').map(({ session, stamp }) => [String(session), String(stamp)]),
  );

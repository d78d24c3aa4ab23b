import { dayOfSession, type MeetingRecord, speakersOf, sum } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { entriesOf, type Place } from './entries.ts';
import { labelIn, nameKeyOf, nameTokensOf, personKeyOf } from './names.ts';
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

const textsOf = (database: Database, base: bigint): string[] =>
  ['speech', 'notes']
    .flatMap((table) => database.all(`SELECT text FROM ${table} WHERE rowid BETWEEN ? AND ?`, [base, base + LAST_ROW]))
    .map(({ text }) => String(text));

/** Its words are overwritten, not only unlinked. */
export function dropMeeting(database: Database, sessionId: string): void {
  const base = database.get('DELETE FROM meetings WHERE session = ? RETURNING base', sessionId)?.base;
  if (base === undefined) return;
  const rows = [BigInt(String(base)), BigInt(String(base)) + LAST_ROW];
  forgetWords(database, textsOf(database, BigInt(String(base))));
  for (const table of ['speech', 'notes', 'items', 'details', 'voices', 'sequels'])
    database.run(`DELETE FROM ${table} WHERE rowid BETWEEN ? AND ?`, rows);
}

export function addMeeting(database: Database, { record, files, items, sequels, stamp }: IndexedMeeting): void {
  const { sessionId, title, series = null } = record;
  dropMeeting(database, sessionId);
  const day = rowsOfDays(dayOfSession(sessionId), dayOfSession(sessionId));
  const latest = database.get('SELECT max(base) AS base FROM meetings WHERE base BETWEEN ? AND ?', day)?.base;
  const base = latest ? BigInt(String(latest)) + LAST_ROW + 1n : day[0];
  const { layout, ...tables } = entriesOf(
    record,
    items.filter(({ isFound }) => isFound),
  );
  database.run('INSERT INTO meetings VALUES (?, ?, ?, ?, ?)', [base, sessionId, stamp, series, sum(layout.words)]);
  database.run('INSERT INTO details VALUES (?, ?, ?, ?)', [base, title, JSON.stringify(files), JSON.stringify(layout)]);

  const insertAll = (sql: string, rows: (string | bigint | boolean | null)[][]): void => {
    const statement = database.prepare(sql);
    try {
      for (const row of rows) statement.run(row);
    } finally {
      statement.finalize();
    }
  };
  for (const [table, entries] of Object.entries(tables)) {
    const rows = entries.map(({ text, tail, person, kind, speaker, channel, starts, seamAt, item }, index) => [
      base + BigInt(index),
      indexable(text),
      tail ? indexable(`${text.slice(seamAt)} ${tail}`) : null,
      tail ? indexable(tail) : null,
      person && nameTokensOf(person).join(' '),
      table === 'notes' ? kind : null,
      kind === 'summary' ? nameTokensOf(`${title} ${series ?? ''}`).join(' ') : null,
      JSON.stringify({ kind, speaker, channel, starts, seamAt, item } satisfies Place),
    ]);
    insertAll(
      `INSERT INTO ${table} (rowid, text, seam, tail, speaker, kind, meeting, place) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      rows,
    );
  }
  learnWords(database, textsOf(database, base));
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
  insertAll('INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', rows);

  const talkers = new Set(speakersOf(record.utterances));
  const typists = record.utterances.flatMap(({ speaker, channel }) => (speaker && channel === 'chat' ? speaker : []));
  const voices = [...new Set([...talkers, ...typists])].map((speaker, index) => {
    const label = labelIn(sessionId, speaker);
    return [base + BigInt(index), label, nameKeyOf(speaker), personKeyOf(label), talkers.has(speaker)];
  });
  insertAll('INSERT INTO voices VALUES (?, ?, ?, ?, ?)', voices);
  insertAll(
    'INSERT INTO sequels VALUES (?, ?, ?, ?, ?)',
    sequels.map(({ sessionId, id, followUp }, index) => {
      return [base + BigInt(index), sessionId, id, settles(followUp), JSON.stringify(followUp)];
    }),
  );
}

export const stampsIn = (database: Database): Map<string, string> =>
  new Map(
    database.all('SELECT session, stamp FROM meetings').map(({ session, stamp }) => [String(session), String(stamp)]),
  );

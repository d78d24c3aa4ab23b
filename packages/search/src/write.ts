import { dayOfSession, type MeetingRecord, SURE, speakersOf, sum } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { entriesOf, itemsOf, type MeetingFiles, type Place } from './entries.ts';
import { nameKeyOf, nameTokensOf } from './names.ts';
import { LAST_ROW, rowsOfDays } from './rows.ts';
import { indexable } from './terms.ts';

export interface IndexedMeeting {
  record: MeetingRecord;
  files: MeetingFiles;
  /** Changes whenever the meeting does. */
  stamp: string;
}

/** Its words are overwritten, not only unlinked. */
export function dropMeeting(database: Database, sessionId: string): void {
  const base = database.get('DELETE FROM meetings WHERE session = ? RETURNING base', sessionId)?.base;
  if (base === undefined) return;
  const rows = [BigInt(String(base)), BigInt(String(base)) + LAST_ROW];
  for (const table of ['speech', 'notes', 'items', 'details'])
    database.run(`DELETE FROM ${table} WHERE rowid BETWEEN ? AND ?`, rows);
}

export function addMeeting(database: Database, { record, files, stamp }: IndexedMeeting): void {
  const { sessionId, title, series = null } = record;
  dropMeeting(database, sessionId);
  const day = rowsOfDays(dayOfSession(sessionId), dayOfSession(sessionId));
  const latest = database.get('SELECT max(base) AS base FROM meetings WHERE base BETWEEN ? AND ?', day)?.base;
  const base = latest ? BigInt(String(latest)) + LAST_ROW + 1n : day[0];
  const items = itemsOf(record, files);
  const { layout, ...tables } = entriesOf(record, items);
  database.run('INSERT INTO meetings VALUES (?, ?, ?, ?, ?)', [base, sessionId, stamp, series, sum(layout.words)]);
  const speakers = speakersOf(record.utterances).map(nameKeyOf).join('\n');
  database.run('INSERT INTO details VALUES (?, ?, ?, ?, ?)', [
    base,
    speakers,
    title,
    JSON.stringify(files),
    JSON.stringify(layout),
  ]);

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
  // From the top down, because they are listed by falling id.
  const rows = items.map((item, index) => {
    const { kind, owner, due, confidence, answer } = item;
    const day = /^\d{4}-\d\d-\d\d/.exec(due ?? '')?.[0] ?? null;
    return [
      base + LAST_ROW - BigInt(index),
      kind,
      owner && nameKeyOf(owner),
      day,
      confidence >= SURE,
      answer !== null,
      JSON.stringify(item),
    ];
  });
  insertAll('INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?)', rows);
}

export const stampsIn = (database: Database): Map<string, string> =>
  new Map(
    database.all('SELECT session, stamp FROM meetings').map(({ session, stamp }) => [String(session), String(stamp)]),
  );

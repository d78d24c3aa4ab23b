import { dayOfSession, type MeetingRecord, SURE } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { itemsOf, type MeetingFiles, notesOf, speechOf } from './passages.ts';
import { LAST_ROW, rowsOfDays } from './rows.ts';
import { indexable, ownerKeyOf } from './terms.ts';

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
  for (const table of ['speech', 'notes', 'items'])
    database.run(`DELETE FROM ${table} WHERE rowid BETWEEN ? AND ?`, rows);
}

export function addMeeting(database: Database, { record, files, stamp }: IndexedMeeting): void {
  const { sessionId, title } = record;
  dropMeeting(database, sessionId);
  const day = rowsOfDays(dayOfSession(sessionId), dayOfSession(sessionId));
  const latest = database.get('SELECT max(base) AS base FROM meetings WHERE base BETWEEN ? AND ?', day)?.base;
  const base = latest ? BigInt(String(latest)) + LAST_ROW + 1n : day[0];
  database.run('INSERT INTO meetings VALUES (?, ?, ?, ?, ?)', [base, sessionId, stamp, title, JSON.stringify(files)]);

  const items = itemsOf(record, files);
  const insertAll = (sql: string, rows: (string | bigint | boolean | null)[][]): void => {
    const statement = database.prepare(sql);
    try {
      for (const row of rows) statement.run(row);
    } finally {
      statement.finalize();
    }
  };
  for (const [table, passages] of Object.entries({ speech: speechOf(record), notes: notesOf(record, items) })) {
    const rows = passages.map(({ text, ...place }, index) => {
      return [
        base + BigInt(index),
        indexable(text),
        indexable(place.speaker ?? ''),
        table === 'notes' ? place.kind : '',
        JSON.stringify(place),
      ];
    });
    insertAll(`INSERT INTO ${table} (rowid, text, speaker, kind, place) VALUES (?, ?, ?, ?, ?)`, rows);
  }
  // From the top down, because they are listed by falling id.
  const rows = items.map((item, index) => {
    const { kind, owner, due, confidence, answer } = item;
    const day = /^\d{4}-\d\d-\d\d/.exec(due ?? '')?.[0] ?? null;
    return [
      base + LAST_ROW - BigInt(index),
      kind,
      owner && ownerKeyOf(owner),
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

import { dayOfSession } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import type { Layout } from './entries.ts';
import { nameKeyOf, personKeyOf } from './names.ts';
import { matchOfSpeaker } from './query.ts';
import { LAST_ROW, rowsOfDays } from './rows.ts';
import type { Filters, Scope } from './schema.ts';
import type { MeetingFiles } from './tracking.ts';

export type Table = 'speech' | 'notes';
export type Condition = [sql: string, ...values: (string | bigint)[]];

export const allConditions = (conditions: Condition[]): Condition => [
  conditions.map(([sql]) => sql).join(' AND '),
  ...conditions.flatMap(([, ...values]) => values),
];

/** Holds for the rows, of any table, of the meetings that are meant. `series` and `meeting` are whole names here. */
export function withinScope(database: Database, { from, to, series, meeting }: Scope): Condition {
  let [low, high] = rowsOfDays(from, to);
  if (meeting) {
    const base = BigInt(String(database.get('SELECT base FROM meetings WHERE session = ?', meeting)?.base ?? -1));
    [low, high] = base >= low && base <= high ? [base, base + LAST_ROW] : [0n, -1n];
  }
  const conditions: Condition[] = [['rowid BETWEEN ? AND ?', low, high]];
  if (series) conditions.push([`rowid & ~${LAST_ROW} IN (SELECT base FROM meetings WHERE series = ?)`, series]);
  return allConditions(conditions);
}

export const tablesFor = ({ kind }: Filters): Table[] =>
  kind === 'speech' ? ['speech'] : kind ? ['notes'] : ['notes', 'speech'];

/** An FTS5 query, narrowed to a speaker and a kind. */
export const narrowed = (match: string, table: Table, { speaker, aliases, kind }: Filters): string =>
  [
    `(${match})`,
    ...(speaker ? [matchOfSpeaker(speaker, aliases)] : []),
    ...(kind && table === 'notes' ? [`kind : ${kind}`] : []),
  ].join(' AND ');

/** The session ids of the meetings in which someone spoke or, with `orTyped`, wrote in the chat. */
export function meetingsWith(database: Database, speaker: string, aliases: string[], orTyped: boolean): string[] {
  const sql = `SELECT DISTINCT session FROM voices JOIN meetings ON base = id & ~${LAST_ROW}
    WHERE (talks OR ?) AND (instr(name, ?) OR person IN (SELECT value FROM json_each(?)))`;
  const rows = database.all(sql, [orTyped, nameKeyOf(speaker), JSON.stringify(aliases.map(personKeyOf))]);
  return rows.map(({ session }) => String(session));
}

export interface KnownMeeting {
  about: { sessionId: string; title: string; date: string; series: string | null };
  files: Omit<MeetingFiles, 'item'>;
  layout: Layout;
}

export function meetingAt(database: Database, base: bigint): KnownMeeting {
  const row = database.get('SELECT * FROM meetings JOIN details USING (base) WHERE base = ?', base) ?? {};
  const [sessionId, series] = [String(row.session), row.series === null ? null : String(row.series)];
  return {
    about: { sessionId, title: String(row.title), date: dayOfSession(sessionId), series },
    files: JSON.parse(String(row.files)),
    layout: JSON.parse(String(row.layout)),
  };
}

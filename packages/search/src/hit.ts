import { at, SURE } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { type Place, viewerLink } from './entries.ts';
import { baseOf, LAST_ROW } from './rows.ts';
import type { FoundItem, Hit } from './schema.ts';
import { type KnownMeeting, meetingAt, type Table } from './scope.ts';
import { type Marked, markedOf, snippetOf, withSeam } from './snippet.ts';
import { CLOSE, OPEN } from './terms.ts';

type MarkedEntry = Marked & { place: Place };

/** A row that a search has found. */
export interface Found {
  table: Table;
  row: bigint;
}

const varietyOf = ({ text, marks }: Marked): number =>
  new Set(marks.map(({ from, to }) => text.slice(from, to).toLowerCase())).size;

/** For each list of rows, the entry that matches best. One query serves all, since each would gather a prefix's words anew. */
function bestEntries(database: Database, table: Table, match: string, lists: bigint[][]): (MarkedEntry | undefined)[] {
  const rows = lists.flat().sort((a, b) => Number(a - b));
  if (!rows.length) return [];
  const marked = (column: number): string => `highlight(${table}, ${column}, '${OPEN}', '${CLOSE}')`;
  // The plus keeps SQLite from making a query of each row.
  const sql = `SELECT rowid, ${marked(0)} AS text, ${marked(1)} AS seam, place FROM ${table}
    WHERE ${table} MATCH ? AND rowid BETWEEN ? AND ? AND +rowid IN (SELECT value FROM json_each(?))`;
  const entries = new Map<bigint, MarkedEntry>();
  for (const row of database.all(sql, [match, at(rows, 0), at(rows, rows.length - 1), `[${rows}]`])) {
    const place: Place = JSON.parse(String(row.place));
    const entry = withSeam(markedOf(String(row.text)), markedOf(String(row.seam ?? '')), place.seamAt ?? 0);
    entries.set(BigInt(String(row.rowid)), { place, ...entry });
  }
  return lists.map(
    (list) => list.flatMap((row) => entries.get(row) ?? []).sort((a, b) => varietyOf(b) - varietyOf(a))[0],
  );
}

/** The utterances that hold an entry's matches. */
function whereIn({ place, marks }: MarkedEntry): Pick<Hit, 'utterance' | 'first' | 'last' | 'time' | 'channel'> {
  const startAt = (offset: number): Place['starts'][number] =>
    place.starts.findLast(([start]) => start <= offset) ?? at(place.starts, 0);
  const [[, first, time], [, last]] = [startAt(marks[0]?.from ?? 0), startAt((marks.at(-1)?.to ?? 1) - 1)];
  return { utterance: first, first, last, time, channel: place.channel };
}

/** `said` is the speech in which a note's words were found. */
function hitOf(database: Database, row: bigint, meeting: KnownMeeting, entry: MarkedEntry, said = entry): Hit {
  const [{ about, files }, { kind, speaker, item }] = [meeting, entry.place];
  const where = whereIn(said);
  const hit = { kind, ...about, speaker, ...snippetOf(entry), owner: null, confidence: null, unsure: false, ...where };
  if (item !== undefined) {
    const json = database.get('SELECT json FROM items WHERE id = ?', baseOf(row) + LAST_ROW - BigInt(item))?.json;
    const { owner, confidence, link, file }: FoundItem = JSON.parse(String(json));
    return { ...hit, owner, confidence, unsure: confidence < SURE, link, file };
  }
  return {
    ...hit,
    link: viewerLink(about.sessionId, kind === 'summary' ? '' : `?u=${where.first}`),
    file: kind === 'speech' ? files.transcript : kind === 'topic' ? files.topics : files.summary,
  };
}

/** The rows of speech that a summary or a topic is about. */
function speechBehind(row: bigint, { layout }: KnownMeeting, { place }: MarkedEntry): bigint[] {
  if (place.kind === 'speech' || place.item !== undefined) return [];
  const [first, last] = at(layout.notes, Number(row - baseOf(row)));
  return Array.from({ length: last - first + 1 }, (_, index) => baseOf(row) + BigInt(first + index));
}

/** `matches` are FTS5 queries: the one that found the rows, and then looser ones. */
export function hitsAt(database: Database, found: Found[], matches: string[]): Hit[] {
  const entriesIn = (wanted: Table): (MarkedEntry | undefined)[] =>
    bestEntries(
      database,
      wanted,
      at(matches, 0),
      found.map(({ table, row }) => (table === wanted ? [row] : [])),
    );
  const byTable = { speech: entriesIn('speech'), notes: entriesIn('notes') };
  const parts = found.map(({ table, row }, index) => {
    const [entry, meeting] = [byTable[table][index], meetingAt(database, baseOf(row))];
    if (!entry) throw new Error('The search index is corrupt');
    return { row, meeting, entry, said: undefined as MarkedEntry | undefined };
  });
  for (const match of matches) {
    const open = parts.filter(({ said }) => !said);
    const lists = open.map(({ row, meeting, entry }) => speechBehind(row, meeting, entry));
    for (const [index, said] of bestEntries(database, 'speech', match, lists).entries()) at(open, index).said = said;
  }
  return parts.map(({ row, meeting, entry, said }) => hitOf(database, row, meeting, entry, said));
}

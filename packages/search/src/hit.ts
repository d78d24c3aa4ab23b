import { at, SURE } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { type Place, viewerLink } from './entries.ts';
import { baseOf, LAST_ROW } from './rows.ts';
import type { FoundItem, Hit } from './schema.ts';
import { meetingAt, type Table } from './scope.ts';
import { type Marked, markedOf, snippetOf, withSeam } from './snippet.ts';
import { CLOSE, OPEN } from './terms.ts';

type MarkedEntry = Marked & { place: Place };

/** The entry among some rows that matches best. */
function bestEntry(
  database: Database,
  table: Table,
  match: string,
  low: bigint,
  high: bigint,
): MarkedEntry | undefined {
  const marked = (column: number): string => `highlight(${table}, ${column}, '${OPEN}', '${CLOSE}')`;
  const sql = `SELECT ${marked(0)} AS text, ${marked(1)} AS seam, place FROM ${table} WHERE ${table} MATCH ? AND rowid BETWEEN ? AND ?`;
  const entries = database.all(sql, [match, low, high]).map((row) => {
    const place: Place = JSON.parse(String(row.place));
    return { place, ...withSeam(markedOf(String(row.text)), markedOf(String(row.seam ?? '')), place.seamAt ?? 0) };
  });
  const variety = ({ text, marks }: Marked): number =>
    new Set(marks.map(({ from, to }) => text.slice(from, to).toLowerCase())).size;
  return entries.sort((a, b) => variety(b) - variety(a))[0];
}

/** The utterances that hold an entry's matches. */
function whereIn({ place, marks }: MarkedEntry): Pick<Hit, 'utterance' | 'first' | 'last' | 'time' | 'channel'> {
  const startAt = (offset: number): Place['starts'][number] =>
    place.starts.findLast(([start]) => start <= offset) ?? at(place.starts, 0);
  const [[, first, time], [, last]] = [startAt(marks[0]?.from ?? 0), startAt((marks.at(-1)?.to ?? 1) - 1)];
  return { utterance: first, first, last, time, channel: place.channel };
}

/** `matches` are FTS5 queries: the one that found the row, and then looser ones. */
export function hitAt(database: Database, table: Table, row: bigint, matches: string[]): Hit {
  const base = baseOf(row);
  const entry = bestEntry(database, table, at(matches, 0), row, row);
  if (!entry) throw new Error('The search index is corrupt');
  const { about, files, layout } = meetingAt(database, base);
  const { kind, speaker, item } = entry.place;
  const hit = { kind, ...about, speaker, ...snippetOf(entry), owner: null, confidence: null, unsure: false };
  if (item !== undefined) {
    const json = database.get('SELECT json FROM items WHERE id = ?', base + LAST_ROW - BigInt(item))?.json;
    const { owner, confidence, link, file }: FoundItem = JSON.parse(String(json));
    return { ...hit, ...whereIn(entry), owner, confidence, unsure: confidence < SURE, link, file };
  }
  // A note's words are looked for in the speech that it is about.
  let said = kind === 'speech' ? entry : undefined;
  for (const match of said ? [] : matches) {
    const [first, last] = at(layout.notes, Number(row - base));
    said ??= bestEntry(database, 'speech', match, base + BigInt(first), base + BigInt(last));
  }
  const where = whereIn(said ?? entry);
  return {
    ...hit,
    ...where,
    link: viewerLink(about.sessionId, kind === 'summary' ? '' : `?u=${where.first}`),
    file: kind === 'speech' ? files.transcript : kind === 'topic' ? files.topics : files.summary,
  };
}

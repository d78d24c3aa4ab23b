import { dayOfSession } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { type MeetingFiles, type Passage, viewerLink } from './passages.ts';
import { baseOf, LAST_ROW, rowsOfDays } from './rows.ts';
import type { FoundItem, Hit, ItemQuery, SearchQuery } from './schema.ts';
import { snippetOf } from './snippet.ts';
import { CLOSE, matchOf, OPEN, ownerKeyOf, phraseOf } from './terms.ts';

/** Only this many of the newest matches in speech, and as many in notes, are ranked. It bounds the cost of a common word. */
const MOST_RANKED = 1000;
/** What was decided about a thing matters more than that it was mentioned. */
const WEIGHT_OF_NOTES = 1.5;

type Table = 'speech' | 'notes';

type Place = Omit<Passage, 'text'>;

export interface Found<Row> {
  items: Row[];
  hasMore: boolean;
}

function hitAt(database: Database, table: Table, row: bigint, match: string): Hit {
  const sql = `SELECT highlight(${table}, 0, ?, ?) AS text, place FROM ${table} WHERE ${table} MATCH ? AND rowid = ?`;
  const found = database.get(sql, [OPEN, CLOSE, match, row]);
  const meeting = database.get('SELECT session, title, files FROM meetings WHERE base = ?', baseOf(row));
  const { kind, speaker, utterance: first, starts, item }: Place = JSON.parse(String(found?.place));
  const { offset, ...snippet } = snippetOf(String(found?.text));
  const within = starts.findLastIndex(([start]) => start <= offset);
  const [sessionId, utterance] = [String(meeting?.session), first + within];
  const files: Omit<MeetingFiles, 'item'> = JSON.parse(String(meeting?.files));
  const where: Pick<Hit, 'link' | 'file'> =
    item === undefined
      ? {
          link: viewerLink(sessionId, kind === 'summary' ? '' : `?u=${utterance}`),
          file: kind === 'speech' ? files.transcript : kind === 'topic' ? files.topics : files.summary,
        }
      : JSON.parse(
          String(database.get('SELECT json FROM items WHERE id = ?', baseOf(row) + LAST_ROW - BigInt(item))?.json),
        );
  const about = { kind, sessionId, title: String(meeting?.title), date: dayOfSession(sessionId) };
  return {
    ...about,
    speaker,
    time: starts[within]?.[1] ?? null,
    utterance,
    link: where.link,
    file: where.file,
    ...snippet,
  };
}

export function findHits(database: Database, query: SearchQuery): Found<Hit> & { isCapped: boolean } {
  const { kind, speaker, limit, offset } = query;
  const words = `text : (${matchOf(query.q)})`;
  const tables: Table[] = kind === 'speech' ? ['speech'] : kind ? ['notes'] : ['notes', 'speech'];
  const matches = tables.map((table) => {
    const filters = [
      ...(speaker ? [`speaker : ${phraseOf(speaker)}`] : []),
      ...(kind && table === 'notes' ? [`kind : ${kind}`] : []),
    ];
    const sql = `SELECT rowid, bm25(${table}, 1, 0, 0) AS score FROM ${table} WHERE ${table} MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?`;
    return database
      .all(sql, [[words, ...filters].join(' AND '), ...rowsOfDays(query.from, query.to), MOST_RANKED])
      .map(({ rowid, score }) => {
        return { table, row: BigInt(String(rowid)), score: Number(score) * (table === 'notes' ? WEIGHT_OF_NOTES : 1) };
      });
  });
  const ranked = matches.flat().sort((a, b) => a.score - b.score);
  return {
    items: ranked.slice(offset, offset + limit).map(({ table, row }) => hitAt(database, table, row, words)),
    hasMore: ranked.length > offset + limit,
    isCapped: matches.some(({ length }) => length === MOST_RANKED),
  };
}

/** The newest meeting first, and in a meeting the order of its items. */
export function findItems(database: Database, query: ItemQuery): Found<FoundItem> {
  const { kind, owner, dueBy, dueFrom, unsure, sessionId, limit, offset } = query;
  const conditions: [sql: string, ...values: (string | bigint)[]][] = [
    ['id BETWEEN ? AND ?', ...rowsOfDays(query.from, query.to)],
  ];
  if (kind !== 'all') conditions.push(['kind = ? AND NOT answered', kind]);
  if (owner) conditions.push(['instr(owner, ?)', ownerKeyOf(owner)]);
  if (dueBy) conditions.push(['due <= ?', dueBy]);
  if (dueFrom) conditions.push(['due >= ?', dueFrom]);
  if (!unsure) conditions.push(['sure']);
  if (sessionId) conditions.push([`id & ~${LAST_ROW} = (SELECT base FROM meetings WHERE session = ?)`, sessionId]);
  const sql = `SELECT json FROM items WHERE ${conditions.map(([text]) => text).join(' AND ')} ORDER BY id DESC LIMIT ? OFFSET ?`;
  const rows = database.all(sql, [...conditions.flatMap(([, ...values]) => values), limit + 1, offset]);
  return { items: rows.slice(0, limit).map(({ json }) => JSON.parse(String(json))), hasMore: rows.length > limit };
}

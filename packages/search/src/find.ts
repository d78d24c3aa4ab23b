import { at, groupBy } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { type Found, hitsAt } from './hit.ts';
import { allOf, anyOf, isAsking, parseQuery, type Query, type Term, wordsOf } from './query.ts';
import { baseOf } from './rows.ts';
import type { Hits, SearchQuery } from './schema.ts';
import { narrowed, tablesFor, withinScope } from './scope.ts';
import { respelled } from './spelling.ts';

/** Only this many of the newest matches in speech, and as many in notes, are ranked. It bounds the cost of a common word. */
const MOST_RANKED = 1000;
/** What was decided about a thing matters more than that it was mentioned. */
const WEIGHT_OF_NOTES = 1.5;
/** With more words than this, trying all but each one costs too much. */
const MOST_LEFT_OUT_IN_TURN = 6;

interface Match extends Found {
  /** The lower, the better. */
  score: number;
  matches?: number;
}

/** An FTS5 query to try, and what to say of its hits. */
type Attempt = Pick<Hits, 'fallback' | 'suggestion'> & { match: string; query: Query };

/** The query's terms one by one, with its phrases taken apart, and without the words that only ask. */
function loosened({ groups }: Query): Term[][] {
  const apart = groups.flatMap((terms) => {
    const { text, isQuoted, isPrefix } = at(terms, 0);
    if (terms.length > 1 || !isQuoted) return [terms];
    return wordsOf(text).map((word, index, all) => [{ text: word, isPrefix: isPrefix && index === all.length - 1 }]);
  });
  const telling = apart.filter((terms) => !terms.every(({ text }) => wordsOf(text).every(isAsking)));
  return telling.length ? telling : apart;
}

/** What was asked for, and then ever looser queries. Each is worked out only if those before it found nothing. */
function* attemptsAt(database: Database, { q, exact }: SearchQuery): Generator<Attempt> {
  let query = parseQuery(q);
  const but = (match: string): string => (query.unwanted.length ? `${match} NOT ${anyOf(query.unwanted)}` : match);
  yield { match: but(allOf(query.groups)), query, fallback: null, suggestion: null };
  if (exact) return;

  const words = query.groups.flat().flatMap(({ text, isPrefix }) => wordsOf(text).slice(0, isPrefix ? -1 : undefined));
  const suggestion = respelled(database, q, words);
  if (suggestion) {
    query = parseQuery(suggestion);
    yield { match: but(allOf(query.groups)), query, fallback: 'spelling', suggestion };
  }

  const groups = loosened(query);
  const partial = (match: string): Attempt => ({ match: but(match), query, fallback: 'partial', suggestion });
  yield partial(allOf(groups));
  if (groups.length > 2 && groups.length <= MOST_LEFT_OUT_IN_TURN)
    yield partial(`(${groups.map((_, index) => allOf(groups.toSpliced(index, 1))).join(' OR ')})`);
  if (groups.length > 1) yield partial(anyOf(groups.flat()));
}

function matchesOf(database: Database, match: string, query: SearchQuery): { found: Match[]; isCapped: boolean } {
  const [within, ...values] = withinScope(database, query);
  const direction = query.order === 'oldest' ? 'ASC' : 'DESC';
  const tables = tablesFor(query).map((table) => {
    const sql = `SELECT rowid, bm25(${table}, 1, 1, 0, 0, 0, 0) AS score FROM ${table}
      WHERE ${table} MATCH ? AND ${within} ORDER BY rowid ${direction} LIMIT ${MOST_RANKED}`;
    return database.all(sql, [narrowed(match, table, query), ...values]).map(({ rowid, score }) => {
      return { table, row: BigInt(String(rowid)), score: Number(score) * (table === 'notes' ? WEIGHT_OF_NOTES : 1) };
    });
  });
  return { found: tables.flat(), isCapped: tables.some(({ length }) => length === MOST_RANKED) };
}

/** In order of date, a meeting's hits come the best first. */
function arranged(found: Match[], { order = 'best', group }: SearchQuery): Match[] {
  const ranked = found.toSorted((a, b) => a.score - b.score);
  if (order !== 'best') ranked.sort((a, b) => Number(baseOf(a.row) - baseOf(b.row)) * (order === 'oldest' ? 1 : -1));
  if (!group) return ranked;
  return [...groupBy(ranked, ({ row }) => baseOf(row)).values()].map((all) => ({ ...at(all, 0), matches: all.length }));
}

export function findHits(database: Database, search: SearchQuery): Hits {
  const { limit, offset } = search;
  let suggestion: string | null = null;
  for (const { match, query, ...remarks } of attemptsAt(database, search)) {
    const { found, isCapped } = matchesOf(database, match, search);
    suggestion = remarks.suggestion;
    if (!found.length) continue;
    const ranked = arranged(found, search);
    const page = ranked.slice(offset, offset + limit);
    const hits = hitsAt(database, page, [match, anyOf(loosened(query).flat())]);
    const items = page.map(({ matches }, index) => ({ ...at(hits, index), ...(matches && { matches }) }));
    return { items, hasMore: ranked.length > offset + limit, isCapped, ...remarks };
  }
  return { items: [], hasMore: false, isCapped: false, fallback: null, suggestion };
}

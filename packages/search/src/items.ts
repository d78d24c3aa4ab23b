import type { Database } from 'node-sqlite3-wasm';
import { nameKeyOf } from './names.ts';
import type { FoundItem, ItemQuery } from './schema.ts';
import { allConditions, withinScope } from './scope.ts';

/** The newest meeting first, and in a meeting the order of its items. */
export function findItems(database: Database, query: ItemQuery): { items: FoundItem[]; hasMore: boolean } {
  const { kind, owner, dueBy, dueFrom, unsure, limit, offset } = query;
  const conditions = [withinScope(database, { ...query, meeting: query.meeting ?? query.sessionId })];
  if (kind !== 'all') conditions.push(['kind = ? AND NOT answered', kind]);
  if (owner) conditions.push(['instr(owner, ?)', nameKeyOf(owner)]);
  if (dueBy) conditions.push(['due <= ?', dueBy]);
  if (dueFrom) conditions.push(['due >= ?', dueFrom]);
  if (!unsure) conditions.push(['sure']);
  const [where, ...values] = allConditions(conditions);
  const sql = `SELECT json FROM items WHERE ${where} ORDER BY id DESC LIMIT ? OFFSET ?`;
  const rows = database.all(sql, [...values, limit + 1, offset]);
  return { items: rows.slice(0, limit).map(({ json }) => JSON.parse(String(json))), hasMore: rows.length > limit };
}

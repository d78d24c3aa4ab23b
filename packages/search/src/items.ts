import { compareText, groupBy } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { nameKeyOf, personKeyOf } from './names.ts';
import { LAST_ROW } from './rows.ts';
import type { FollowUp, ItemQuery, Scope, TrackedItem, TrackedItems } from './schema.ts';
import { allConditions, type Condition, withinScope } from './scope.ts';
import { followedUp, type MarkedItem } from './tracking.ts';

const ORDERS = { newest: 'id DESC', due: 'due IS NULL, due, inWords DESC, id DESC' };

function withSequels(database: Database, rows: { json?: unknown }[]): TrackedItem[] {
  const statement = database.prepare('SELECT json FROM sequels WHERE session = ? AND item = ?');
  try {
    return rows.map(({ json }) => {
      const item: MarkedItem = JSON.parse(String(json));
      const all = statement.all([item.sessionId, item.id]).map((row): FollowUp => JSON.parse(String(row.json)));
      return followedUp(
        item,
        all.sort((a, b) => compareText(a.sessionId, b.sessionId)),
      );
    });
  } finally {
    statement.finalize();
  }
}

/** The newest meeting first, and in a meeting the order of its items. The caller turns `overdue` into a day. */
export function findItems(database: Database, query: ItemQuery): TrackedItems {
  const { kind, owner, aliases = [], dueBy, dueFrom, unsure, status, sort = 'newest', limit, offset } = query;
  const conditions = [withinScope(database, { ...query, meeting: query.meeting ?? query.sessionId })];
  if (kind !== 'all') conditions.push(["kind = ? AND (NOT answered OR status != 'open')", kind]);
  if (owner) {
    const people = JSON.stringify(aliases.map(personKeyOf));
    conditions.push(['(instr(owner, ?) OR person IN (SELECT value FROM json_each(?)))', nameKeyOf(owner), people]);
  }
  if (status !== 'all') conditions.push(status ? ['status = ?', status] : ["status != 'dismissed'"]);
  if (!unsure) conditions.push(['sure']);
  const byDay: Condition[] = [];
  if (dueBy) byDay.push(['due <= ?', dueBy]);
  if (dueFrom) byDay.push(['due >= ?', dueFrom]);

  const [where, ...values] = allConditions([...conditions, ...byDay]);
  const sql = `SELECT json FROM items WHERE ${where} ORDER BY ${ORDERS[sort]} LIMIT ? OFFSET ?`;
  const rows = database.all(sql, [...values, limit + 1, offset]);
  const page = { items: withSequels(database, rows.slice(0, limit)), hasMore: rows.length > limit };
  if (!byDay.length) return page;
  const [spoken, ...others] = allConditions([...conditions, ['inWords']]);
  return { ...page, dueInWords: Number(database.get(`SELECT count(*) AS n FROM items WHERE ${spoken}`, others)?.n) };
}

/** The items, of any time, that the meetings in a scope seem to finish or reverse. */
export function itemsSettledIn(database: Database, scope: Scope): TrackedItem[] {
  const [within, ...values] = withinScope(database, scope);
  const sql = `SELECT json FROM items WHERE id IN (
    SELECT items.id FROM (SELECT session, item FROM sequels WHERE settles AND ${within})
    JOIN meetings USING (session) JOIN items ON items.id BETWEEN base AND base + ${LAST_ROW} AND json ->> 'id' = item)`;
  return withSequels(database, database.all(sql, values));
}

/** A label with the meetings in which it spoke or typed, and the number of its open action items. */
export interface LabelUse {
  label: string;
  sessionIds: string[];
  openItems: number;
}

export function labelsIn(database: Database, scope: Scope): LabelUse[] {
  const [within, ...values] = withinScope(database, scope);
  const rows = database.all(
    `SELECT label, json_group_array(session) AS sessions, 0 AS open
      FROM (SELECT id, label FROM voices WHERE ${within}) JOIN meetings ON base = id & ~${LAST_ROW} GROUP BY label
    UNION ALL SELECT label, '[]', sum(status = 'open')
      FROM items WHERE kind = 'action' AND label IS NOT NULL AND sure AND ${within} GROUP BY label`,
    [...values, ...values],
  );
  return [...groupBy(rows, ({ label }) => String(label))].map(([label, own]) => ({
    label,
    sessionIds: own.flatMap(({ sessions }) => JSON.parse(String(sessions))),
    openItems: Math.max(...own.map(({ open }) => Number(open))),
  }));
}

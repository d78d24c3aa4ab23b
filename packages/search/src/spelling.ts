import { at, groupBy, UNSPACED } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { folded, slipsTo } from './names.ts';
import { markedOf } from './snippet.ts';
import { CLOSE, OPEN, phraseOf } from './terms.ts';

const TABLES = ['speech', 'notes'];
const [STEMS_TRIED, ENTRIES_READ, MOST_CORRECTED] = [6, 12, 4];
/** What each letter of the ending that a stem leaves unexplained costs, in slips. */
const COST_OF_ENDING = 0.3;

/** The words, as they were written, that match in a few entries. */
function formsOf(database: Database, match: string): string[] {
  return TABLES.flatMap((table) => {
    const sql = `SELECT highlight(${table}, 0, ?, ?) AS text FROM ${table} WHERE ${table} MATCH ? LIMIT ?`;
    return database.all(sql, [OPEN, CLOSE, `text : (${match})`, ENTRIES_READ]).flatMap((row) => {
      const { text, marks } = markedOf(String(row.text));
      return marks.map(({ from, to }) => text.slice(from, to).toLowerCase());
    });
  });
}

/** The index knows only stems, so these lead to the words. They start with the word's first letter or its second. */
function stemsNear(database: Database, typed: string, allowed: number): string[] {
  const stems = [...new Set(typed.slice(0, 2))].flatMap((letter) =>
    TABLES.flatMap((table) => {
      const sql = `SELECT term, doc FROM ${table}_stems WHERE term >= ? AND term < ? AND length(term) BETWEEN ? AND ?`;
      const next = String.fromCharCode(letter.charCodeAt(0) + 1);
      return database.all(sql, [letter, next, Math.max(3, typed.length - 8), typed.length + allowed]);
    }),
  );
  const near = stems.map(({ term, doc }) => {
    const costs = slipsTo(String(term), typed).map((slips, length) =>
      slips > allowed ? Infinity : slips + (typed.length - length) * COST_OF_ENDING,
    );
    return { stem: String(term), cost: Math.min(...costs), entries: Number(doc) };
  });
  const best = near.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost || b.entries - a.entries);
  return [...new Set(best.map(({ stem }) => stem))].slice(0, STEMS_TRIED);
}

function spellingOf(database: Database, word: string): string | undefined {
  const typed = folded(word);
  const allowed = typed.length < 8 ? 1 : 2;
  const halves = [...typed.slice(3)].map((_, index) => `${typed.slice(0, index + 2)} ${typed.slice(index + 2)}`);
  const forms = [
    ...stemsNear(database, typed, allowed).flatMap((stem) => {
      const found = formsOf(database, phraseOf(stem));
      // A stem's own stem may be shorter still.
      return found.length ? found : formsOf(database, `${phraseOf(stem)}*`);
    }),
    ...formsOf(database, halves.map(phraseOf).join(' OR ')),
  ];
  return [...groupBy(forms, (form) => form)]
    .map(([form, uses]) => ({ form, uses: uses.length, slips: at(slipsTo(folded(form), typed), typed.length) }))
    .filter(({ slips }) => slips <= allowed)
    .sort((a, b) => a.slips - b.slips || b.uses - a.uses)[0]?.form;
}

const isKnown = (database: Database, word: string): boolean =>
  TABLES.some((table) => database.get(`SELECT 1 FROM ${table} WHERE ${table} MATCH ? LIMIT 1`, phraseOf(word)));

/** The text with those of `words` that no meeting has spelled as the archive does, or null if that changes nothing. */
export function respelled(database: Database, text: string, words: string[]): string | null {
  const unknown = [...new Set(words)]
    .filter((word) => /^\p{L}{4,30}$/u.test(word) && !UNSPACED.test(word) && !isKnown(database, word))
    .slice(0, MOST_CORRECTED);
  const spellings = new Map(unknown.map((word) => [word, spellingOf(database, word)]));
  const corrected = text.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => spellings.get(word) ?? word);
  return corrected === text ? null : corrected;
}

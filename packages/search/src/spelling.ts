import { at, groupBy, UNSPACED } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { folded, slipsTo } from './names.ts';
import { markedOf } from './snippet.ts';
import { CLOSE, OPEN, phraseOf } from './terms.ts';
import { wordsStartingWith } from './vocabulary.ts';

const TABLES = ['speech', 'notes'];
const [ENTRIES_READ, MOST_CORRECTED] = [12, 4];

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

/** The nearest word, or pair of words, and of those the commonest. A word starts with the first or second letter typed. */
function spellingOf(database: Database, misspelt: string): string | undefined {
  const typed = folded(misspelt);
  const allowed = typed.length < 8 ? 1 : 2;
  const words = [...new Set([...typed].slice(0, 2))]
    .flatMap((letter) => wordsStartingWith(database, letter, typed.length - allowed, typed.length + allowed))
    .map(({ word, plain, meetings }) => ({
      form: word,
      uses: meetings,
      slips: at(slipsTo(plain, typed), typed.length),
    }));
  const halves = [...typed.slice(3)].map((_, index) => `${typed.slice(0, index + 2)} ${typed.slice(index + 2)}`);
  const pairs = [...groupBy(formsOf(database, halves.map(phraseOf).join(' OR ')), (form) => form)].map(
    ([form, uses]) => ({ form, uses: uses.length, slips: at(slipsTo(folded(form), typed), typed.length) }),
  );
  return [...words, ...pairs]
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

// The text tables know only stems, and listing those reads every place where they occur. So the words as they were
// written have a table of their own, which grows with the language and not with the archive.
import type { Database } from 'node-sqlite3-wasm';
import { folded } from './names.ts';

export interface KnownWord {
  word: string;
  /** Without accents. */
  plain: string;
  meetings: number;
}

/** Each word, with the number of these meetings that have it. A meeting is its texts. */
function wordsIn(meetings: string[][]): string {
  const counts = new Map<string, number>();
  for (const texts of meetings)
    for (const word of new Set(
      texts
        .join(' ')
        .toLowerCase()
        .match(/\p{L}[\p{L}\p{M}]{2,}/gu),
    ))
      if (word.length <= 32) counts.set(word, (counts.get(word) ?? 0) + 1);
  return JSON.stringify([...counts].map(([word, count]) => [folded(word), word, count]));
}

export function learnWords(database: Database, meetings: string[][]): void {
  database.run(
    `INSERT INTO words SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?) WHERE true
     ON CONFLICT DO UPDATE SET meetings = meetings + excluded.meetings`,
    wordsIn(meetings),
  );
}

/** Undoes `learnWords` for one meeting: a word that no other meeting has is gone. */
export function forgetWords(database: Database, texts: string[]): void {
  const words = wordsIn([texts]);
  const isTheirs = '(plain, word) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))';
  database.run(`DELETE FROM words WHERE ${isTheirs} AND meetings = 1`, words);
  database.run(`UPDATE words SET meetings = meetings - 1 WHERE ${isTheirs}`, words);
}

export const wordsStartingWith = (database: Database, letter: string, shortest: number, longest: number): KnownWord[] =>
  database
    .all('SELECT * FROM words WHERE plain >= ? AND plain < ? AND length(plain) BETWEEN ? AND ?', [
      letter,
      `${letter}\u{10FFFF}`,
      shortest,
      longest,
    ])
    .map(({ word, plain, meetings }) => ({ word: String(word), plain: String(plain), meetings: Number(meetings) }));

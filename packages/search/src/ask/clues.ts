import { at, sum } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { folded, nameTokensOf } from '../names.ts';
import { isAsking, phrasesOf, wordsOf } from '../query.ts';
import { LAST_ROW, ROW_BITS } from '../rows.ts';
import type { Filters } from '../schema.ts';
import { type Condition, narrowed, type Table, tablesFor, withinScope } from '../scope.ts';
import { phraseOf } from '../terms.ts';
import { PASSAGE_WORDS } from './windows.ts';

/** Of a common word, only the newest entries are read, until the likeliest meetings are known. */
const MOST_READ = 4000;
const [MOST_WORDS, MOST_JOINED] = [16, 4];
/** Two words of the question count as a pair in speech with at most this many between them. */
const PAIR_GAP = 2;

/** Each meeting's words, by the meeting's number: its first row's id without the row's bits. */
export type Sizes = Map<number, number>;

/** Where one FTS5 query matches: by meeting, the numbers of the entries. */
export class Occurrences {
  readonly entries = new Map<number, number[]>();
  /** Meetings up to this one have not been read, or not all of them. */
  private horizon = -1;
  /** Estimates for the whole scope, if it was not all read. */
  readonly total: { entries: number; meetings: number };

  constructor(
    private readonly database: Database,
    private readonly table: Table,
    private readonly match: string | null,
    [within, ...values]: Condition,
    sizes: Sizes,
  ) {
    const read = this.read(
      `${table} WHERE ${table} MATCH ? AND ${within} ORDER BY rowid DESC LIMIT ${MOST_READ}`,
      values,
    );
    let meetingsRead = sizes.size;
    if (read.length === MOST_READ) {
      this.horizon = at(read, MOST_READ - 1);
      meetingsRead = [...sizes.keys()].filter((meeting) => meeting >= this.horizon).length;
    }
    const scale = sizes.size / meetingsRead;
    this.total = { entries: read.length * scale, meetings: this.entries.size * scale };
  }

  get isCapped(): boolean {
    return this.horizon >= 0;
  }

  in(meeting: number): number[] {
    return this.entries.get(meeting) ?? [];
  }

  /** Reads what was left unread of these meetings. */
  complete(meetings: number[]): void {
    const unread = meetings.filter((meeting) => meeting <= this.horizon);
    if (!unread.length) return;
    for (const meeting of unread) this.entries.delete(meeting);
    const rows = `${this.table}.rowid BETWEEN value << ${ROW_BITS} AND (value << ${ROW_BITS}) + ${LAST_ROW}`;
    this.read(`json_each('[${unread}]') CROSS JOIN ${this.table} WHERE ${this.table} MATCH ? AND ${rows}`, []);
  }

  /** Gives each entry's meeting. The rows cross as JSON, which is many times quicker than one by one. */
  private read(source: string, values: (string | bigint)[]): number[] {
    if (this.match === null) return [];
    const sql = `SELECT json_group_array(id >> ${ROW_BITS}) AS meetings, json_group_array(id & ${LAST_ROW}) AS entries
      FROM (SELECT ${this.table}.rowid AS id FROM ${source})`;
    const row = this.database.get(sql, [this.match, ...values]);
    const [meetings, entries]: [number[], number[]] = [
      JSON.parse(String(row?.meetings)),
      JSON.parse(String(row?.entries)),
    ];
    for (const [index, meeting] of meetings.entries()) {
      if (!this.entries.has(meeting)) this.entries.set(meeting, []);
      this.entries.get(meeting)?.push(at(entries, index));
    }
    return meetings;
  }
}

/** Something to look for in speech, and how much finding it tells. */
export interface Clue {
  said: Occurrences;
  /** Among passages, and among meetings. */
  rarity: number;
  meetingRarity: number;
}

export interface WordClue extends Clue {
  word: string;
  noted: Occurrences;
  /** Entries whose speaker has the word in their name, and meetings that have it in their title or series. */
  spoken: Occurrences;
  titled: Occurrences;
  /** From 0 to 1: how far the word is a speaker's name and not a subject. */
  asName: number;
}

export interface Clues {
  words: WordClue[];
  pairs: Clue[];
  sizes: Sizes;
  meanWords: number;
}

function sizesWithin(database: Database, [within, ...values]: Condition): Sizes {
  const sql = `SELECT json_group_array(json_array(base >> ${ROW_BITS}, words)) AS sizes FROM meetings WHERE ${within}`;
  return new Map(JSON.parse(String(database.get(sql, values)?.sizes)));
}

const meetingRarityOf = (having: number, all: number): number => Math.log(1 + (all - having + 0.5) / (having + 0.5));

/** How well a title or series that has a word of the question tells its meetings from the rest, from 0 to 1. */
export const titleWeightOf = ({ titled }: WordClue, { sizes }: Clues): number =>
  meetingRarityOf(titled.total.meetings, sizes.size) / meetingRarityOf(0, sizes.size);

/** A word, alone and run together with those that follow it, as folders are named: "rpc standards" is rpcstandards. */
function titleFormsOf(word: string, typed: string[]): string {
  const onwards = typed.slice(typed.indexOf(word)).slice(0, MOST_JOINED);
  return onwards.map((_, index) => `"${nameTokensOf(onwards.slice(0, index + 1).join('')).join(' ')}"`).join(' OR ');
}

/** Looks up a question's words, and each pair of neighbours among them. */
export function cluesIn(database: Database, question: string, filters: Filters): Clues {
  const scope = withinScope(database, filters);
  const sizes = sizesWithin(database, scope);
  const allWords = sum([...sizes.values()]);
  const find = (table: Table, match: string | null): Occurrences =>
    new Occurrences(database, table, match, scope, sizes);
  const inText = (table: Table, match: string): Occurrences =>
    find(table, tablesFor(filters).includes(table) ? narrowed(`text : (${match})`, table, filters) : null);
  const clueOf = (said: Occurrences, weight: number): Clue => ({
    said,
    rarity: weight * Math.log(1 + allWords / PASSAGE_WORDS / (said.total.entries + 0.5)),
    meetingRarity: weight * meetingRarityOf(said.total.meetings, sizes.size),
  });

  const typed = wordsOf(question);
  // The A of "Speaker A" is a name.
  const isTelling = (word: string, index: number): boolean => !isAsking(word) || (index > 0 && word === 'A');
  const telling = typed.some(isTelling) ? typed.filter(isTelling) : typed;
  const distinct = [...new Map(telling.map((word) => [folded(word), word])).values()].slice(0, MOST_WORDS);
  const words = distinct.map((word): WordClue => {
    const [match, name] = [phrasesOf({ text: word }).join(' OR '), `"${nameTokensOf(word).join(' ')}"`];
    const [said, spoken] = [inText('speech', match), find('speech', `speaker : ${name}`)];
    const mentions = /^[A-Z]$/.test(word) ? 0 : said.total.entries;
    const asName = spoken.total.entries && spoken.total.entries ** 2 / (spoken.total.entries ** 2 + mentions ** 2);
    const [noted, titled] = [inText('notes', match), find('notes', `meeting : (${titleFormsOf(word, typed)})`)];
    return { ...clueOf(said, 1 - 0.9 * asName), word, noted, spoken, titled, asName };
  });
  const subjects = words.filter(({ asName, said }) => asName < 0.5 && said.entries.size);
  const pairs = subjects.slice(1).map(({ word }, index) => {
    return clueOf(inText('speech', `NEAR(${phraseOf(at(subjects, index).word)} ${phraseOf(word)}, ${PAIR_GAP})`), 1);
  });
  return { words, pairs, sizes, meanWords: allWords / sizes.size };
}

import { chmodSync, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { GistreeError, messageOf } from '@gistree/core';
import sqlite, { type Database } from 'node-sqlite3-wasm';
import { PLUS, SHARP } from './terms.ts';

/** Raise it when the tables or the terms change: the index is then built again. */
const VERSION = 7;
/** No transaction takes this long, so the lock's holder is dead. */
const DEAD_LOCK_MILLISECONDS = 20_000;

// `seam` is the end of `text` with `tail`. `meeting` has the title and the series, in the summary's row.
const TEXT_TABLE = `USING fts5(text, seam, tail, speaker, kind, meeting, place UNINDEXED,
  tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*' tokenchars '${PLUS}${SHARP}'")`;
const TABLES = `
  BEGIN;
  CREATE TABLE meetings (base INTEGER PRIMARY KEY, session TEXT UNIQUE, stamp TEXT, series TEXT, words INTEGER,
    digests TEXT);
  CREATE TABLE details (base INTEGER PRIMARY KEY, title TEXT, files TEXT, layout TEXT);
  CREATE VIRTUAL TABLE speech ${TEXT_TABLE};
  CREATE VIRTUAL TABLE notes ${TEXT_TABLE};
  CREATE TABLE words (plain TEXT, word TEXT, meetings INTEGER, PRIMARY KEY (plain, word)) WITHOUT ROWID;
  CREATE TABLE items (id INTEGER PRIMARY KEY, kind TEXT, owner TEXT, due TEXT, sure INTEGER, answered INTEGER,
    status TEXT, inWords INTEGER, label TEXT, person TEXT, json TEXT);
  CREATE INDEX items_by_kind ON items (kind, id, sure, answered, due, owner, status, inWords, person);
  CREATE TABLE voices (id INTEGER PRIMARY KEY, label TEXT, name TEXT, person TEXT, talks INTEGER);
  CREATE TABLE sequels (id INTEGER PRIMARY KEY, session TEXT, item TEXT, settles INTEGER, json TEXT);
  CREATE INDEX sequels_by_item ON sequels (session, item);
  INSERT INTO speech (speech, rank) VALUES ('secure-delete', 1);
  INSERT INTO notes (notes, rank) VALUES ('secure-delete', 1);
  PRAGMA user_version = ${VERSION};
  COMMIT;`;

export function deleteDatabase(file: string): void {
  for (const suffix of ['', '-journal', '.lock']) rmSync(file + suffix, { force: true, recursive: true });
}

/**
 * One SQLite file that several processes may use. It holds nothing that the store does not, so it is thrown away
 * whenever it is in doubt.
 */
export class IndexFile {
  private open: { database: Database; inode: number } | undefined;

  /** How often the file has been opened; it may have been another file each time. */
  openings = 0;

  constructor(readonly file: string) {}

  /** Runs `work` in one transaction, once no other process is in one. */
  async transact<T>(work: (database: Database) => T): Promise<T> {
    for (let hasRebuilt = false; ; ) {
      try {
        const database = this.connect();
        // Locked at once, because the full-text engine reports a lock that it meets later as another fault.
        database.exec('BEGIN IMMEDIATE');
        const result = work(database);
        database.exec('COMMIT');
        return result;
      } catch (error) {
        this.close();
        if (error instanceof GistreeError) throw error;
        if (/database is locked|already exists/.test(messageOf(error))) await this.waitForLock();
        else if (/malformed|not a database|no such table|corrupt/.test(messageOf(error)) && !hasRebuilt) {
          deleteDatabase(this.file);
          hasRebuilt = true;
        } else {
          throw new GistreeError(
            'store_failed',
            `Cannot use the search index ${this.file}: ${messageOf(error)}. GISTREE_CACHE moves it.`,
          );
        }
      }
    }
  }

  close(): void {
    this.open?.database.close();
    this.open = undefined;
  }

  private connect(): Database {
    if (this.open && this.open.inode === statSync(this.file, { throwIfNoEntry: false })?.ino) return this.open.database;
    this.close();
    mkdirSync(dirname(this.file), { recursive: true });
    // It holds what was said in every meeting.
    chmodSync(dirname(this.file), 0o700);
    const database = new sqlite.Database(this.file);
    this.openings++;
    this.open = { database, inode: statSync(this.file).ino };
    database.exec('PRAGMA secure_delete = ON; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000');
    const version = database.get('PRAGMA user_version')?.user_version;
    if (version === 0) database.exec(TABLES);
    else if (version !== VERSION) throw new Error('not a database of this version');
    return database;
  }

  private async waitForLock(): Promise<void> {
    const lock = `${this.file}.lock`;
    const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (age < DEAD_LOCK_MILLISECONDS) await setTimeout(10);
    // A journal means that the holder died while writing.
    else if (existsSync(`${this.file}-journal`)) deleteDatabase(this.file);
    else rmSync(lock, { recursive: true, force: true });
  }
}

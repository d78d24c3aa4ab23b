import { existsSync } from 'node:fs';
import { findPassages } from './ask/ask.ts';
import { deleteDatabase, IndexFile } from './database.ts';
import { findHits } from './find.ts';
import { findItems, itemsSettledIn, type LabelUse, labelsIn } from './items.ts';
import type { AskQuery, Hits, ItemQuery, Passages, Scope, SearchQuery, TrackedItem, TrackedItems } from './schema.ts';
import { meetingsWith } from './scope.ts';
import { addMeetings, dropMeeting, type IndexedMeeting, stampsIn } from './write.ts';

/** Meetings' speech, notes and items in SQLite's full-text engine, in a local file that is made on first use. */
export class SearchIndex {
  private readonly file: IndexFile;

  constructor(path: string) {
    this.file = new IndexFile(path);
  }

  get exists(): boolean {
    return existsSync(this.file.file);
  }

  /** Changes when the file is made again, or another process writes to it. */
  generation(): Promise<string> {
    return this.file.transact(
      (database) => `${this.file.openings} ${database.get('PRAGMA data_version')?.data_version}`,
    );
  }

  stamps(): Promise<Map<string, string>> {
    return this.file.transact(stampsIn);
  }

  update(added: IndexedMeeting[], dropped: string[]): Promise<void> {
    return this.file.transact((database) => {
      for (const sessionId of dropped) dropMeeting(database, sessionId);
      addMeetings(database, added);
    });
  }

  search(query: SearchQuery): Promise<Hits> {
    return this.file.transact((database) => findHits(database, query));
  }

  ask(query: AskQuery): Promise<Passages> {
    return this.file.transact((database) => findPassages(database, query));
  }

  meetingsWith(speaker: string, aliases: string[], orTyped: boolean): Promise<string[]> {
    return this.file.transact((database) => meetingsWith(database, speaker, aliases, orTyped));
  }

  items(query: ItemQuery): Promise<TrackedItems> {
    return this.file.transact((database) => findItems(database, query));
  }

  itemsSettledIn(scope: Scope): Promise<TrackedItem[]> {
    return this.file.transact((database) => itemsSettledIn(database, scope));
  }

  labels(scope: Scope): Promise<LabelUse[]> {
    return this.file.transact((database) => labelsIn(database, scope));
  }

  close(): void {
    this.file.close();
  }

  clear(): void {
    this.file.close();
    deleteDatabase(this.file.file);
  }
}

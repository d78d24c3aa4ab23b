// The library's promise. The build publishes this file as its declarations, with the imported types written out.
import type { MeetingRecord, Options, RunReport } from '@gistree/core';
import type {
  ArchiveOptions,
  AskFilter,
  AskResult,
  Brief,
  BriefFilter,
  Digest,
  DigestFilter,
  History,
  HistoryFilter,
  ItemFilter,
  ItemList,
  Mark,
  MarkedItem,
  MeetingFilter,
  MeetingPage,
  People,
  PeopleFilter,
  SearchFilter,
  SearchResult,
  ShownNode,
  ShownUtterances,
  Verification,
} from '@gistree/pipeline';

export type RunOptions = Options & {
  /** Say what would be done and what it would cost; write and send nothing. */
  dryRun?: boolean;
  /** Lets what is being written end, and leaves the rest pending. */
  signal?: AbortSignal;
  /** In files. */
  onProgress?: (done: number, total: number) => void;
};

/** Each method gives what its command prints with `--json`, or rejects with an `Error` that has a `code`. */
export interface Archive {
  /** Takes in files, folders, zips or `s3://` prefixes. What fails is in the report, and does not reject. */
  run(sources: string | readonly string[], options?: RunOptions): Promise<RunReport>;
  /** Meetings, the newest first. */
  list(filter?: MeetingFilter): Promise<MeetingPage>;
  /** The session id of which `part` is a unique part. */
  resolve(part: string): Promise<string>;
  meeting(sessionId: string): Promise<MeetingRecord>;
  search(query: string, filter?: SearchFilter): Promise<SearchResult>;
  /** The passages that answer a question best. With an `engine` that has a model, also an answer from them. */
  ask(question: string, options?: AskFilter & Options): Promise<AskResult>;
  /** Action items, or the items of another `kind`, the newest first. */
  items(filter?: ItemFilter): Promise<ItemList>;
  /** Sets an item's status, or corrects it. */
  mark(key: string, mark: Mark): Promise<MarkedItem>;
  people(filter?: PeopleFilter): Promise<People>;
  /** Says that some labels are one person, whose name is the first. */
  mergePeople(names: readonly string[], options?: { by?: string }): Promise<People>;
  /** Takes one label from its person, or says that several are different people. */
  splitPeople(names: readonly string[], options?: { by?: string }): Promise<People>;
  /** Each meeting that dealt with a subject, the oldest first. */
  history(subject: string, filter?: HistoryFilter): Promise<History>;
  /** What to know before a series' next meeting. */
  brief(series: string, filter?: BriefFilter): Promise<Brief>;
  /** What happened in a period, by series. */
  digest(filter?: DigestFilter): Promise<Digest>;
  /** A piece of the transcript, such as `120-140`. */
  show(sessionId: string, piece: { utterances: string }): Promise<ShownUtterances>;
  /** The top of the tree, or a node such as `2.3`. */
  show(sessionId: string, piece?: { node?: string }): Promise<ShownNode>;
  /** Deletes for good some meetings, or every one before a day. */
  remove(
    selection: string | readonly string[] | { before: string },
    options?: { dryRun?: boolean },
  ): Promise<{ removed: string[]; dryRun: boolean }>;
  verify(): Promise<Verification>;
  /** Ends the archive's threads and connections. Wait for its other calls first. */
  close(): Promise<void>;
}

/** `store` is a folder or `s3://bucket/prefix`. The first `run` makes an archive that does not exist. */
export type OpenArchive = (store: string, options?: ArchiveOptions) => Promise<Archive>;

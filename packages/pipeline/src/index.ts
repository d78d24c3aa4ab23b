import {
  type Brief,
  type BriefFilter,
  briefFilterSchema,
  type Digest,
  type DigestFilter,
  digestFilterSchema,
  type History,
  type HistoryFilter,
  historyFilterSchema,
  type Mark,
  type MarkedItem,
  markSchema,
  mergeSchema,
  type People,
  type PeopleFilter,
  peopleFilterSchema,
  splitSchema,
} from '@gistree/across/schema';
import {
  GistreeError,
  hasCode,
  type MeetingRecord,
  type Options,
  optionsSchema,
  parseValue,
  type RunReport,
  type Store,
  type TreeNode,
} from '@gistree/core';
import { askQuerySchema, searchQuerySchema } from '@gistree/search/schema';
import { Places } from '@gistree/storage';
import { z } from 'zod';
import { OpenArchive } from './archive/open-archive.ts';
import { readMergePointer } from './archive/pointers.ts';
import { loadPacketFile, loadRecord, loadTree } from './archive/records.ts';
import { type ArchiveOptions, type Settings, settingsSchema } from './archive/settings.ts';
import type { RunRequest } from './batch/run.ts';
import type { Indexing } from './knowledge/finder.ts';
import {
  listMeetings,
  listSeries,
  type MeetingFilter,
  type MeetingPage,
  meetingFilterSchema,
  type Series,
} from './knowledge/list.ts';
import { resolveMeeting } from './knowledge/resolve.ts';
import {
  type AskFilter,
  type AskResult,
  askFilterSchema,
  type ItemFilter,
  type ItemList,
  itemFilterSchema,
  type SearchFilter,
  type SearchResult,
  type ShownNode,
  type ShownUtterances,
  searchFilterSchema,
} from './knowledge/schema.ts';
import { checkOptions, usesModel } from './models/engines.ts';
import type { Selection } from './removal/remove.ts';
import { Pool } from './threads/pool.ts';
import { bindTasks, perform, type Tasks } from './threads/tasks.ts';
import type { Verification } from './verify/verdict.ts';

export type RunOptions = Options & Pick<RunRequest, 'dryRun' | 'signal' | 'onProgress'>;

/** What the program around the archive decides, and its users do not. */
export interface Wiring {
  /** The built form of `threads/thread.ts`. Without it, everything runs on the calling thread. */
  threadFile?: string;
  /** Searches and the like get a thread of their own, so that they hold up no other request. */
  isServer?: boolean;
  /** A filter with a key that it does not know is refused. The command and the API check names themselves. */
  isStrict?: boolean;
  /** How long a query waits for the search index, before it is answered from what that has. Default: to the end. */
  patienceMilliseconds?: number;
  /** Told now and then while a query waits for the search index to be made. */
  onIndexing?: (indexing: Indexing) => void;
}

/** A server's request waits this long for the index, and is then answered from what it has. */
const SERVER_PATIENCE_MILLISECONDS = 5000;
const PROGRESS_MILLISECONDS = 300;
const [PASSAGES, PASSAGES_FOR_A_MODEL] = [5, 10];

const asked = <T>(schema: z.ZodType<T>, value: unknown, what: string): T => parseValue(schema, value, what, 'usage');

const userName = (): string => process.env.USER || process.env.USERNAME || 'unknown';

/** The one way in, for the command, the API, the workers and other people's programs. */
export class Archive extends OpenArchive {
  /** The tasks on the calling thread, on the pool, and wherever reading is done. */
  readonly here: Tasks = bindTasks((name, values) => perform(this, name, values));
  readonly onThreads: Tasks;
  readonly reader: Tasks;

  constructor(
    store: Store,
    settings: Settings,
    places: Places,
    private readonly wiring: Wiring,
  ) {
    super(store, settings, places);
    const { threadFile, isServer } = wiring;
    const poolOf = (count: number): Tasks =>
      threadFile ? this.keep(() => new Pool(this, threadFile, count)).tasks : this.here;
    this.onThreads = poolOf(settings.threads);
    this.reader = isServer ? poolOf(1) : this.here;
  }

  async run(sources: string | readonly string[], given: RunOptions = {}): Promise<RunReport> {
    const { dryRun, signal, onProgress, ...options } = given;
    const request = {
      sources: asked(z.array(z.string().min(1)), [sources].flat(), 'A source'),
      options: asked(optionsSchema, options, 'An option'),
    };
    const { runBatch } = await import('./batch/run.ts');
    return runBatch(this, { here: this.here, onThreads: this.onThreads }, { ...request, dryRun, signal, onProgress });
  }

  async list(filter: MeetingFilter = {}): Promise<MeetingPage & { indexing?: Indexing }> {
    const { speaker, person, ...others } = this.filter(meetingFilterSchema, filter);
    const name = speaker || person;
    if (name)
      return this.fromIndex(async () => listMeetings(this, others, await this.reader.meetingsWith(name, !speaker)));
    await this.describe();
    return listMeetings(this, others);
  }

  async series(): Promise<Series[]> {
    await this.describe();
    return listSeries(this);
  }

  /** The session id that `part` is, or is a unique part of. The methods that take an id want a whole one. */
  async resolve(part: string, { isFinal = false } = {}): Promise<string> {
    await this.describe();
    return resolveMeeting(this, asked(z.string(), part, 'A session id'), isFinal);
  }

  async meeting(sessionId: string): Promise<MeetingRecord> {
    return this.fromMeeting(sessionId, (id) => loadRecord(this.store, id));
  }

  async tree(sessionId: string): Promise<TreeNode> {
    return this.fromMeeting(sessionId, (id) => loadTree(this.store, id));
  }

  async packetFile(sessionId: string, path: string): Promise<string> {
    return this.fromMeeting(sessionId, (id) => loadPacketFile(this.store, id, path));
  }

  async search(query: string, filter: SearchFilter = {}): Promise<SearchResult & { indexing?: Indexing }> {
    const whole = this.filter(
      searchFilterSchema.extend({ q: searchQuerySchema.shape.q }),
      { ...filter, q: query },
      'The search',
    );
    return this.fromIndex(() => this.reader.search(whole));
  }

  /** Of a run's options, only those of the engine and its model count. */
  async ask(question: string, given: AskFilter & Options = {}): Promise<AskResult & { indexing?: Indexing }> {
    const filter = asked(
      askFilterSchema.extend({ q: askQuerySchema.shape.q }),
      { ...given, q: question },
      'The question',
    );
    const options = asked(z.object(optionsSchema.shape), given, 'An option');
    const query = { ...filter, limit: filter.limit ?? (usesModel(options) ? PASSAGES_FOR_A_MODEL : PASSAGES) };
    checkOptions(options, this.settings);
    return this.fromIndex<AskResult>(async () =>
      usesModel(options)
        ? this.reader.answerQuestion(query, options)
        : { ...(await this.reader.findPassages(query)), answer: null, outcome: 'passages_only' },
    );
  }

  async items(filter: ItemFilter = {}): Promise<ItemList & { indexing?: Indexing }> {
    const whole = this.filter(itemFilterSchema, filter);
    return this.fromIndex(() => this.reader.findItems(whole));
  }

  /** Records a person's word on an item. It needs no search index. */
  async mark(key: string, mark: Mark): Promise<MarkedItem> {
    const [whole, change] = [asked(z.string().max(200), key, 'A key'), this.filter(markSchema, mark, 'The mark')];
    await this.describe();
    return this.reader.markItem(whole, { ...change, by: change.by ?? userName() });
  }

  async people(filter: PeopleFilter = {}): Promise<People & { indexing?: Indexing }> {
    const whole = this.filter(peopleFilterSchema, filter);
    return this.fromIndex(() => this.reader.listPeople(whole));
  }

  /** Gives the people whom it concerned, as they now are. So does `splitPeople`. */
  async mergePeople(names: readonly string[], { by = userName() } = {}): Promise<People> {
    const ruling = asked(mergeSchema, { names, by }, 'The merge');
    return this.fromIndex(() => this.reader.ruleOnPeople('merge', ruling.names, by));
  }

  async splitPeople(names: readonly string[], { by = userName() } = {}): Promise<People> {
    const ruling = asked(splitSchema, { names, by }, 'The split');
    return this.fromIndex(() => this.reader.ruleOnPeople('split', ruling.names, by));
  }

  async history(subject: string, filter: HistoryFilter = {}): Promise<History & { indexing?: Indexing }> {
    const [q, whole] = [
      asked(searchQuerySchema.shape.q, subject, 'The subject'),
      this.filter(historyFilterSchema, filter),
    ];
    return this.fromIndex(() => this.reader.tellHistory(q, whole));
  }

  async brief(series: string, filter: BriefFilter = {}): Promise<Brief & { indexing?: Indexing }> {
    const [name, whole] = [
      asked(z.string().min(1).max(200), series, 'A series'),
      this.filter(briefFilterSchema, filter),
    ];
    return this.fromIndex(() => this.reader.writeBrief(name, whole));
  }

  async digest(filter: DigestFilter = {}): Promise<Digest & { indexing?: Indexing }> {
    const whole = this.filter(digestFilterSchema, filter);
    return this.fromIndex(() => this.reader.writeDigest(whole));
  }

  show(sessionId: string, piece: { utterances: string }): Promise<ShownUtterances>;
  show(sessionId: string, piece?: { node?: string }): Promise<ShownNode>;
  async show(
    sessionId: string,
    piece: { node?: string; utterances?: string } = {},
  ): Promise<ShownNode | ShownUtterances> {
    const { node = 'root', utterances } = piece;
    return this.fromMeeting<ShownNode | ShownUtterances>(sessionId, (id) =>
      utterances === undefined ? this.reader.showNode(id, node) : this.reader.showUtterances(id, utterances),
    );
  }

  async remove(
    selection: string | Selection,
    options: { dryRun?: boolean } = {},
  ): Promise<{ removed: string[]; dryRun: boolean }> {
    // Nothing is ignored here: a `dryRun` that was misspelt or misplaced must not delete.
    const { dryRun = false } = asked(z.strictObject({ dryRun: z.boolean().optional() }), options, 'An option');
    const which =
      typeof selection === 'object' && 'before' in selection
        ? asked(z.strictObject({ before: z.iso.date('write it as YYYY-MM-DD') }), selection, 'The selection')
        : asked(z.array(z.string()), [selection].flat(), 'A session id');
    await this.describe();
    return { removed: await this.reader.removeMeetings(which, dryRun), dryRun };
  }

  async verify(): Promise<Verification> {
    const verdict = await (await import('./verify/archive.ts')).verifyArchive(this.store);
    return { ok: !verdict.faults.length, ...verdict };
  }

  private filter<Schema extends z.ZodObject>(schema: Schema, value: unknown, what = 'The filter'): z.output<Schema> {
    return asked(this.wiring.isStrict ? schema.strict() : schema, value, what) as z.output<Schema>;
  }

  /** The id of a meeting that another has taken in leads to that one. */
  private async fromMeeting<Answer>(
    sessionId: string,
    answer: (sessionId: string) => Promise<Answer>,
  ): Promise<Answer> {
    await this.describe();
    return answer(sessionId).catch(async (error) => {
      const taker = hasCode(error, 'not_found') && (await readMergePointer(this.store, sessionId));
      if (!taker) throw error;
      return this.fromMeeting(taker, answer);
    });
  }

  /** Answers once the index is level. Only a server answers sooner, and then says how far the index is. */
  private async fromIndex<Answer>(answer: () => Promise<Answer>): Promise<Answer & { indexing?: Indexing }> {
    const {
      isServer,
      onIndexing,
      patienceMilliseconds = isServer ? SERVER_PATIENCE_MILLISECONDS : undefined,
    } = this.wiring;
    await this.describe();
    for (;;) {
      const indexing = await this.reader.levelIndex(patienceMilliseconds ?? PROGRESS_MILLISECONDS);
      if (!indexing || patienceMilliseconds) return { ...(await answer()), ...(indexing && { indexing }) };
      onIndexing?.(indexing);
    }
  }
}

/** Reads and writes nothing yet: the first run makes an archive that does not exist. */
export async function openArchive(store: string, options: ArchiveOptions = {}, wiring: Wiring = {}): Promise<Archive> {
  if (typeof store !== 'string' || !store) throw new GistreeError('usage', 'Name a folder or s3://bucket/prefix');
  const settings = asked(settingsSchema, options, 'A setting');
  const places = new Places(settings.s3);
  return new Archive(await places.store(store), settings, places, wiring);
}

export * from '@gistree/across/schema';
export { requireFinished } from './archive/records.ts';
export { type ArchiveOptions, settingsSchema } from './archive/settings.ts';
export { type Listing, listingSchema } from './archive/state.ts';
export type { Indexing } from './knowledge/finder.ts';
export * from './knowledge/list.ts';
export * from './knowledge/schema.ts';
export { checkOptions, engineNameOf, modelAccessOf } from './models/engines.ts';
export { KEYS } from './store/keys.ts';
export { type Verification, verificationSchema } from './verify/verdict.ts';

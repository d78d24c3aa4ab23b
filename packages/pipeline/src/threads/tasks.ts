import type { OpenArchive } from '../archive/open-archive.ts';
import { type Batch, type Run, runOf } from '../run/run.ts';

// biome-ignore lint/suspicious/noExplicitAny: any function at all
type Work<First> = (first: First, ...values: any[]) => Promise<unknown>;
type Rest<Of> = Of extends (first: never, ...values: infer Values) => unknown ? Values : never;

/** A function of the archive, which is loaded when it is first called. */
const task =
  <Name extends string, Module extends Record<Name, Work<OpenArchive>>>(load: () => Promise<Module>, name: Name) =>
  async (archive: OpenArchive, ...values: Rest<Module[Name]>): Promise<Awaited<ReturnType<Module[Name]>>> =>
    (await (await load())[name](archive, ...values)) as Awaited<ReturnType<Module[Name]>>;

/** The same for a function of a run, whose batch comes as the first value. */
const step =
  <Name extends string, Module extends Record<Name, Work<Run>>>(load: () => Promise<Module>, name: Name) =>
  async (
    archive: OpenArchive,
    batch: Batch,
    ...values: Rest<Module[Name]>
  ): Promise<Awaited<ReturnType<Module[Name]>>> =>
    (await (await load())[name](runOf(archive, batch), ...values)) as Awaited<ReturnType<Module[Name]>>;

/** What can run on a thread. Arguments and results are plain data. */
export const TASKS = {
  surveyInput: step(() => import('../sources/fetch.ts'), 'surveyInput'),
  processInput: step(() => import('../meetings/process.ts'), 'processInput'),
  updateCatalogue: task(() => import('../archive/catalogue.ts'), 'updateCatalogue'),
  judgeWaiting: step(() => import('../knowledge/judge.ts'), 'judgeWaiting'),

  chunkInput: step(() => import('../jobs/staged.ts'), 'chunkInput'),
  summarizeWindow: step(() => import('../jobs/staged.ts'), 'summarizeWindow'),
  combineWindows: step(() => import('../jobs/staged.ts'), 'combineWindows'),
  assembleMeeting: step(() => import('../jobs/staged.ts'), 'assembleMeeting'),
  closeStagedInput: step(() => import('../jobs/staged.ts'), 'closeStagedInput'),
  writeJobDigest: task(() => import('../jobs/digest.ts'), 'writeJobDigest'),
  runDocumentJob: step(() => import('../jobs/documents.ts'), 'runDocumentJob'),

  hasIndex: task(() => import('../knowledge/find.ts'), 'hasIndex'),
  levelIndex: task(() => import('../knowledge/find.ts'), 'levelIndex'),
  search: task(() => import('../knowledge/find.ts'), 'search'),
  findPassages: task(() => import('../knowledge/find.ts'), 'findPassages'),
  answerQuestion: task(() => import('../knowledge/answer.ts'), 'answerQuestion'),
  meetingsWith: task(() => import('../knowledge/find.ts'), 'meetingsWith'),
  findItems: task(() => import('../knowledge/find.ts'), 'findItems'),
  markItem: task(() => import('../knowledge/mark.ts'), 'markItem'),
  listPeople: task(() => import('../knowledge/people.ts'), 'listPeople'),
  ruleOnPeople: task(() => import('../knowledge/people.ts'), 'ruleOnPeople'),
  tellHistory: task(() => import('../knowledge/history.ts'), 'tellHistory'),
  writeBrief: task(() => import('../knowledge/briefs.ts'), 'writeBrief'),
  writeDigest: task(() => import('../knowledge/briefs.ts'), 'writeDigest'),
  showNode: task(() => import('../knowledge/show.ts'), 'showNode'),
  showUtterances: task(() => import('../knowledge/show.ts'), 'showUtterances'),
  exportPage: task(() => import('../knowledge/export.ts'), 'exportPage'),
  exportTasks: task(() => import('../knowledge/export.ts'), 'exportTasks'),
  removeMeetings: task(() => import('../removal/remove.ts'), 'removeMeetings'),
};

export type TaskName = keyof typeof TASKS;

/** Every task, for one archive. */
export type Tasks = { [Name in TaskName]: (...values: Rest<(typeof TASKS)[Name]>) => ReturnType<(typeof TASKS)[Name]> };

export function bindTasks(call: (name: TaskName, values: unknown[]) => Promise<unknown>): Tasks {
  const names = Object.keys(TASKS) as TaskName[];
  return Object.fromEntries(names.map((name) => [name, (...values: unknown[]) => call(name, values)])) as Tasks;
}

export const perform = (archive: OpenArchive, name: TaskName, values: unknown[]): Promise<unknown> =>
  (TASKS[name] as Work<OpenArchive>)(archive, ...values);

import {
  type Account,
  at,
  GistreeError,
  hasCode,
  localDayOf,
  type Meeting,
  messageOf,
  type Outline,
  type Span,
  type WindowNotes,
} from '@gistree/core';
import { offlineEngine } from '@gistree/engines/offline';
import { outlineOf } from '@gistree/tree';
import pMap from 'p-map';
import { engineFor } from '../models/connect.ts';
import { engineKeyOf, usesModel } from '../models/engines.ts';
import { STAGE_VERSIONS } from '../models/versions.ts';
import type { Run } from '../run/run.ts';
import { readJson, writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { type Analysis, analysisSchema, type Task } from './task.ts';

const WINDOWS_AT_ONCE = 8;

function meetingOf({ timezone }: Run, { transcript }: Task, outline: Outline): Meeting {
  const { title, date, utterances } = transcript;
  return { title, day: date && localDayOf(date, timezone), utterances, outline };
}

/** Where the model fails, the offline engine stands in, and the notes say so. */
async function withStandIn<Notes extends Pick<WindowNotes, 'gaps'>>(
  { first, last }: Span,
  work: Promise<Notes>,
  standIn: () => Promise<Notes>,
): Promise<Notes> {
  try {
    return await work;
  } catch (error) {
    if (!hasCode(error, 'model_failed')) throw error;
    return { ...(await standIn()), gaps: [{ first, last, reason: messageOf(error) }] };
  }
}

export async function chunk(run: Run, task: Task): Promise<Outline> {
  return outlineOf(task.transcript, (await engineFor(run, task.options)).windowTokens);
}

export async function summarize(
  run: Run,
  task: Task,
  outline: Outline,
  index: number,
  account: Account,
): Promise<WindowNotes> {
  const [meeting, window] = [meetingOf(run, task, outline), at(outline.windows, index)];
  const engine = await engineFor(run, task.options);
  return withStandIn(window, engine.summarize(meeting, window, account), () =>
    offlineEngine.summarize(meeting, window, account),
  );
}

export async function combine(
  run: Run,
  task: Task,
  outline: Outline,
  windows: WindowNotes[],
  account: Account,
): Promise<Analysis> {
  const meeting = meetingOf(run, task, outline);
  const engine = await engineFor(run, task.options);
  const whole = await withStandIn(outline.root, engine.combine(meeting, windows, account), () => {
    return offlineEngine.combine(meeting, windows, account);
  });
  const leaves = outline.windows.flatMap((window, index) => {
    return window.leaves.map(({ path }, leaf) => [path, at(at(windows, index).leaves, leaf)] as const);
  });
  const analysis: Analysis = {
    identity: task.identity,
    engineKey: engineKeyOf(task.options),
    versions: STAGE_VERSIONS,
    outline,
    notes: {
      ...whole,
      nodes: { ...Object.fromEntries(leaves), ...whole.nodes },
      gaps: [...windows, whole].flatMap(({ gaps }) => gaps),
      warnings: [...new Set([...windows, whole].flatMap(({ warnings }) => warnings))],
    },
    sentiment: windows.some(({ sentiment }) => sentiment) ? windows.flatMap(({ sentiment }) => sentiment ?? []) : null,
  };
  // Kept, so that the files can be written again without the model, whatever gistree's prompts have become by then.
  if (usesModel(task.options)) await writeJson(run.store, KEYS.keptAnalysis(task.sessionId), analysis);
  return analysis;
}

export async function keptAnalysis({ store }: Run, { sessionId, identity }: Task): Promise<Analysis> {
  const analysis = await readJson(store, KEYS.keptAnalysis(sessionId), analysisSchema);
  if (analysis?.identity === identity) return analysis;
  throw new GistreeError('conflict', `another run changed ${sessionId} meanwhile; run this again`);
}

/** Chunk, summarize and combine, one after another. Workers run the same three as jobs. */
export async function analyse(run: Run, task: Task, account: Account, chunked?: Outline | null): Promise<Analysis> {
  if (task.reusesAnalysis) return keptAnalysis(run, task);
  const outline = chunked ?? (await chunk(run, task));
  // Calls that are under way end before a failure is passed on, so that what they cost is kept and counted.
  const results = await pMap(
    outline.windows.keys(),
    async (index) => (await Promise.allSettled([summarize(run, task, outline, index, account)]))[0],
    { concurrency: WINDOWS_AT_ONCE },
  );
  const windows = results.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
  return combine(run, task, outline, windows, account);
}

import type { Item, MeetingRecord, Store } from '@gistree/core';
import { renderPage, type TaskFile, taskFiles } from '@gistree/packet/exports';
import type { TrackedItem } from '@gistree/search/schema';
import type { OpenArchive } from '../archive/open-archive.ts';
import { loadRecord, loadTree } from '../archive/records.ts';
import { readState } from '../archive/state.ts';
import { KEYS } from '../store/keys.ts';
import { readMarks } from '../told/marks.ts';
import { filesOf } from './packet-files.ts';
import { standingsOf } from './tracker.ts';

/** The record without the items that people dismissed, and with their corrections. */
async function asMarked(store: Store, record: MeetingRecord): Promise<MeetingRecord> {
  const marks = await readMarks(store, record.sessionId);
  if (!marks.length) return record;
  const standings = new Map(
    standingsOf(record, await filesOf(store, record), marks).map(({ item }) => [item.id, item]),
  );
  const isKept = ({ id }: Item): boolean => standings.get(id)?.status !== 'dismissed';
  const actionItems = record.actionItems.filter(isKept).map((item) => {
    const { owner = null, due = null, status } = standings.get(item.id) ?? {};
    return { ...item, assignee: owner, due, text: status === 'done' ? `${item.text} (done)` : item.text };
  });
  const { decisions, questions, ideas } = record;
  return {
    ...record,
    actionItems,
    decisions: decisions.filter(isKept),
    questions: questions.filter(isKept),
    ideas: ideas.filter(isKept),
  };
}

export async function exportPage({ store }: OpenArchive, sessionId: string): Promise<string> {
  const [record, tree] = await Promise.all([loadRecord(store, sessionId), loadTree(store, sessionId)]);
  const { languageOf } = await import('@gistree/core/language');
  const language = languageOf(record.utterances.map(({ text }) => text).join(' '));
  return renderPage(await asMarked(store, record), tree, language, (await store.get(KEYS.picture(sessionId)))?.bytes);
}

/** Task files for some of a meeting's action items, as people corrected them, numbered from `first`. Without a `parent`, the packet's own is used. */
export async function exportTasks(
  { store }: OpenArchive,
  sessionId: string,
  tracked: TrackedItem[],
  first: number,
  parent?: string,
): Promise<TaskFile[]> {
  const [record, state] = await Promise.all([loadRecord(store, sessionId), readState(store, sessionId)]);
  const items = tracked.flatMap(({ id, owner, due }) =>
    record.actionItems.filter((item) => item.id === id).map((item) => ({ ...item, assignee: owner, due })),
  );
  return taskFiles(record, items, first, parent ?? state?.written?.options.parent);
}

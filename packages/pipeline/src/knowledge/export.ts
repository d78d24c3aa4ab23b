import { renderPage, type TaskFile, taskFiles } from '@gistree/packet/exports';
import type { TrackedItem } from '@gistree/search/schema';
import type { OpenArchive } from '../archive/open-archive.ts';
import { loadRecord, loadTree } from '../archive/records.ts';
import { readState } from '../archive/state.ts';
import { KEYS } from '../store/keys.ts';

export async function exportPage({ store }: OpenArchive, sessionId: string): Promise<string> {
  const [record, tree] = await Promise.all([loadRecord(store, sessionId), loadTree(store, sessionId)]);
  const { languageOf } = await import('@gistree/core/language');
  const language = languageOf(record.utterances.map(({ text }) => text).join(' '));
  return renderPage(record, tree, language, (await store.get(KEYS.picture(sessionId)))?.bytes);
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

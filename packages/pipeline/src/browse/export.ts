import type { Store } from '@gistree/core';
import { renderPage, type TaskFile, taskFiles } from '@gistree/packet/exports';
import { KEYS } from '../archive/keys.ts';
import { loadRecord, loadTree } from '../archive/meetings.ts';
import { readState } from '../archive/state.ts';

export async function exportPage({ store }: { store: Store }, sessionId: string): Promise<string> {
  const [record, tree] = await Promise.all([loadRecord(store, sessionId), loadTree(store, sessionId)]);
  return renderPage(record, tree, (await store.get(KEYS.picture(sessionId)))?.bytes);
}

/** Task files for some of a meeting's action items, numbered from `first`. Without a `parent`, the packet's own is used. */
export async function exportTasks(
  store: Store,
  sessionId: string,
  ids: string[],
  first: number,
  parent?: string,
): Promise<TaskFile[]> {
  const [record, state] = await Promise.all([loadRecord(store, sessionId), readState(store, sessionId)]);
  const items = record.actionItems.filter(({ id }) => ids.includes(id));
  return taskFiles(record, items, first, parent ?? state?.written?.options.parent);
}

import {
  GistreeError,
  type MeetingRecord,
  recordSchema,
  type Store,
  type Transcript,
  type TreeNode,
  treeSchema,
} from '@gistree/core';
import { reconstruct } from '@gistree/tree';
import { readJson } from './json.ts';
import { KEYS, SESSION_ID } from './keys.ts';
import { identityOf, type MeetingState } from './state.ts';

export const noSuchMeeting = (sessionId: string): GistreeError =>
  new GistreeError('not_found', `The archive has no finished meeting ${sessionId}`);

/** Only a meeting with an index is shown: without one, it is being written or was interrupted. */
export async function requireFinished(store: Store, sessionId: string): Promise<void> {
  if (!SESSION_ID.test(sessionId) || !(await store.has(KEYS.packetIndex(sessionId)))) throw noSuchMeeting(sessionId);
}

export async function loadRecord(store: Store, sessionId: string): Promise<MeetingRecord> {
  await requireFinished(store, sessionId);
  const record = await readJson(store, KEYS.record(sessionId), recordSchema);
  if (!record) throw noSuchMeeting(sessionId);
  return record;
}

export async function loadTree(store: Store, sessionId: string): Promise<TreeNode> {
  await requireFinished(store, sessionId);
  const tree = await readJson(store, KEYS.tree(sessionId), treeSchema);
  if (!tree) throw noSuchMeeting(sessionId);
  return tree;
}

/** A meeting as it was read, from the archive alone. */
export async function recoverTranscript(store: Store, { sessionId, identity }: MeetingState): Promise<Transcript> {
  const record = await readJson(store, KEYS.record(sessionId), recordSchema);
  const tree = await readJson(store, KEYS.tree(sessionId), treeSchema);
  const text = tree ? reconstruct(tree) : '';
  if (!record || identityOf({ text, date: record.date }) !== identity) {
    throw new GistreeError('unreadable', `the archive's copy of ${sessionId} is not whole; run its source again`);
  }
  const { title, date, source, offsets, sourceLabels } = record;
  const utterances = record.utterances.map((utterance, index) => {
    return sourceLabels ? { ...utterance, speaker: sourceLabels[index] ?? null } : utterance;
  });
  return { title, date, source, utterances, offsets, text, warnings: record.warnings.slice(0, record.sourceWarnings) };
}

/** JSON for people and for diffs: a line for each utterance, item and topic. */
export function formatRecord(record: MeetingRecord): string {
  const fields = Object.entries(record).map(([name, value]) => {
    const isList = Array.isArray(value) && typeof value[0] === 'object';
    const text = isList
      ? `[\n${value.map((row) => `    ${JSON.stringify(row)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return `  "${name}": ${text}`;
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}

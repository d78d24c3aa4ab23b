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
import { deleteAll, readJson, unlessDamaged } from '../store/json.ts';
import { KEYS, SESSION_ID } from '../store/keys.ts';
import { forgetInDigests } from './digests.ts';
import { identityOf, type MeetingState } from './state.ts';

const PACKET_PATH = /^(\d\d-[a-z]+\/)?[\w-]+(\.[a-z]+)+$/;

export const noSuchMeeting = (sessionId: string): GistreeError =>
  new GistreeError('not_found', `The archive has no finished meeting ${sessionId}`);

/** Only a meeting with an index is shown: without one, it is being written or was interrupted. */
export async function requireFinished(store: Store, sessionId: string): Promise<void> {
  if (!SESSION_ID.test(sessionId) || !(await store.has(KEYS.packetIndex(sessionId)))) throw noSuchMeeting(sessionId);
}

/** Finished or not. */
export async function requireKnown(store: Store, sessionId: string): Promise<void> {
  if (!SESSION_ID.test(sessionId) || !(await store.has(KEYS.state(sessionId)))) throw noSuchMeeting(sessionId);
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

export async function loadPacketFile(store: Store, sessionId: string, path: string): Promise<string> {
  await requireFinished(store, sessionId);
  const file = path.length < 100 && PACKET_PATH.test(path) ? await store.get(KEYS.packet(sessionId) + path) : null;
  if (!file) throw new GistreeError('not_found', `The packet of ${sessionId} has no such file`);
  return file.bytes.toString();
}

/** Whatever record is stored, finished or not; null if there is none, or it is damaged. */
export const peekRecord = (store: Store, sessionId: string): Promise<MeetingRecord | null> =>
  unlessDamaged(readJson(store, KEYS.record(sessionId), recordSchema), null);

/** The same for the text that the tree holds, which is then empty. */
export async function readStoredText(store: Store, sessionId: string): Promise<string> {
  const tree = await unlessDamaged(readJson(store, KEYS.tree(sessionId), treeSchema), null);
  return tree ? reconstruct(tree) : '';
}

/** A meeting's files outside its packet. */
export const sideKeysOf = (sessionId: string): string[] =>
  [KEYS.record, KEYS.tree, KEYS.hierarchy, KEYS.picture, KEYS.pieces].map((keyOf) => keyOf(sessionId));

/** Deletes all of a meeting but its state, the index first. */
export async function eraseMeeting(store: Store, sessionId: string): Promise<void> {
  await store.delete([KEYS.packetIndex(sessionId)]);
  await forgetInDigests(store, sessionId);
  await store.delete([...sideKeysOf(sessionId), KEYS.unjudged(sessionId)]);
  for (const prefixOf of [KEYS.packet, KEYS.edited, KEYS.replaced, KEYS.answers])
    await deleteAll(store, prefixOf(sessionId));
}

/** The record's note of where a conversation came from. */
export const sourcesOf = ({
  source,
  sources,
}: Pick<Transcript, 'source' | 'sources'>): Required<Pick<Transcript, 'source' | 'sources'>> => ({
  source,
  sources: sources ?? [{ name: source.name, role: 'transcript', sha256: source.sha256 }],
});

/** A meeting as it was read, from the archive alone. */
export async function recoverTranscript(store: Store, { sessionId, identity }: MeetingState): Promise<Transcript> {
  const [record, text] = await Promise.all([peekRecord(store, sessionId), readStoredText(store, sessionId)]);
  if (!record || identityOf({ text, date: record.date }) !== identity) {
    throw new GistreeError('unreadable', `the archive's copy of ${sessionId} is not whole; run its source again`);
  }
  const { title, series, source, sources, offsets, cutShort, sourceLabels, sourceDate: date = record.date } = record;
  const utterances = record.utterances.map((utterance, index) => {
    return sourceLabels ? { ...utterance, speaker: sourceLabels[index] ?? null } : utterance;
  });
  const warnings = record.warnings.slice(0, record.sourceWarnings);
  return { title, date, series, source, sources, utterances, offsets, text, warnings, ...(cutShort && { cutShort }) };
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

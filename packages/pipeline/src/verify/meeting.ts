import { hasCode, messageOf, parseJson, recordSchema, type Store, treeSchema } from '@gistree/core';
import { topicChart } from '@gistree/hierarchy/topics';
import { checkPacket } from '@gistree/packet';
import { checkTree, reconstruct } from '@gistree/tree';
import pMap from 'p-map';
import { z } from 'zod';
import { identityOf, markAt, stateSchema } from '../archive/state.ts';
import { listKeys } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { checkRecord } from './record.ts';
import { type Problem, problemsAt } from './verdict.ts';

/** The files under a prefix, by their paths below it. */
export async function readFiles(store: Store, prefix: string): Promise<Map<string, string>> {
  const read = async (key: string): Promise<[string, string]> => {
    return [key.slice(prefix.length), (await store.get(key))?.bytes.toString() ?? ''];
  };
  return new Map(await pMap(await listKeys(store, prefix), read, { concurrency: 8 }));
}

/** Checks a meeting's packet, record and tree, each alone and against the others. */
export async function checkMeeting(store: Store, sessionId: string): Promise<Problem[]> {
  const problems: Problem[] = [];
  const report = (path: string, messages: Iterable<string>): void => void problems.push(...problemsAt(path, messages));
  async function load<T>(key: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const object = await store.get(key);
    try {
      if (object) return parseJson(schema, object.bytes.toString(), 'it');
      report(key, ['it is missing']);
    } catch (error) {
      if (!hasCode(error, 'malformed')) throw error;
      report(key, [messageOf(error)]);
    }
  }

  const packet = KEYS.packet(sessionId);
  if (!(await store.has(KEYS.packetIndex(sessionId)))) {
    return problemsAt(packet, [
      'the packet is unfinished: it has no index; running its source, or run --refresh, writes it again',
    ]);
  }
  const [files, record, written, state] = [
    await readFiles(store, packet),
    await load(KEYS.record(sessionId), recordSchema),
    await load(KEYS.tree(sessionId), z.unknown()),
    await load(KEYS.state(sessionId), stateSchema),
  ];
  const { faults, warnings } = written === undefined ? { faults: [], warnings: [] } : checkTree(written);
  report(KEYS.tree(sessionId), [...faults, ...warnings]);
  const tree = faults.length ? undefined : treeSchema.safeParse(written).data;
  const text = tree ? reconstruct(tree) : null;

  if (record) report(KEYS.record(sessionId), checkRecord(record, text));
  if (record && record.sessionId !== sessionId)
    report(KEYS.record(sessionId), [`it names the session ${record.sessionId}`]);
  if (record && state && text !== null && identityOf({ text, date: record.date }) !== state.identity) {
    report(KEYS.tree(sessionId), ['the bodies do not join to the text that was read']);
  }
  if (record && tree && !problems.length) {
    // What is in a hierarchy is checked with the archive's other hierarchies.
    const [isDue, isThere] = [topicChart(record, tree) !== null, await store.has(KEYS.hierarchy(sessionId))];
    if (isDue !== isThere)
      report(KEYS.hierarchy(sessionId), [isDue ? 'it is missing' : 'the meeting has too few topics for it']);
  }
  const hasSideFiles = record?.sources?.some(({ role }) => role === 'chat' || role === 'notes');
  if (hasSideFiles && state?.pieces && !(await store.has(KEYS.pieces(sessionId))))
    report(KEYS.pieces(sessionId), ['it is missing: run --force on its files, while they all exist, writes it again']);
  report(packet, checkPacket(files, record));
  for (const [path, content] of state?.written ? files : []) {
    if (!state?.written?.marks.includes(markAt(sessionId, path, content)))
      report(packet, [`${path} is not as gistree wrote it`]);
  }
  return problems;
}

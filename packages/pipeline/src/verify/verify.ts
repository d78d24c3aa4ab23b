import { posix } from 'node:path';
import { GistreeError, parseJson, type Store } from '@gistree/core';
import { checkSummary, isDialogueId } from '@gistree/dialogue';
import { checkHierarchy } from '@gistree/hierarchy';
import { checkPacket, FILES, INDEX } from '@gistree/packet';
import { fetchSource, openStore } from '@gistree/storage';
import { checkTree } from '@gistree/tree';
import pMap from 'p-map';
import { z } from 'zod';
import { listKeys } from '../archive/json.ts';
import { KEYS, sessionOfKey } from '../archive/keys.ts';
import { openArchive } from '../archive/open.ts';
import { findDialogues, folderNameOf } from '../dialogues/run.ts';
import { DIALOGUE_FILES, roundOfSnapshot } from '../dialogues/state.ts';
import { checkDialogue } from './dialogue.ts';
import { checkStoredHierarchy } from './hierarchy.ts';
import { checkMeeting, readFiles } from './meeting.ts';
import { type Problem, problemsAt, type Verdict } from './verdict.ts';

const PACKET_FOLDER = /(?:^|\/)packets\/([^/]+)-transcript-output(?:\/|$)/;

async function checkCatalogue(store: Store, finished: Set<string>): Promise<Problem[]> {
  const index = (await store.get(KEYS.catalogueIndex))?.bytes.toString();
  if (index === undefined) return finished.size ? problemsAt(KEYS.catalogueIndex, ['it is missing']) : [];
  const pages = [index, ...(await readFiles(store, KEYS.cataloguePages)).values()];
  const listed = new Set(
    pages.flatMap((page) => Array.from(page.matchAll(/^- \[(\d{4}(?:-\d\d){4}-[^\]]+)\]/gm), ([, id]) => String(id))),
  );
  return problemsAt(KEYS.catalogueIndex, [
    ...[...finished].filter((id) => !listed.has(id)).map((id) => `the catalogue leaves out ${id}`),
    ...[...listed]
      .filter((id) => !finished.has(id))
      .map((id) => `the catalogue lists ${id}, which has no finished packet`),
  ]);
}

async function checkHierarchies(store: Store): Promise<Problem[]> {
  const files = (await listKeys(store, KEYS.hierarchies)).filter((key) => /\.(?:json|svg)$/.test(key));
  const names = new Set(files.map((key) => key.slice(KEYS.hierarchies.length, key.lastIndexOf('.'))));
  return (await pMap(names, (name) => checkStoredHierarchy(store, name), { concurrency: 4 })).flat();
}

async function checkDialogues(store: Store, prefixes: string[]): Promise<Problem[]> {
  const check = (prefix: string): Promise<Problem[]> =>
    checkDialogue(store, prefix, posix.basename(prefix) || folderNameOf(store));
  return (await pMap(prefixes, check, { concurrency: 4 })).flat();
}

async function verifyArchive(location: string): Promise<Verdict> {
  const { store } = await openArchive(location);
  const [sessionIds, finished] = [new Set((await listKeys(store, KEYS.records)).map(sessionOfKey)), new Set<string>()];
  for await (const { key } of store.list(KEYS.packets)) {
    const sessionId = PACKET_FOLDER.exec(key)?.[1];
    if (sessionId) sessionIds.add(sessionId);
    if (sessionId && key === KEYS.packetIndex(sessionId)) finished.add(sessionId);
  }
  const faults = await pMap([...sessionIds].sort(), (sessionId) => checkMeeting(store, sessionId), { concurrency: 4 });
  return {
    kind: 'archive',
    checked: sessionIds.size,
    faults: [
      ...faults.flat(),
      ...(await checkCatalogue(store, finished)),
      ...(await checkHierarchies(store)),
      ...(await checkDialogues(store, await findDialogues(store, KEYS.dialogues))),
    ],
    warnings: [],
  };
}

/** A packet that lies in its archive is also checked against its record and tree. */
async function verifyPacket(store: Store): Promise<Verdict> {
  const path = store.location.replaceAll('\\', '/');
  const sessionId = PACKET_FOLDER.exec(path)?.[1];
  const archive = await openStore(sessionId ? posix.dirname(posix.dirname(path)) : path);
  const faults =
    sessionId && (await archive.has(KEYS.archive))
      ? await checkMeeting((await openArchive(archive.location)).store, sessionId)
      : problemsAt(store.location, checkPacket(await readFiles(store, '')));
  return { kind: 'packet', checked: 1, faults, warnings: [] };
}

/** A summary that lies in its dialogue's folder is also checked against the dialogue. */
async function verifySummary(path: string, markdown: string): Promise<Verdict> {
  const round = roundOfSnapshot(path) || undefined;
  const folder = await openStore(round ? posix.dirname(posix.dirname(path)) : posix.dirname(path));
  const sessionId = folderNameOf(folder);
  const own = round ? DIALOGUE_FILES.snapshots + posix.basename(path) : DIALOGUE_FILES.summary;
  const isInPlace = `/${path}`.endsWith(`/${own}`) && (await folder.has(DIALOGUE_FILES.dialogue));
  const faults = isInPlace
    ? (await checkDialogue(folder, '', sessionId)).filter((problem) =>
        [own, DIALOGUE_FILES.dialogue].includes(problem.path),
      )
    : problemsAt(path, checkSummary(markdown, { round, sessionId: isDialogueId(sessionId) ? sessionId : undefined }));
  return { kind: 'dialogue', checked: 1, faults, warnings: [] };
}

const isHierarchy = (value: unknown): boolean =>
  ['hierarchy_type', 'level_map', 'entities'].some((key) => Object.hasOwn(Object(value), key));

async function verifyFile(path: string, bytes: Buffer): Promise<Verdict> {
  // A packet's file or a record means little alone, so its whole meeting is checked.
  const packet = /^.*-transcript-output(?=[/\\])/.exec(path)?.[0];
  if (packet) return verify(packet);
  const [, archive, sessionId] = /^(.*)records[/\\]([^/\\]+)\.json$/.exec(path) ?? [];
  if (sessionId && (await (await openStore(archive || '.')).has(KEYS.archive)))
    return verify(archive + KEYS.packet(sessionId));
  if (/\.md$/i.test(path)) return verifySummary(path.replaceAll('\\', '/'), bytes.toString());
  let value: unknown;
  try {
    value = parseJson(z.unknown(), bytes.toString(), 'it');
  } catch (error) {
    return { kind: 'tree', checked: 1, faults: problemsAt(path, [(error as Error).message]), warnings: [] };
  }
  if (isHierarchy(value))
    return { kind: 'hierarchy', checked: 1, faults: problemsAt(path, checkHierarchy(value)), warnings: [] };
  const { faults, warnings } = checkTree(value);
  return { kind: 'tree', checked: 1, faults: problemsAt(path, faults), warnings: problemsAt(path, warnings) };
}

/** Checks whatever is at a path or an `s3://` address, and changes nothing. */
export async function verify(location: string): Promise<Verdict> {
  const store = await openStore(location);
  if (await store.has(KEYS.archive)) return verifyArchive(location);
  const isPacket = location.replace(/\/$/, '').endsWith('-transcript-output') && (await listKeys(store, '')).length > 0;
  if (isPacket || (await store.has(INDEX.path)) || (await store.has(FILES.summary.path))) return verifyPacket(store);
  const bytes = await fetchSource(location).catch(() => null);
  if (bytes && posix.basename(location) === DIALOGUE_FILES.dialogue) return verify(posix.dirname(location));
  if (bytes) return verifyFile(location, bytes);
  const prefixes =
    (await store.has(DIALOGUE_FILES.summary)) && isDialogueId(folderNameOf(store)) ? [''] : await findDialogues(store);
  if (!prefixes.length)
    throw new GistreeError('not_found', `There is no archive, packet, dialogue or readable file at ${location}`);
  return { kind: 'dialogue', checked: prefixes.length, faults: await checkDialogues(store, prefixes), warnings: [] };
}

import { posix } from 'node:path';
import { hasCode, messageOf, type Store } from '@gistree/core';
import pMap from 'p-map';
import { findDialogues, folderNameOf } from '../documents/dialogues/run.ts';
import { keptPiecesSchema } from '../meetings/kept-pieces.ts';
import { describeStore } from '../store/format.ts';
import { listKeys, readJson } from '../store/json.ts';
import { KEYS, sessionOfKey } from '../store/keys.ts';
import { readAliases } from '../told/aliases.ts';
import { readMarks } from '../told/marks.ts';
import { checkDialogue } from './dialogue.ts';
import { checkStoredHierarchy } from './hierarchy.ts';
import { checkMeeting, readFiles } from './meeting.ts';
import { type Problem, problemsAt, type Verdict } from './verdict.ts';

export const PACKET_FOLDER = /(?:^|\/)packets\/([^/]+)-transcript-output(?:\/|$)/;

async function checkCatalogue(store: Store, finished: Set<string>): Promise<Problem[]> {
  const index = (await store.get(KEYS.catalogueIndex))?.bytes.toString();
  if (index === undefined) return finished.size ? problemsAt(KEYS.catalogueIndex, ['it is missing']) : [];
  const pages = [index, ...(await readFiles(store, KEYS.cataloguePages)).values()];
  const idsIn = (page: string): string[] =>
    Array.from(page.matchAll(/^- \[(\d{4}(?:-\d\d){4}-[^\]]+)\]\([./]*packets\//gm), ([, id]) => String(id));
  const listed = new Set(pages.flatMap(idsIn));
  const seriesPages = await readFiles(store, KEYS.seriesPages);
  const linked = [index, ...seriesPages.values()].flatMap((page) =>
    Array.from(page.matchAll(/^- \[.*?(?<!\\)\]\((?:\.\.\/)?series\/([^)]+)\)/gm), ([, name]) => String(name)),
  );
  return problemsAt(KEYS.catalogueIndex, [
    ...[...finished].filter((id) => !listed.has(id)).map((id) => `the catalogue leaves out ${id}`),
    ...linked.flatMap((name) => (seriesPages.has(name) ? [] : `the page ${KEYS.seriesPages}${name} is missing`)),
    ...[...new Set([...listed, ...[...seriesPages.values()].flatMap(idsIn)])]
      .filter((id) => !finished.has(id))
      .map((id) => `the catalogue lists ${id}, which has no finished packet`),
  ]);
}

async function checkHierarchies(store: Store): Promise<Problem[]> {
  const files = (await listKeys(store, KEYS.hierarchies)).filter((key) => /\.(?:json|svg)$/.test(key));
  const names = new Set(files.map((key) => key.slice(KEYS.hierarchies.length, key.lastIndexOf('.'))));
  return (await pMap(names, (name) => checkStoredHierarchy(store, name), { concurrency: 4 })).flat();
}

/** Marks, aliases and the texts of expired files, which nothing can make again. */
async function checkKept(store: Store): Promise<Problem[]> {
  const faultIn = (key: string, reading: Promise<unknown>): Promise<Problem[]> =>
    reading.then(
      () => [],
      (error) => (hasCode(error, 'malformed') ? problemsAt(key, [messageOf(error)]) : Promise.reject(error)),
    );
  const ofMarks = await pMap(
    await listKeys(store, KEYS.allMarks),
    (key) => faultIn(key, readMarks(store, sessionOfKey(key))),
    { concurrency: 4 },
  );
  const checkPieces = (key: string): Promise<Problem[]> => faultIn(key, readJson(store, key, keptPiecesSchema));
  const ofPieces = await pMap(await listKeys(store, KEYS.allPieces), checkPieces, { concurrency: 4 });
  return [...ofMarks.flat(), ...ofPieces.flat(), ...(await faultIn(KEYS.people, readAliases(store)))];
}

export async function checkDialogues(store: Store, prefixes: string[]): Promise<Problem[]> {
  const check = (prefix: string): Promise<Problem[]> =>
    checkDialogue(store, prefix, posix.basename(prefix) || folderNameOf(store));
  return (await pMap(prefixes, check, { concurrency: 4 })).flat();
}

export async function verifyArchive(store: Store): Promise<Verdict> {
  await describeStore(store);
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
      ...(await checkKept(store)),
      ...(await checkHierarchies(store)),
      ...(await checkDialogues(store, await findDialogues(store, KEYS.dialogues))),
    ],
    warnings: [],
  };
}

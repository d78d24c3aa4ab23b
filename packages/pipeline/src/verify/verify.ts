import { posix } from 'node:path';
import { GistreeError, messageOf, parseJson, type Store } from '@gistree/core';
import { checkSummary, isDialogueId } from '@gistree/dialogue';
import { checkHierarchy } from '@gistree/hierarchy';
import { checkPacket, FILES, INDEX } from '@gistree/packet';
import { Places } from '@gistree/storage';
import { checkTree } from '@gistree/tree';
import { z } from 'zod';
import { findDialogues, folderNameOf } from '../documents/dialogues/run.ts';
import { DIALOGUE_FILES, roundOfSnapshot } from '../documents/dialogues/state.ts';
import { describeStore } from '../store/format.ts';
import { listKeys } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { checkDialogues, PACKET_FOLDER, verifyArchive } from './archive.ts';
import { checkDialogue } from './dialogue.ts';
import { checkMeeting, readFiles } from './meeting.ts';
import { problemsAt, type Verdict } from './verdict.ts';

/** A packet that lies in its archive is also checked against its record and tree. */
async function verifyPacket(store: Store, places: Places): Promise<Verdict> {
  const path = store.location.replaceAll('\\', '/');
  const sessionId = PACKET_FOLDER.exec(path)?.[1];
  const archive = await places.store(sessionId ? posix.dirname(posix.dirname(path)) : path);
  const faults =
    sessionId && (await archive.has(KEYS.archive))
      ? await describeStore(archive).then(() => checkMeeting(archive, sessionId))
      : problemsAt(store.location, checkPacket(await readFiles(store, '')));
  return { kind: 'packet', checked: 1, faults, warnings: [] };
}

/** A summary that lies in its dialogue's folder is also checked against the dialogue. */
async function verifySummary(path: string, markdown: string, places: Places): Promise<Verdict> {
  const round = roundOfSnapshot(path) || undefined;
  const folder = await places.store(round ? posix.dirname(posix.dirname(path)) : posix.dirname(path));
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

async function verifyFile(path: string, bytes: Buffer, places: Places): Promise<Verdict> {
  const isArchive = async (folder: string | undefined): Promise<boolean> =>
    (await places.store(folder || '.')).has(KEYS.archive);
  // A packet's file, a record or a page of the catalogue means little alone, so all that it is part of is checked.
  const packet = /^.*-transcript-output(?=[/\\])/.exec(path)?.[0];
  if (packet) return verify(packet, places);
  const [, archive, sessionId] = /^(.*)records[/\\]([^/\\]+)\.json$/.exec(path) ?? [];
  if (sessionId && (await isArchive(archive))) return verify(archive + KEYS.packet(sessionId), places);
  const [page, above] = /^(.*[/\\])??(?:index|catalogue[/\\][^/\\]+)\.md$/.exec(path) ?? [];
  if (page && (await isArchive(above))) return verifyArchive(await places.store(above ?? '.'));
  if (/\.md$/i.test(path)) return verifySummary(path.replaceAll('\\', '/'), bytes.toString(), places);
  let value: unknown;
  try {
    value = parseJson(z.unknown(), bytes.toString(), 'it');
  } catch (error) {
    return { kind: 'tree', checked: 1, faults: problemsAt(path, [messageOf(error)]), warnings: [] };
  }
  if (isHierarchy(value))
    return { kind: 'hierarchy', checked: 1, faults: problemsAt(path, checkHierarchy(value)), warnings: [] };
  const { faults, warnings } = checkTree(value);
  return { kind: 'tree', checked: 1, faults: problemsAt(path, faults), warnings: problemsAt(path, warnings) };
}

/** Checks whatever is at a path or an `s3://` address, and changes nothing. */
export async function verify(location: string, places = new Places()): Promise<Verdict> {
  const store = await places.store(location);
  if (await store.has(KEYS.archive)) return verifyArchive(store);
  const isPacket = location.replace(/\/$/, '').endsWith('-transcript-output') && (await listKeys(store, '')).length > 0;
  if (isPacket || (await store.has(INDEX.path)) || (await store.has(FILES.summary.path)))
    return verifyPacket(store, places);
  const bytes = await places.fetch(location).catch(() => null);
  if (bytes && posix.basename(location) === DIALOGUE_FILES.dialogue) return verify(posix.dirname(location), places);
  if (bytes) return verifyFile(location, bytes, places);
  const prefixes =
    (await store.has(DIALOGUE_FILES.summary)) && isDialogueId(folderNameOf(store)) ? [''] : await findDialogues(store);
  if (!prefixes.length)
    throw new GistreeError('not_found', `There is no archive, packet, dialogue or readable file at ${location}`);
  return { kind: 'dialogue', checked: prefixes.length, faults: await checkDialogues(store, prefixes), warnings: [] };
}

import { hasCode, messageOf, type Store } from '@gistree/core';
import {
  checkSummary,
  type Dialogue,
  isDialogueId,
  lastRoundOf,
  parseDialogue,
  sessionIdOf,
  snapshotPath,
  statusOf,
} from '@gistree/dialogue';
import {
  DIALOGUE_FILES,
  loadCurrentSummary,
  readDialogueState,
  roundOfSnapshot,
} from '../documents/dialogues/state.ts';
import { listKeys } from '../store/json.ts';
import { type Problem, problemsAt } from './verdict.ts';

/** Checks a dialogue's folder: each summary alone, and against dialogue.json. Paths start with `prefix`. */
export async function checkDialogue(store: Store, prefix: string, folder: string): Promise<Problem[]> {
  const problems: Problem[] = [];
  const report = (path: string, messages: Iterable<string>): void =>
    void problems.push(...problemsAt(prefix + path, messages));
  const read = async (path: string): Promise<string | undefined> => (await store.get(prefix + path))?.bytes.toString();
  let dialogue: Dialogue | undefined;
  let sessionId = isDialogueId(folder) ? folder : undefined;
  try {
    const text = await read(DIALOGUE_FILES.dialogue);
    if (text !== undefined) dialogue = parseDialogue(text, 'it');
    if (dialogue) sessionId = sessionIdOf(folder, dialogue);
  } catch (error) {
    if (!hasCode(error, 'malformed')) throw error;
    report(DIALOGUE_FILES.dialogue, [messageOf(error)]);
  }
  const last = dialogue && lastRoundOf(dialogue);

  async function check(path: string, round: number | undefined): Promise<void> {
    const text = await read(path);
    const status = dialogue && round ? statusOf(dialogue, round) : undefined;
    const expected = { round, status, sessionId };
    report(path, text === undefined ? ['it is missing'] : checkSummary(text, expected));
  }

  if (last !== 0) await check(DIALOGUE_FILES.summary, last);
  const snapshots = (await listKeys(store, prefix + DIALOGUE_FILES.snapshots)).map(roundOfSnapshot).filter(Boolean);
  const isOurs = (await readDialogueState(store, prefix)) !== null;
  // Another program's folder need have no snapshots.
  const rounds =
    last !== undefined && (isOurs || snapshots.length)
      ? Array.from({ length: last }, (_, index) => index + 1)
      : snapshots;
  for (const round of rounds) await check(snapshotPath(round), round);
  for (const round of snapshots)
    if (!rounds.includes(round)) report(snapshotPath(round), ['the dialogue has no such round']);
  if (isOurs && dialogue && !problems.length && !(await loadCurrentSummary(store, prefix))) {
    report(DIALOGUE_FILES.summary, [
      'it or dialogue.json has changed since it was written; run gistree dialogue again',
    ]);
  }
  return problems;
}

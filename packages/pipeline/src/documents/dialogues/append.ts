import { GistreeError, type Store } from '@gistree/core';
import {
  type Dialogue,
  dialogueIdAt,
  dialogueSchema,
  type Entry,
  isDialogueId,
  lastRoundOf,
} from '@gistree/dialogue/schema';
import { listKeys, readVersioned } from '../../store/json.ts';
import { KEYS } from '../../store/keys.ts';
import { DIALOGUE_FILES } from './state.ts';

// Dialogues that come through the API. Here alone is a dialogue.json written.

const keyOf = (sessionId: string): string => KEYS.dialogue(sessionId) + DIALOGUE_FILES.dialogue;
const format = (dialogue: Dialogue): string => `${JSON.stringify(dialogue, null, 2)}\n`;

async function readStored(store: Store, sessionId: string): Promise<{ value: Dialogue; version: string }> {
  const stored = isDialogueId(sessionId) ? await readVersioned(store, keyOf(sessionId), dialogueSchema) : null;
  if (!stored) throw new GistreeError('not_found', `The archive has no dialogue ${sessionId}`);
  return stored;
}

export const loadDialogue = async (store: Store, sessionId: string): Promise<Dialogue> =>
  (await readStored(store, sessionId)).value;

/** The newest first. */
export async function listDialogues(store: Store): Promise<string[]> {
  const keys = await listKeys(store, KEYS.dialogues);
  return keys
    .map((key) => key.split('/')[1] ?? '')
    .filter((sessionId, index) => keys[index] === keyOf(sessionId))
    .reverse();
}

/** Gives its session id: the one asked for, or else the first free second from now. Asking again for the same does no harm. */
export async function createDialogue(store: Store, dialogue: Dialogue, wanted?: string): Promise<string> {
  for (let time = Date.now(); ; time += 1000) {
    const sessionId = wanted ?? dialogueIdAt(new Date(time));
    if (await store.putIf(keyOf(sessionId), format(dialogue), null)) return sessionId;
    if (!wanted) continue;
    if ((await loadDialogue(store, wanted)).question === dialogue.question) return wanted;
    throw new GistreeError('conflict', `${wanted} is already a dialogue about another question`);
  }
}

async function changeDialogue(
  store: Store,
  sessionId: string,
  change: (dialogue: Dialogue) => Dialogue,
): Promise<void> {
  for (;;) {
    const { value, version } = await readStored(store, sessionId);
    const next = change(value);
    if (next === value || (await store.putIf(keyOf(sessionId), format(next), version))) return;
  }
}

/** Takes the next round, or an exact repeat of a stored one. Anything else is a conflict. */
export function appendRound(
  store: Store,
  sessionId: string,
  round: number,
  entries: Omit<Entry, 'round'>[],
): Promise<void> {
  const said = (all: Omit<Entry, 'round'>[]): string =>
    JSON.stringify(all.map(({ role, content, consensus }) => [role, content, !!consensus]));
  return changeDialogue(store, sessionId, (stored) => {
    const { metadata, dialogue } = stored;
    const last = lastRoundOf(stored);
    const refuse = (reason: string): GistreeError =>
      new GistreeError('conflict', `Round ${round} cannot be added: ${reason}`);
    if (round <= last && said(dialogue.filter((entry) => entry.round === round)) === said(entries)) return stored;
    if (round <= last) throw refuse('it is already stored, with other entries');
    if (metadata.status === 'completed') throw refuse('the dialogue has ended');
    if (round !== last + 1) throw refuse(`the next is round ${last + 1}`);
    if (metadata.max_rounds !== -1 && round > metadata.max_rounds)
      throw refuse(`the limit is ${metadata.max_rounds} rounds`);
    return { ...stored, dialogue: [...dialogue, ...entries.map((entry) => ({ round, ...entry }))] };
  });
}

export function endDialogue(store: Store, sessionId: string): Promise<void> {
  return changeDialogue(store, sessionId, (stored) => {
    if (!stored.dialogue.length) throw new GistreeError('conflict', `${sessionId} has no rounds yet`);
    return stored.metadata.status === 'completed'
      ? stored
      : { ...stored, metadata: { ...stored.metadata, status: 'completed' } };
  });
}

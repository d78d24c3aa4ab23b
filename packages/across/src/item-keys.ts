// A key is a meeting's day, a hash of its session id, and a hash of the sentence that the item rests on.
import { at, dayOfSession, digest, ITEM_KINDS, type Item, lettersOf, type MeetingRecord } from '@gistree/core';
import { folded } from '@gistree/search/names';

export const ITEM_KEY = /^(\d{4})(\d\d)(\d\d)-[\da-f]{4}-[\da-f]{6}$/;

/** What the keys of a meeting's items start with. */
export const keyStartOf = (sessionId: string): string =>
  `${dayOfSession(sessionId).replaceAll('-', '')}-${digest(sessionId).slice(0, 4)}-`;

export const evidencePartOf = (key: string): string => key.slice(key.lastIndexOf('-') + 1);

/** Engines quote more or less of a sentence, so the whole of it counts. */
function groundsOf({ utterances, sourceLabels }: MeetingRecord, { evidence }: Item): string {
  const { utterance, quote } = at(evidence, 0);
  const { text, speaker } = at(utterances, utterance);
  let start = text.indexOf(quote) + Math.max(0, quote.search(/[\p{L}\p{N}]/u));
  const sentence = text.split(/(?<=[.!?]\s|[。！？])/).find((one) => {
    start -= one.length;
    return start < 0;
  });
  return lettersOf(folded(`${(sourceLabels ? sourceLabels[utterance] : speaker) ?? ''} ${sentence ?? quote}`));
}

/** A key that is not yet `taken`, and then is. */
export function freeKey(sessionId: string, seed: string, taken: Set<string>): string {
  for (let attempt = 0; ; attempt++) {
    const key = keyStartOf(sessionId) + digest(`${seed} ${attempt}`).slice(0, 6);
    if (taken.has(key)) continue;
    taken.add(key);
    return key;
  }
}

/** Each item's key by its id, as its evidence alone gives it. */
export function keysOf(record: MeetingRecord): Map<string, string> {
  const taken = new Set<string>();
  return new Map(
    ITEM_KINDS.flatMap((kind) =>
      record[kind].map((item) => [item.id, freeKey(record.sessionId, `${kind} ${groundsOf(record, item)}`, taken)]),
    ),
  );
}

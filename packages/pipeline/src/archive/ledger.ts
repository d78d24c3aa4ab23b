import { failureSchema, readOptionsSchema, type Store } from '@gistree/core';
import { joiningSchema, surveySchema } from '@gistree/readers/grouping';
import { z } from 'zod';
import { readJson, readReplaceable, unlessDamaged } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { traceSchema } from './state.ts';

/** One conversation of a file, or one part that gave none. */
const partSchema = z.object({
  key: z.string(),
  skipped: z.string().optional(),
  duplicateOf: z.string().optional(),
  /** The session id of the meeting that it is a part of. */
  partOf: z.string().optional(),
  /** The place of another file that is a better export of the same meeting. */
  betterPlace: z.string().optional(),
  error: failureSchema.optional(),
});

/** A null session id means that the meeting was removed; its trace then tells an edit of it from a new meeting. */
const knownMeetingSchema = traceSchema.extend({
  key: z.string(),
  identity: z.string(),
  sessionId: z.string().nullable(),
  /** The identity of the newer or fuller text that the meeting held instead. */
  yieldsTo: z.string().optional(),
});

/** What a file is grouped by. `stamp` covers the file and the way to read it. */
export const keptSurveySchema = z.object({ stamp: z.string(), survey: surveySchema.nullable() });

/** What a source held when it was last read. It is written after its meetings, so it never claims unfinished work. */
export const ledgerSchema = z.object({
  place: z.string(),
  /** Both cover the other files of its meeting too. They are empty while some of the file's conversations are still to be done. */
  stamp: z.string(),
  sha256: z.string(),
  /** Its meeting was made from all the files that belong to it, and named by its folders. */
  isGrouped: z.boolean().optional(),
  /** The name that it was once seen to share with the files of other days. */
  series: z.string().optional(),
  /** The read options that last worked; a forgotten flag falls back on them. */
  options: readOptionsSchema,
  /** Everything that could make a failed reading go differently. */
  conditions: z.string(),
  /** Taken while the file was at hand, so that it is not fetched again when a neighbour turns up. */
  survey: keptSurveySchema.optional(),
  /** If it was last one of the other files of a transcript's meeting. */
  joining: joiningSchema.optional(),
  parts: z.array(partSchema),
  /** Kept when a conversation is gone or unreadable, so that it gets its id back. */
  meetings: z.array(knownMeetingSchema),
});

export type KeptSurvey = z.infer<typeof keptSurveySchema>;
export type Part = z.infer<typeof partSchema>;
export type KnownMeeting = z.infer<typeof knownMeetingSchema> & { isMember?: boolean };
export type Ledger = z.infer<typeof ledgerSchema>;

/** By key. One of a meeting's other files is known by its own trace, and not by the meeting's. */
export function knownMeetingsOf(ledger: Ledger | null): Map<string, KnownMeeting> {
  const own = ledger?.joining && { ...traceSchema.parse(ledger.joining.own), isMember: true };
  return new Map(ledger?.meetings.map((meeting) => [meeting.key, { ...meeting, ...own }]));
}

export const readLedger = (store: Store, place: string): Promise<Ledger | null> =>
  unlessDamaged(readJson(store, KEYS.ledger(place), ledgerSchema), null);

/** Writes over what `change` was given, and over nothing newer. With `isNew`, the first try takes there to be none. */
export async function changeLedger(
  store: Store,
  place: string,
  change: (before: Ledger | null) => Ledger,
  isNew = false,
): Promise<void> {
  const key = KEYS.ledger(place);
  for (let isFirst = true; ; isFirst = false) {
    const found = isFirst && isNew ? null : await readReplaceable(store, key, ledgerSchema);
    if (await store.putIf(key, JSON.stringify(change(found?.value ?? null)), found?.version ?? null)) return;
  }
}

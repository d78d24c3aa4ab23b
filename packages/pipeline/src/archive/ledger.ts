import { failureSchema, readOptionsSchema, type Store } from '@gistree/core';
import { z } from 'zod';
import { readJson, unlessDamaged } from '../store/json.ts';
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
  parts: z.array(partSchema),
  /** Kept when a conversation is gone or unreadable, so that it gets its id back. */
  meetings: z.array(knownMeetingSchema),
});

export type Part = z.infer<typeof partSchema>;
export type KnownMeeting = z.infer<typeof knownMeetingSchema>;
export type Ledger = z.infer<typeof ledgerSchema>;

export const readLedger = (store: Store, place: string): Promise<Ledger | null> =>
  unlessDamaged(readJson(store, KEYS.ledger(place), ledgerSchema), null);

import {
  digest,
  hasCode,
  inTimeZone,
  noteOptionsSchema,
  parseJson,
  type Store,
  type StoredObject,
  type Transcript,
} from '@gistree/core';
import { z } from 'zod';
import { KEYS } from '../store/keys.ts';

/** What lists of meetings show, so that they need not read records. */
export const listingSchema = z.object({
  sessionId: z.string(),
  title: z.string(),
  date: z.string().nullable(),
  series: z.string().nullable().optional(),
  status: z.enum(['complete', 'partial']),
  cutShort: z.boolean().optional().describe('It is partial because its source broke off'),
  engine: z.string(),
  headline: z.string(),
  duration: z.number().nullable().describe('Seconds'),
  speakers: z.int(),
  decisions: z.int().nullable().describe('How many clear ones; null when items were not looked for'),
  actionItems: z.int().nullable(),
  summaryTokens: z.int(),
  tokens: z.int().describe('Of the whole packet'),
});

const writtenSchema = z.object({
  at: z.string(),
  /** The batch that wrote it, and which try of that batch. */
  by: z.string(),
  attempt: z.int(),
  /** Covers what the identity does not: the title, the times, the series and the other files. */
  details: z.string(),
  sourceSha256: z.string(),
  options: noteOptionsSchema,
  versions: z.record(z.string(), z.int()),
  /** The offline engine stood in for the model somewhere. Absent: as its status says. */
  hasGaps: z.boolean().optional(),
  /** A mark for each file of ours that may be in the store. Any other file in the packet is a person's. */
  marks: z.array(z.string()),
  listing: listingSchema,
});

/** A date and a few hashes, by which a conversation is known where its speech is not kept. */
export const traceSchema = z.object({ date: z.string().nullable(), sketch: z.array(z.int()) }).partial();

/** Making this object claims the session id. `written` is true of the packet only while the packet has its index. */
export const stateSchema = z.object({
  sessionId: z.string(),
  identity: z.string(),
  /** Of the texts that edits have replaced, so that removing the meeting bars those too. */
  formerIdentities: z.array(z.string()).default([]),
  /** Of each of its files alone, now or earlier, if it has had several. */
  pieces: z.array(z.string()).optional(),
  /** The source, and the conversation in it, that the meeting was last read from. */
  origin: z.string(),
  /** When its text was taken from its source, in milliseconds since the epoch. A text taken earlier never replaces it. */
  readAt: z.number().default(0),
  /** The length of its text, if that broke off. */
  cutAt: z.int().optional(),
  /** Of its first text. It stands in while there is no record. */
  trace: traceSchema.optional(),
  written: writtenSchema.optional(),
  /** A hash of a model's verdicts on its follow-ups. */
  judged: z.string().optional(),
  /** Its removal has begun, and ends when this object is deleted. */
  isRemoved: z.boolean().optional(),
});

/** Who wrote a meeting, and how. With its listing, that is all that decides whether it needs work. */
const madeSchema = writtenSchema.pick({ by: true, attempt: true, options: true, versions: true, hasGaps: true });
export const makingSchema = madeSchema.extend({ origin: z.string(), identity: z.string().optional() });

/** As much of a state as a rerun looks at. */
export const briefStateSchema = stateSchema.pick({ sessionId: true, origin: true, identity: true }).extend({
  written: madeSchema.extend({ listing: listingSchema.pick({ date: true, status: true, cutShort: true }) }).optional(),
});

export type Listing = z.infer<typeof listingSchema>;
export type Written = z.infer<typeof writtenSchema>;
export type MeetingState = z.infer<typeof stateSchema>;
export type BriefState = z.infer<typeof briefStateSchema>;

/** A damaged state still holds its id, and counts as never written, so its source writes it again. */
export function parseState(sessionId: string, { bytes }: StoredObject): MeetingState {
  try {
    return parseJson(stateSchema, bytes.toString(), sessionId);
  } catch (error) {
    if (!hasCode(error, 'malformed')) throw error;
    return { sessionId, identity: '', formerIdentities: [], origin: '', readAt: 0 };
  }
}

export async function readState(store: Store, sessionId: string): Promise<MeetingState | null> {
  const object = await store.get(KEYS.state(sessionId));
  return object && parseState(sessionId, object);
}

/** Two conversations are one meeting when their text and date are the same. */
export const identityOf = ({ text, date }: Pick<Transcript, 'text' | 'date'>): string =>
  digest(`${date && inTimeZone(date, 'UTC')}\n${text}`);

export function detailsOf({ title, utterances, series, sources = [] }: Transcript): string {
  const others = sources.slice(1).map(({ name, sha256 }) => name + sha256);
  return digest(
    JSON.stringify([title, utterances.map(({ start, end }) => [start, end]), ...(series ? [series] : []), ...others]),
  );
}

/** A packet's files are named by their paths in it. */
export const markAt = (sessionId: string, key: string, content: string | Uint8Array): string =>
  digest(`${key.replace(KEYS.packet(sessionId), '')}\n${digest(content)}`).slice(0, 16);

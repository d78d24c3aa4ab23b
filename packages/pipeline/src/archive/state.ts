import { digest, ENGINES, inTimeZone, noteOptionsSchema, type Store, type Transcript } from '@gistree/core';
import { z } from 'zod';
import { ENGINE_TABLE, engineNameOf } from '../engines/index.ts';
import { readJson, unlessDamaged } from './json.ts';
import { KEYS } from './keys.ts';

/** Raise a stage's number when its output changes: `run` then counts older meetings as outdated, and `--refresh` redoes them. */
export const STAGE_VERSIONS = {
  read: 1,
  tree: 1,
  ...Object.fromEntries(ENGINES.map((name) => [name, ENGINE_TABLE[name].version])),
  packet: 1,
};

/** What lists of meetings show, so that they need not read records. */
export const listingSchema = z.object({
  sessionId: z.string(),
  title: z.string(),
  date: z.string().nullable(),
  status: z.enum(['complete', 'partial']),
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
  /** Covers what the identity does not: the title and the times. */
  details: z.string(),
  sourceSha256: z.string(),
  options: noteOptionsSchema,
  versions: z.record(z.string(), z.int()),
  /** A mark for each packet file of ours that may be in the store. Any other file there is a person's. */
  marks: z.array(z.string()),
  listing: listingSchema,
});

/** Making this object claims the session id. `written` is true of the packet only while the packet has its index. */
export const stateSchema = z.object({
  sessionId: z.string(),
  identity: z.string(),
  /** Of the texts that edits have replaced, so that removing the meeting bars those too. */
  formerIdentities: z.array(z.string()).default([]),
  /** The source, and the conversation in it, that the meeting was last read from. */
  origin: z.string(),
  written: writtenSchema.optional(),
  /** Its removal has begun, and ends when this object is deleted. */
  isRemoved: z.boolean().optional(),
});

/** Who wrote a meeting, and how. With its listing, that is all that decides whether it needs work. */
export const makingSchema = writtenSchema
  .pick({ by: true, attempt: true, options: true, versions: true })
  .extend({ origin: z.string() });

/** Which meeting holds a text. Null: it was removed, and stays so. */
export const pointerSchema = z.object({ sessionId: z.string().nullable() });

export type Listing = z.infer<typeof listingSchema>;
export type Written = z.infer<typeof writtenSchema>;
export type MeetingState = z.infer<typeof stateSchema>;

/** As much of a state as a rerun looks at. */
export interface BriefState extends Pick<MeetingState, 'sessionId' | 'origin'> {
  written?: Pick<Written, 'by' | 'attempt' | 'options' | 'versions'> & { listing: Pick<Listing, 'date' | 'status'> };
}

/** A damaged state still holds its id, and counts as never written, so its source writes it again. */
export const readState = (store: Store, sessionId: string): Promise<MeetingState | null> =>
  unlessDamaged(readJson(store, KEYS.state(sessionId), stateSchema), {
    sessionId,
    identity: '',
    formerIdentities: [],
    origin: '',
  });

/** Two conversations are one meeting when their text and date are the same. */
export const identityOf = ({ text, date }: Pick<Transcript, 'text' | 'date'>): string =>
  digest(`${date && inTimeZone(date, 'UTC')}\n${text}`);

export const detailsOf = ({ title, utterances }: Transcript): string =>
  digest(JSON.stringify([title, utterances.map(({ start, end }) => [start, end])]));

export const markOf = (path: string, content: string | Uint8Array): string =>
  digest(`${path}\n${digest(content)}`).slice(0, 16);

export function outdatedStages({ versions, options }: Pick<Written, 'versions' | 'options'>): string[] {
  const current: Written['versions'] = STAGE_VERSIONS;
  const used = ['read', 'tree', engineNameOf(options), 'packet'];
  return used.filter((stage) => (versions[stage] ?? 0) < (current[stage] ?? 0));
}

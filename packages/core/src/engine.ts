import { z } from 'zod';
import type { Utterance } from './model/conversation.ts';
import { findingSchema, findingsSchema, remarkSchema } from './model/items.ts';
import { gapSchema } from './model/record.ts';
import type { Usage } from './model/report.ts';
import { noteSchema, type Outline, type Window } from './model/tree.ts';

/** All that an engine sees of a meeting. */
export interface Meeting {
  title: string;
  /** YYYY-MM-DD, or null when it is unknown; due dates resolve against it. */
  day: string | null;
  utterances: readonly Utterance[];
  outline: Outline;
}

const caveats = { gaps: z.array(gapSchema), warnings: z.array(z.string()) };

/** A topic that is only greetings or goodbyes is joined to its neighbour. */
const topicNoteSchema = noteSchema.extend({ isSmallTalk: z.boolean().optional() });

export const windowNotesSchema = z.object({
  /** One for each of the window's leaves, in order. */
  leaves: z.array(topicNoteSchema),
  /** Null when the engine does not know the language. Utterance indexes count from the meeting's start. */
  findings: findingsSchema.nullable(),
  sentiment: z.array(remarkSchema).nullable(),
  /** Remarks that answer or withdraw something from before what was read. Absent if the whole meeting was read at once. */
  followUps: z.array(findingSchema).optional(),
  /** How many of a model's items had no quote in the transcript. */
  dropped: z.int().optional(),
  ...caveats,
});

export const meetingNotesSchema = z.object({
  summary: z.string(),
  /** By path: every inner node, and any leaf for which the whole meeting suggests a better note. */
  nodes: z.record(z.string(), noteSchema),
  /** One for each of the outline's topics, in order. */
  topics: z.array(topicNoteSchema),
  /** The windows' findings, merged; null when no window was searched. */
  findings: findingsSchema.nullable(),
  ...caveats,
});

export type TopicNote = z.infer<typeof topicNoteSchema>;
export type WindowNotes = z.infer<typeof windowNotesSchema>;
export type MeetingNotes = z.infer<typeof meetingNotesSchema>;

/** What the pipeline lends an engine that pays for its answers. */
export interface Account {
  /** The answer kept under `key`, or else that of `ask`, which is then kept. Two askers of one key ask once. */
  remember(key: string, ask: () => Promise<string>): Promise<string>;
  /**
   * Waits until the rate limits and the cost cap allow a call that uses at most `most`, and makes it.
   * The call reports what it really used, even if it then throws, and gives up when `cancelled` fires.
   */
  spend<T>(most: Usage, call: (report: (used: Usage) => void, cancelled: AbortSignal) => Promise<T>): Promise<T>;
  /** Keeps every worker from calling for a while, as a server's Retry-After asks. */
  pause(milliseconds: number): Promise<void>;
}

/**
 * Writes words; code owns the structure. Either method may throw `model_failed`: the offline engine then stands in,
 * and the meeting is partial. Usage is reported through the account.
 */
export interface Engine {
  /** The most transcript that one window should hold. */
  readonly windowTokens: number;
  summarize(meeting: Meeting, window: Window, account: Account): Promise<WindowNotes>;
  /** `notes` has one entry for each of the outline's windows. */
  combine(meeting: Meeting, notes: readonly WindowNotes[], account: Account): Promise<MeetingNotes>;
}

/** One request for structured output. */
export interface Prompt<Answer> {
  /** Names the schema for the server: letters, digits and underscores. */
  name: string;
  instructions: string;
  /** Other people's text. It is data, and never part of the instructions. */
  input: string;
  /** An object whose every property is required: nullable, never optional. */
  schema: z.ZodType<Answer>;
  maxOutputTokens: number;
}

/** A language model with its account: answers are validated, paid for within the limits, and kept. */
export interface Model {
  /** The most tokens of a prompt and its answer together. */
  readonly contextTokens: number;
  /** Throws `model_failed` when no valid answer can be had. */
  ask<Answer>(prompt: Prompt<Answer>): Promise<Answer>;
}

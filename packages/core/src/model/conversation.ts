import { z } from 'zod';

export const MAX_UTTERANCE_WORDS = 200;

export const utteranceSchema = z.object({
  speaker: z.string().nullable(),
  start: z.number().nullable().describe('Seconds into the recording'),
  end: z.number().nullable(),
  text: z.string().describe('Speech alone, without label or markup'),
  day: z.string().optional().describe('In a chat of several days, the day of a message that is not of the first'),
  channel: z
    .enum(['chat', 'notes'])
    .optional()
    .describe("Typed in the meeting's chat, or written as notes; absent for talk"),
});

export const sourceRoleSchema = z.enum(['transcript', 'copy', 'chat', 'notes']);

export const conversationSchema = z.object({
  title: z.string(),
  date: z.string().nullable().describe('ISO 8601: a day, a time as written, or a time with a zone'),
  series: z.string().nullable().optional().describe('The recurring meeting that this is one of'),
  source: z.object({ name: z.string(), format: z.string(), sha256: z.string() }),
  sources: z
    .array(z.object({ name: z.string(), role: sourceRoleSchema, sha256: z.string() }))
    .optional()
    .describe('The files that it was made from, with `source` first'),
  utterances: z.array(utteranceSchema),
  warnings: z.array(z.string()),
  cutShort: z.boolean().optional().describe('The source broke off, so the end is missing'),
});

export const offsetsSchema = z
  .array(z.int())
  .describe('Where each utterance starts in the conversation text, its label included, in UTF-16 code units');

/**
 * A conversation with the one string that its tree gives back. `offsets` ascend strictly from 0, so the utterances
 * tile the text: labels, headers and white space belong to a neighbouring utterance.
 */
export const transcriptSchema = conversationSchema.extend({ text: z.string(), offsets: offsetsSchema });

/** Utterances by index, inclusive. */
export const spanSchema = z.object({ first: z.int(), last: z.int() });

export type Utterance = z.infer<typeof utteranceSchema>;
export type SourceRole = z.infer<typeof sourceRoleSchema>;
export type Conversation = z.infer<typeof conversationSchema>;
export type Transcript = z.infer<typeof transcriptSchema>;
export type Span = z.infer<typeof spanSchema>;

export interface Turn extends Span {
  speaker: string | null;
  channel?: Utterance['channel'];
}

/** Chat and notes can be searched and quoted, but count in no measure of who spoke, or for how long. */
export const isTalk = ({ channel }: Pick<Utterance, 'channel'>): boolean => channel === undefined;

/** One speaker's consecutive utterances in one channel. */
export function turnsOf(utterances: readonly Pick<Utterance, 'speaker' | 'channel'>[]): Turn[] {
  const turns: Turn[] = [];
  utterances.forEach(({ speaker, channel }, index) => {
    const turn = turns.at(-1);
    if (turn?.speaker === speaker && turn.channel === channel) turn.last = index;
    else turns.push({ speaker, first: index, last: index, ...(channel && { channel }) });
  });
  return turns;
}

/** Seconds from the first spoken word to the last, or null without times. */
export function durationOf(utterances: readonly Utterance[]): number | null {
  let [first, last] = [Infinity, -Infinity];
  for (const { start, end, channel } of utterances) {
    if (start === null || channel) continue;
    first = Math.min(first, start);
    last = Math.max(last, end ?? start);
  }
  return first === Infinity ? null : last - first;
}

/** Those who talked, in the order in which they first did. */
export function speakersOf(utterances: readonly Utterance[]): string[] {
  const speakers = new Set<string>();
  let previous: string | null = null;
  for (const { speaker, channel } of utterances) {
    if (channel) continue;
    if (speaker !== null && speaker !== previous) speakers.add(speaker);
    previous = speaker;
  }
  return [...speakers];
}

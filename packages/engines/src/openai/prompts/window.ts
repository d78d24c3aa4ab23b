import { z } from 'zod';
import { NOTE_STYLE, ONLY_DATA, upTo, type Wishes, wishesOf } from './common.ts';
import { numberedNotesSchema } from './numbered.ts';

const BACKGROUND = ' [Background] only helps you to follow it: take no notes or quotes from there.';
const WRITTEN = ' Lines marked (chat) or (notes) were typed, so trust their spelling of names and numbers.';

/** What the input has besides talk. The instructions speak only of what is there. */
export interface Extras {
  hasBackground: boolean;
  hasWritten: boolean;
}

export const windowInstructions = (wishes: Wishes, { hasBackground, hasWritten }: Extras): string =>
  `You take the minutes of a meeting. You get all or some of its transcript, in numbered parts such as [1]. It may have speech recognition errors.${hasWritten ? WRITTEN : ''}${hasBackground ? BACKGROUND : ''} ${ONLY_DATA} Report only what was said.

parts: one entry for every part, in order.
${NOTE_STYLE}

items: what a reader who missed the meeting needs, each once. Having none is normal. The kinds:
- action: work that someone took on or was given, to do after the meeting.
- decision: a choice that was settled. If it is changed later on, give only the final one.
- question: one that matters to the work, not small talk or rhetoric.
- idea: a proposal that was neither adopted nor rejected.
- followup: an answer to a question, or the withdrawal of a decision or task, from before this text begins.
The fields:
- quote: the words that show it, 4 to 25 in a row, copied exactly from one speaker in that part. Never translate or tidy a quote: an item whose quote is not found is discarded.
- text: one sentence that is clear on its own: name the thing, never "the proposal".
- reply: a quote of a question's answer, or of the agreement to an action or decision.
- answer: a question's answer, in one sentence of your own.
- who: the person, or the group in the words used, who will do the action or made the decision.
- due: the words used for an action's deadline, copied exactly.
- why: the reason given for a decision.
- tentative: true if an action or decision was hedged, conditional or provisional.
- sure: false only if you may have misunderstood.
Use null for anything that was not said. Never guess.

moods: the few remarks that show clear feeling, each with an exact quote.

${wishesOf(wishes, 'transcript')}`;

/** Strict servers send every field. Others leave out what is null, which is not worth a second call. */
const said = (characters: number): z.ZodType<string | null> => upTo(characters).nullable().default(null);

// The quote comes before the claim, so that the model writes the claim from the quote.
const itemSchema = z.object({
  part: z.int(),
  quote: upTo(200),
  kind: z.enum(['action', 'decision', 'question', 'idea', 'followup']),
  text: upTo(200),
  reply: said(200),
  answer: said(250),
  who: said(100),
  due: said(50),
  why: said(150),
  tentative: z.boolean().default(false),
  sure: z.boolean().default(true),
});

const moodSchema = z.object({
  part: z.int(),
  quote: upTo(200),
  mood: z.enum(['delighted', 'pleased', 'uneasy', 'upset']),
});

/** The lists have ends, because a small model would otherwise repeat itself until its answer is cut off. */
export const windowAnswerSchema = (parts: number, mostItems: number): z.ZodType<WindowAnswer> =>
  z.object({
    parts: numberedNotesSchema(parts),
    items: z.array(itemSchema).meta({ maxItems: mostItems }),
    moods: z
      .array(moodSchema)
      .meta({ maxItems: parts + 2 })
      .default([]),
  });

export type Claim = z.infer<typeof itemSchema>;

export interface WindowAnswer {
  parts: z.infer<ReturnType<typeof numberedNotesSchema>>;
  items: Claim[];
  moods: z.infer<typeof moodSchema>[];
}

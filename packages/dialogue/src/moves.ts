import { z } from 'zod';

export const ACTS = ['propose', 'ask', 'object', 'reject', 'accept', 'resolve', 'withdraw'] as const;

/** One thing that an agent does to the debate. Engines only find moves; the ledger decides what follows from them. */
const moveSchema = z.object({
  /** Also the id of the point that the move makes. */
  id: z.string(),
  /** Which of the round's entries, from 0. */
  turn: z.int(),
  act: z.enum(ACTS),
  /** The point that it answers, opposes, accepts, resolves or withdraws. */
  target: z.string().nullable(),
  /** The proposal or agreement that a proposal would take the place of. */
  replaces: z.string().nullable(),
  text: z.string(),
  /** An exact part of the entry; null when the text is itself the agent's words. */
  quote: z.string().nullable(),
});

/** All that an engine made of a round. */
export const roundNotesSchema = z.object({
  moves: z.array(moveSchema),
  /** A model's account of the design as it stands, and of what to settle next. */
  narrative: z.string().nullable(),
  next: z.string().nullable(),
  warnings: z.array(z.string()),
});

export type Move = z.infer<typeof moveSchema>;
export type RoundNotes = z.infer<typeof roundNotesSchema>;

export const POINT_CHARACTERS = 320;

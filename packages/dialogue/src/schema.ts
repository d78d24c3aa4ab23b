import { GistreeError, parseJson } from '@gistree/core';
import { z } from 'zod';

export { roundNotesSchema } from './moves.ts';

export const entrySchema = z.object({
  round: z.int().positive(),
  role: z.string().regex(/\S/, 'a role needs a name'),
  timestamp: z.string().nullish(),
  content: z.string().describe('Markdown; empty when the turn crashed'),
  consensus: z.boolean().nullish(),
});

export const metadataSchema = z.object({
  created: z.string().optional(),
  status: z.enum(['in_progress', 'completed']).describe('Completed means ended, not agreed'),
  max_rounds: z
    .int()
    .refine((rounds) => rounds === -1 || rounds > 0, 'a positive number, or -1 for no limit')
    .describe('-1 means no limit'),
});

export const dialogueSchema = z.object({
  metadata: metadataSchema,
  question: z.string().regex(/\S/, 'the question is blank'),
  adr: z.unknown().optional(),
  dialogue: z.array(entrySchema),
});

export const statusSchema = z.enum(['IN_PROGRESS', 'CONVERGED', 'FAILED']);

export type Entry = z.infer<typeof entrySchema>;
export type Dialogue = z.infer<typeof dialogueSchema>;
export type Status = z.infer<typeof statusSchema>;

/** `session_YYYYMMDD_HHMMSS`, of a time that exists. */
export function isDialogueId(name: string): boolean {
  const time = name.replace(/^session_(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)(\d\d)$/, '$1-$2-$3T$4:$5:$6.000Z');
  return time !== name && new Date(time).toJSON() === time;
}

export const dialogueIdSchema = z.string().refine(isDialogueId, 'not a session id such as session_20250314_093000');

export const dialogueIdAt = (time: Date): string =>
  `session_${time.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_')}`;

/** Its folder's name if that is an id, or else the time at which it says that it began. */
export function sessionIdOf(folder: string, { metadata, dialogue }: Dialogue): string {
  const began = (metadata.created ?? dialogue[0]?.timestamp ?? '').match(/\d+/g) ?? [];
  const [day, time] = [began.slice(0, 3).join(''), began.slice(3, 6).join('').padEnd(6, '0')];
  const sessionId = [folder, `session_${day}_${time}`].find(isDialogueId);
  if (sessionId) return sessionId;
  const remedy = 'give metadata.created, such as 2025-03-14T09:30:00, or name its folder session_YYYYMMDD_HHMMSS';
  throw new GistreeError('malformed', `the dialogue in ${folder} has no time for its session id: ${remedy}`);
}

export const lastRoundOf = ({ dialogue }: Dialogue): number => dialogue.at(-1)?.round ?? 0;

/** Also checks that the rounds count up from 1. */
export function parseDialogue(text: string, what: string): Dialogue {
  const parsed = parseJson(dialogueSchema, text, what);
  let previous = 0;
  for (const [index, { round }] of parsed.dialogue.entries()) {
    if (round !== previous && round !== previous + 1) {
      const fault = round < previous ? `goes back from round ${previous}` : `skips round ${previous + 1}`;
      throw new GistreeError('malformed', `${what} ${fault}: entry ${index + 1} is in round ${round}`);
    }
    previous = round;
  }
  return parsed;
}

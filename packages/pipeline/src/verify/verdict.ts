import { z } from 'zod';

const problemSchema = z.object({ path: z.string().describe('The file, packet or meeting'), message: z.string() });

export const verificationSchema = z.object({
  ok: z.boolean(),
  kind: z.enum(['archive', 'packet', 'tree', 'dialogue', 'hierarchy']),
  checked: z.int().describe('How many meetings, or other things, were looked at'),
  faults: z.array(problemSchema),
  warnings: z.array(problemSchema),
});

export type Problem = z.infer<typeof problemSchema>;
export type Verification = z.infer<typeof verificationSchema>;
export type Verdict = Omit<Verification, 'ok'>;

export const problemsAt = (path: string, messages: Iterable<string>): Problem[] =>
  Array.from(messages, (message) => ({ path, message }));

import { formatCount, GistreeError, messageOf } from '@gistree/core';
import type { Archive } from '@gistree/pipeline';
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type Draft, fitted } from './budget.ts';

const [FEWEST_TOKENS, MOST_TOKENS] = [1000, 25_000];

export interface Setup {
  archive: Archive;
  version: string;
  /** The most tokens of a reply, unless a call says otherwise. */
  budget: number;
  onError(error: Error): void;
}

/** A tool only reads: over HTTP, a key that cannot write may call every one. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  title: string;
  /** Tells an agent when to use it. */
  description: string;
  input: Input;
  output: Output;
  run(archive: Archive, input: z.output<Input>): Promise<Draft<z.input<Output>>>;
}

export const tool = <Input extends z.ZodObject, Output extends z.ZodObject>(entry: Tool<Input, Output>): Tool => entry;

const remarks = {
  notice: z.string(),
  more: z.string().optional().describe('What was left out, and how to get it'),
};

export function addTool(server: McpServer, name: string, entry: Tool, { archive, budget, onError }: Setup): void {
  const { title, description, input, output, run } = entry;
  const maxTokens = z
    .int()
    .min(FEWEST_TOKENS)
    .max(MOST_TOKENS)
    .optional()
    .describe(`The reply's budget (default: ${formatCount(budget)})`);
  server.registerTool(
    name,
    {
      title,
      description,
      // Strict, so that a misspelt filter is refused and not ignored.
      inputSchema: z.strictObject({ ...input.shape, maxTokens }),
      outputSchema: output.extend(remarks),
      annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    async ({ maxTokens, ...given }) => {
      try {
        const draft = await run(archive, given);
        // Parsing keeps only the fields that the tool promises.
        return fitted({ ...draft, take: (count) => output.parse(draft.take(count)) }, Number(maxTokens ?? budget));
      } catch (error) {
        if (!(error instanceof GistreeError)) onError(new Error(`${name}: ${messageOf(error)}`));
        return { isError: true, content: [{ type: 'text', text: messageOf(error) }] };
      }
    },
  );
}

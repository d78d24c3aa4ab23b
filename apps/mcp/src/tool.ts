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
  /** Without it, the tools that write are not offered. */
  allowsWrites?: boolean;
  onError(error: Error): void;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  title: string;
  /** Tells an agent when to use it. */
  description: string;
  writes?: true;
  input: Input;
  output: Output;
  run(archive: Archive, input: z.output<Input>, budget: number): Promise<Draft<z.input<Output>>>;
}

export const tool = <Input extends z.ZodObject, Output extends z.ZodObject>(entry: Tool<Input, Output>): Tool => entry;

const remarks = {
  notice: z.string(),
  more: z.string().optional().describe('What was left out, and how to get it'),
};

export function addTool(server: McpServer, name: string, entry: Tool, { archive, budget, onError }: Setup): void {
  const { title, description, writes, input, output, run } = entry;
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
      annotations: { readOnlyHint: !writes, destructiveHint: false, idempotentHint: !writes, openWorldHint: false },
    },
    async ({ maxTokens, ...given }) => {
      try {
        const tokens = Number(maxTokens ?? budget);
        const draft = await run(archive, given, tokens);
        // Parsing keeps only the fields that the tool promises.
        return fitted({ ...draft, take: (count) => output.parse(draft.take(count)) }, tokens);
      } catch (error) {
        if (!(error instanceof GistreeError)) onError(new Error(`${name}: ${messageOf(error)}`));
        return { isError: true, content: [{ type: 'text', text: messageOf(error) }] };
      }
    },
  );
}

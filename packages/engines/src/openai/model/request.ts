import { countTokens, digest, type Prompt, sum } from '@gistree/core';
import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** A prompt as a server gets it. */
export interface Request {
  name: string;
  messages: Message[];
  schema: JsonSchema;
  /** The same with its strings' lengths, for a server that takes them. */
  boundedSchema: JsonSchema;
  maxOutputTokens: number;
}

/** What a chat template adds to each message. */
const FRAME_TOKENS = 4;

/** Other models' tokenizers make up to about this many tokens of one of ours. */
export const TOKENIZER_MARGIN = 1.15;

/** Leaves out what strict servers refuse, or what only costs tokens. Answers are still checked against all of it. */
function strictSchemaOf(schema: z.ZodType, keepsLengths = false): JsonSchema {
  const { $schema: _, ...strict } = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      for (const keyword of ['minLength', 'default']) delete jsonSchema[keyword];
      if (!keepsLengths) delete jsonSchema.maxLength;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return strict;
}

/** A schema in few tokens. Some servers enforce a schema without showing it to the model, and some take none. */
function shapeOf(schema: JsonSchema | boolean | JsonSchema[] | undefined): string {
  if (typeof schema !== 'object' || Array.isArray(schema)) return 'any';
  const { anyOf, properties, type, description } = schema;
  const fields = Object.entries(properties ?? {}).map(([name, value]) => `"${name}": ${shapeOf(value)}`);
  const shape =
    anyOf?.map(shapeOf).join('|') ??
    schema.enum?.map((value) => JSON.stringify(value)).join('|') ??
    (properties ? `{${fields.join(', ')}}` : type === 'array' ? `[${shapeOf(schema.items as JsonSchema)}]` : null) ??
    [type ?? 'any'].flat().join('|');
  return description ? `${shape} (${description})` : shape;
}

export function requestOf({ name, instructions, input, schema, maxOutputTokens }: Prompt<unknown>): Request {
  const strict = strictSchemaOf(schema);
  const system = `${instructions}\n\nReply with one JSON object (${name}), on one line, and nothing else:\n${shapeOf(strict)}`;
  const messages: Message[] = [
    { role: 'system', content: system.toWellFormed() },
    { role: 'user', content: input.toWellFormed() },
  ];
  return { name, messages, schema: strict, boundedSchema: strictSchemaOf(schema, true), maxOutputTokens };
}

/** All that determines an answer. */
export const keyOf = (model: string, { messages, schema }: Request): string =>
  `${digest(JSON.stringify([model, messages, schema]))}.json`;

export const messageTokensOf = ({ messages }: Request): number =>
  sum(messages.map(({ content }) => countTokens(content) + FRAME_TOKENS));

export const inputTokensOf = (request: Request): number =>
  messageTokensOf(request) + countTokens(JSON.stringify(request.schema));

/** The tokens that a prompt leaves for its answer. A server that shows the model the schema has plenty to spare. */
export const roomAfter = (request: Request, contextTokens: number): number =>
  Math.floor(contextTokens - messageTokensOf(request) * TOKENIZER_MARGIN);

export const fits = (request: Request, contextTokens: number): boolean =>
  request.maxOutputTokens <= roomAfter(request, contextTokens);

import type { ChatCompletionCreateParamsNonStreaming as Body } from 'openai/resources/chat/completions';
import type { Setup } from '../setup.ts';
import type { Request } from './request.ts';

/** How a server likes to be asked. It starts as a guess from the model's name, and each refusal corrects it. */
export interface Dialect {
  format: 'json_schema' | 'json_object' | null;
  /** OpenAI's newer models refuse `max_tokens`, and Ollama reads nothing else. */
  limit: 'max_tokens' | 'max_completion_tokens';
  effort: 'none' | 'low' | null;
  /** Thinks before it answers, whatever it is told. */
  thinks: boolean;
  temperature: boolean;
  /** Ends the strings of a small model, which would ramble until its answer is cut off. */
  boundsStrings: boolean;
  /** Azure's structured output takes no `minItems` or `maxItems`. */
  boundsLists: boolean;
  /** Declines the prompt cache, whose writes cost extra and would never be read. */
  declinesCache: boolean;
}

/** Thinking counts against the limit on the answer. */
const THINKING_TOKENS = 4000;

export function guessDialect(model: string): Dialect {
  const isOpenAi = /^(gpt-\d|o\d)/.test(model);
  const generation = Number(/^gpt-(\d+(\.\d+)?)/.exec(model)?.[1] ?? Number.NaN);
  // gpt-oss cannot stop thinking, and Ollama silently takes `none` for its default, which is `medium`.
  const thinks = /gpt-oss/i.test(model);
  return {
    format: 'json_schema',
    limit: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    effort: thinks ? 'low' : generation < 5 ? null : 'none',
    thinks,
    temperature: !isOpenAi,
    boundsStrings: !isOpenAi,
    boundsLists: true,
    declinesCache: generation >= 5.6,
  };
}

/** The dialect to try after a server's complaint about a request, or null if it is about something else. */
export function correctDialect(dialect: Dialect, complaint: string): Dialect | null {
  const { format, limit, effort, temperature, declinesCache } = dialect;
  const names = (pattern: RegExp): boolean => pattern.test(complaint);
  if (declinesCache && names(/prompt_cache/)) return { ...dialect, declinesCache: false };
  if (dialect.boundsStrings && names(/maxLength|grammar/)) return { ...dialect, boundsStrings: false };
  if (dialect.boundsLists && names(/m(in|ax)_?items/i)) return { ...dialect, boundsLists: false };
  if (temperature && names(/temperature/)) return { ...dialect, temperature: false };
  if (effort && names(/reasoning.effort|think/i)) {
    return { ...dialect, effort: effort === 'none' ? 'low' : null, thinks: effort === 'none' };
  }
  if (complaint.includes(limit) && names(/unsupported|not supported|unrecognized|unknown|extra/i)) {
    return { ...dialect, limit: limit === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' };
  }
  if (format && names(/response.format|json.schema|json.object|structured output|grammar/i)) {
    return { ...dialect, format: format === 'json_schema' ? 'json_object' : null };
  }
  return null;
}

export const outputLimitOf = ({ maxOutputTokens }: Request, { thinks }: Dialect): number =>
  maxOutputTokens + (thinks ? THINKING_TOKENS : 0);

/** A property of such a name would be an object, and stays. */
const withoutListBounds = (schema: Request['schema']): Request['schema'] =>
  JSON.parse(JSON.stringify(schema), (key, value) => {
    return /^m(in|ax)Items$/.test(key) && typeof value === 'number' ? undefined : value;
  });

export function bodyOf(request: Request, dialect: Dialect, { model, flex }: Setup): Body {
  const { name, messages } = request;
  const bounded = dialect.boundsStrings ? request.boundedSchema : request.schema;
  const schema = dialect.boundsLists ? bounded : withoutListBounds(bounded);
  const { format, limit, effort } = dialect;
  return {
    model,
    messages,
    [limit]: outputLimitOf(request, dialect),
    ...(format === 'json_schema' && { response_format: { type: format, json_schema: { name, strict: true, schema } } }),
    ...(format === 'json_object' && { response_format: { type: format } }),
    ...(effort && { reasoning_effort: effort }),
    ...(dialect.temperature && { temperature: 0.2 }),
    ...(dialect.declinesCache && { prompt_cache_options: { mode: 'explicit' } }),
    ...(flex && { service_tier: 'flex' }),
  };
}

// What OpenAI refuses in a chat request, as its API specification and its guide to structured output say.

interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: Schema;
  maxItems?: number;
  anyOf?: Schema[];
  $defs?: Record<string, Schema>;
  $ref?: string;
}

export interface Body {
  model: string;
  messages: { role: string; content: string }[];
  response_format?: { type: string; json_schema?: { name: string; strict?: boolean; schema: Schema } };
  max_tokens?: number;
  max_completion_tokens?: number;
  reasoning_effort?: string;
  temperature?: number;
  service_tier?: string;
  prompt_cache_options?: { mode: string };
}

const PARAMETERS =
  'model messages response_format max_tokens max_completion_tokens reasoning_effort temperature service_tier prompt_cache_options';
const KEYWORDS =
  'type properties required additionalProperties items anyOf enum const description $defs $ref minItems maxItems maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf pattern format';
const DEEPEST = 10;

const strangerAmong = (object: object, known: string): string | undefined =>
  Object.keys(object).find((key) => !known.split(' ').includes(key));

function faultIn(schema: Schema, depth: number): string | undefined {
  const { type, properties = {}, required = [], items, anyOf = [], $defs = {} } = schema;
  const stranger = strangerAmong(schema, KEYWORDS);
  const optional = Object.keys(properties).find((name) => !required.includes(name));
  if (stranger) return `'${stranger}' is not permitted`;
  if (depth > DEEPEST) return 'it is nested too deeply';
  if (!type && !anyOf.length && !schema.$ref) return "every schema must have a 'type'";
  if (optional) return `'required' must include '${optional}'`;
  if (type === 'object' && schema.additionalProperties !== false) return "'additionalProperties' must be false";
  if (type === 'array' && !items) return "an array must have 'items'";
  return [...Object.values(properties), ...Object.values($defs), ...anyOf, ...(items ? [items] : [])]
    .map((inner) => faultIn(inner, depth + Number(type === 'object')))
    .find(Boolean);
}

export function complaintAbout(body: Body): { message: string; param?: string } | undefined {
  const { model, messages, response_format: format } = body;
  const stranger = strangerAmong(body, PARAMETERS);
  const reasons = /^(gpt-[5-9]|o\d)/.test(model);
  if (stranger) return { message: `Unrecognized request argument supplied: ${stranger}` };
  if (!messages.every(({ content }) => content.isWellFormed())) return { message: 'The body is not valid JSON' };
  if (reasons && body.max_tokens) return { message: "Unsupported parameter: 'max_tokens'", param: 'max_tokens' };
  if (reasons && body.temperature !== undefined && body.reasoning_effort !== 'none') {
    return { message: "Unsupported parameter: 'temperature'", param: 'temperature' };
  }
  if (format?.type === 'json_object' && !messages.some(({ content }) => /json/i.test(content))) {
    return { message: "'messages' must contain the word 'json'", param: 'messages' };
  }
  if (format?.type !== 'json_schema') return undefined;
  const { name = '', strict, schema = {} } = format.json_schema ?? {};
  const fault =
    (!/^[\w-]{1,64}$/.test(name) && 'its name is not valid') ||
    (!strict && 'this server takes only strict ones') ||
    (schema.type !== 'object' && 'its root must be an object') ||
    faultIn(schema, 1);
  // Not worded as OpenAI words it, so that a bad schema fails its test and is not rescued by JSON mode.
  return fault ? { message: `Invalid schema '${name}': ${fault}` } : undefined;
}

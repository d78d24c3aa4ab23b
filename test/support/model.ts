import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { countTokens, sum } from '@gistree/core';
import { MEETING_ANSWERS } from './model-answers.ts';
import { type Body, complaintAbout } from './model-rules.ts';

export interface Call {
  /** Counts from 1, in order of arrival. */
  number: number;
  /** The schema's name. */
  name: string;
  instructions: string;
  input: string;
  body: Body;
  /** The messages and the schema. */
  promptTokens: number;
  startedAt: number;
  /** Set once the reply is sent. */
  endedAt?: number;
  status?: number;
  completionTokens?: number;
}

/** How a reply departs from the good one. */
export interface Mischief {
  delay?: number;
  /** Waits for this first. */
  after?: Promise<unknown>;
  connection?: 'hang' | 'stall' | 'drop';
  status?: number;
  error?: { message: string; type?: string; code?: string | number; param?: string };
  /** Replaces the whole body of the reply. */
  body?: object;
  headers?: Record<string, string>;
  /** Replaces the answer's value, its text, or parts of the completion. */
  answer?: unknown;
  content?: string;
  refusal?: string;
  finish?: string;
  promptTokens?: number;
}

export interface Script {
  /** The good answer, by schema name. The engine's own prompts have theirs already. */
  answers?: Record<string, (call: Call) => unknown>;
  // biome-ignore lint/suspicious/noExplicitAny: tests bend whatever the good answer is
  misbehave?: (call: Call, good: any) => Mischief | undefined | false;
}

export interface StandIn extends Script {
  /** Points gistree at this server. */
  env: { OPENAI_BASE_URL: string; OPENAI_API_KEY: string };
  calls: Call[];
  /** The most calls that were under way at once. */
  mostAtOnce: number;
  close(): Promise<void>;
}

const KEY = 'stand-in-key-0123456789';

export const FAULTS = {
  badKey: { status: 401, error: { message: `Incorrect API key provided: ${KEY}`, code: 'invalid_api_key' } },
  unknownModel: { status: 404, error: { message: 'The model does not exist', code: 'model_not_found' } },
  quota: { status: 429, error: { message: 'No credit', type: 'insufficient_quota', code: 'credit_balance_exhausted' } },
  rateLimit: { status: 429, error: { message: 'Rate limit reached', code: 'rate_limit_exceeded' } },
  serverError: { status: 500, error: { message: 'The server had an error', type: 'server_error' } },
  overflow: { status: 400, error: { message: 'The request is too big', type: 'exceed_context_size_error', code: 400 } },
  noSchemas: { status: 400, error: { message: "'json_schema' is not supported", param: 'response_format' } },
} satisfies Record<string, Mischief>;

function callOf(body: Body, number: number): Call {
  const [instructions = '', input = ''] = body.messages.map(({ content }) => content);
  const format = body.response_format?.json_schema;
  const promptTokens =
    sum(body.messages.map(({ content }) => countTokens(content) + 3)) +
    (format ? countTokens(JSON.stringify(format)) : 0);
  const name = format?.name ?? /JSON object \((\w+)\)/.exec(instructions)?.[1] ?? '';
  return { number, name, instructions, input, body, promptTokens, startedAt: Date.now() };
}

function completionOf(call: Call, good: unknown, { answer = good, refusal, ...mischief }: Mischief): object {
  const { model, service_tier = 'default', max_tokens, max_completion_tokens = max_tokens ?? Infinity } = call.body;
  const whole = mischief.content ?? JSON.stringify(answer);
  const isCut = countTokens(whole) > max_completion_tokens;
  const content = isCut ? whole.slice(0, max_completion_tokens) : whole;
  call.completionTokens = Math.min(countTokens(whole), max_completion_tokens);
  const message = { role: 'assistant', content: refusal ? null : content, refusal: refusal ?? null };
  return {
    ...{ id: `chatcmpl-${call.number}`, object: 'chat.completion', model, service_tier },
    choices: [{ index: 0, message, finish_reason: mischief.finish ?? (isCut ? 'length' : 'stop') }],
    usage: { prompt_tokens: mischief.promptTokens ?? call.promptTokens, completion_tokens: call.completionTokens },
  };
}

/** A loopback server that speaks OpenAI's chat API to the real SDK. Its script can be changed while it runs. */
export async function startModel(script: Script = {}): Promise<StandIn> {
  let atOnce = 0;

  function refusalOf(request: IncomingMessage, call: Call): Mischief | undefined {
    if (request.url !== '/v1/chat/completions') return { status: 404, error: { message: 'Unknown URL' } };
    if (request.headers.authorization !== `Bearer ${KEY}`) return FAULTS.badKey;
    const error = complaintAbout(call.body);
    return error && { status: 400, error };
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const call = callOf(JSON.parse(await text(request)), standIn.calls.length + 1);
    standIn.calls.push(call);
    standIn.mostAtOnce = Math.max(standIn.mostAtOnce, ++atOnce);
    response.on('close', () => atOnce--);
    const write = standIn.answers?.[call.name] ?? MEETING_ANSWERS[call.name];
    if (!write) throw new Error(`The stand-in has no answer for ${call.name}`);
    const good = write(call);
    const mischief = refusalOf(request, call) || standIn.misbehave?.(call, good) || {};
    const { status = 200, error, headers, connection } = mischief;
    await Promise.all([mischief.after, setTimeout(mischief.delay ?? 0)]);
    if (connection === 'hang') return;
    if (connection === 'drop') return void request.socket.destroy();
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    if (connection === 'stall') return void response.write('{');
    Object.assign(call, { status, endedAt: Date.now() });
    response.end(JSON.stringify(mischief.body ?? (status === 200 ? completionOf(call, good, mischief) : { error })));
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
    });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const standIn: StandIn = {
    ...script,
    env: { OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, OPENAI_API_KEY: KEY },
    calls: [],
    mostAtOnce: 0,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
  return standIn;
}

import { setTimeout } from 'node:timers/promises';
import { type Account, countTokens, GistreeError, NO_USAGE, type Usage } from '@gistree/core';
import OpenAI, { type APIError, type ClientOptions } from 'openai';
import { Agent, fetch } from 'undici';
import { z } from 'zod';
import { costOf, endpointOf, type Setup, type Tokens } from '../setup.ts';
import { bodyOf, correctDialect, type Dialect, guessDialect, outputLimitOf } from './dialect.ts';
import { errorIn, type Fault, faultOf } from './faults.ts';
import { inputTokensOf, type Request, TOKENIZER_MARGIN } from './request.ts';

/** A shorter prompt may succeed. */
export class TooLong extends GistreeError {
  constructor(message: string) {
    super('model_failed', message);
  }
}

/** The server read only a part of the prompt, and did not say so. */
export class Truncated extends TooLong {
  static readonly advice =
    'the server silently truncated the prompt; raise its context size (OLLAMA_CONTEXT_LENGTH in Ollama) or lower --context-tokens';

  constructor() {
    super(Truncated.advice);
  }
}

const count = z.int().nonnegative().catch(0);
const text = z.string().catch('');

/** Compatible servers leave out what they like. A count of 0 is one that was not given. */
const completionSchema = z.object({
  choices: z.array(z.object({ finish_reason: text, message: z.object({ content: text, refusal: text }) })).min(1),
  service_tier: text,
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullable().catch(null),
    })
    .nullable()
    .catch(null),
});

export type Completion = z.infer<typeof completionSchema>;

const LONGEST_BACKOFF_MILLISECONDS = 60_000;
const LONGEST_PAUSE_MILLISECONDS = 15 * 60_000;
/** Waiting out a rate limit costs nothing, so it gets this many times the tries of a failure. */
const PATIENCE = 3;
const MOST_CORRECTIONS = 8;

/** Node's own fetch gives up on a silent server after five minutes, whatever the timeout. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** What this thread has learnt, by server and model. */
const dialects = new Map<string, Dialect>();

/** The SDK drops the body of an error unless it is under `error`, and some servers put it at the top. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    const isBare = typeof body === 'object' && body !== null && !('error' in body);
    return super.makeStatusError(status, isBare ? { error: body } : body, text, headers);
  }
}

export function usageOf({ price }: Setup, tokens: Tokens, isFlex: boolean): Usage {
  return { calls: 1, inputTokens: tokens.input, outputTokens: tokens.output, costUsd: costOf(price, tokens, isFlex) };
}

function usedBy({ usage, choices, service_tier }: Completion, request: Request, setup: Setup): Usage {
  const tokens = {
    input: usage?.prompt_tokens || inputTokensOf(request),
    cached: usage?.prompt_tokens_details?.cached_tokens,
    cacheWrites: usage?.prompt_tokens_details?.cache_write_tokens,
    output: usage?.completion_tokens || countTokens(choices[0]?.message.content ?? ''),
  };
  return usageOf(setup, tokens, service_tier ? service_tier === 'flex' : setup.flex);
}

/** One HTTP request, within the account's limits. */
function send(request: Request, dialect: Dialect, setup: Setup, account: Account): Promise<Completion | Fault> {
  const endpoint = endpointOf(setup);
  const client = new Client({
    baseURL: endpoint.url.href,
    apiKey: endpoint.key ?? 'none',
    maxRetries: 0,
    timeout: setup.timeoutMilliseconds,
    logLevel: 'off',
    ...({ fetch, fetchOptions: { dispatcher } } as unknown as ClientOptions),
  });
  const input = Math.ceil(inputTokensOf(request) * TOKENIZER_MARGIN);
  // At the full price, because a server may ignore the tier that it is asked for.
  const most = usageOf(setup, { input, output: outputLimitOf(request, dialect) }, false);

  return account.spend(most, async (report): Promise<Completion | Fault> => {
    let reply: unknown;
    try {
      // The SDK's own timeout ends with the headers; the signal covers the body too.
      const signal = AbortSignal.timeout(setup.timeoutMilliseconds);
      reply = await client.chat.completions.create(bodyOf(request, dialect, setup), { signal });
      const lateError = errorIn(reply);
      if (lateError) throw lateError;
    } catch (error) {
      // After a 200, the work may have been billed.
      const fault = { ...faultOf(error, setup.model, endpoint), ...(reply !== undefined && { isFree: false }) };
      const { kind, message, waitMilliseconds: wait } = fault;
      if (fault.isFree) report(NO_USAGE);
      if (kind === 'rejected') throw new GistreeError('model_rejected', message);
      if (wait && wait > LONGEST_PAUSE_MILLISECONDS) {
        const minutes = Math.round(wait / 60_000);
        throw new GistreeError(
          'model_rejected',
          `The model server asks for no calls for ${minutes} minutes: ${message}`,
        );
      }
      // Before this call's slot is free, so that no other call slips through it.
      if (wait) await account.pause(wait);
      return fault;
    }
    const { data } = completionSchema.safeParse(reply);
    if (!data) return { kind: 'passing', message: "the server's reply is no chat completion", isFree: false };
    report(usedBy(data, request, setup));
    return data;
  });
}

/** Gets a completion. This is the only layer of retries: the SDK's are off, and the queue does not repeat a model's failure. */
export async function call(request: Request, setup: Setup, account: Account): Promise<Completion> {
  const name = `${endpointOf(setup).url} ${setup.model}`;
  const tries = { busy: 0, failed: 0, corrected: 0 };
  const backoff = (count: number): number =>
    Math.min(LONGEST_BACKOFF_MILLISECONDS, setup.backoffMilliseconds * 2 ** (count - 1)) * (1 + Math.random() / 4);

  for (;;) {
    const dialect = dialects.get(name) ?? guessDialect(setup.model);
    const result = await send(request, dialect, setup, account);
    if ('choices' in result) return result;
    const { kind, message, waitMilliseconds } = result;
    if (kind === 'overflow') throw new TooLong(message);

    // Some servers complain of a parameter with a 500.
    const corrected =
      kind !== 'busy' && result.isFree && tries.corrected++ < MOST_CORRECTIONS && correctDialect(dialect, message);
    if (corrected) dialects.set(name, corrected);
    else if (kind === 'busy' && ++tries.busy < setup.attempts * PATIENCE) {
      if (!waitMilliseconds) await account.pause(backoff(tries.busy));
    } else if ((kind === 'passing' || kind === 'unreachable') && ++tries.failed < setup.attempts) {
      await setTimeout(backoff(tries.failed));
    } else throw new GistreeError(kind === 'unreachable' ? 'model_rejected' : 'model_failed', message);
  }
}

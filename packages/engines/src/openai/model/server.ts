// The transport for a server that speaks OpenAI's chat API.
import { type Account, at, countTokens, GistreeError, NO_USAGE, type Usage } from '@gistree/core';
import OpenAI, { type APIError, type ClientOptions } from 'openai';
import { Agent, fetch } from 'undici';
import { z } from 'zod';
import { endpointOf, type Setup } from '../setup.ts';
import { bodyOf, correctDialect, type Dialect, guessDialect, outputLimitOf } from './dialect.ts';
import { errorIn, faultOf } from './faults.ts';
import { inputTokensOf, type Request, TOKENIZER_MARGIN } from './request.ts';
import { type Fault, type Reply, usageOf } from './transport.ts';

const count = z.int().nonnegative().catch(0);
const text = z.string().catch('');

const messageSchema = z.object({ content: text, refusal: text, reasoning_content: text, reasoning: text });

/** Compatible servers leave out what they like. A count of 0 is one that was not given. */
const completionSchema = z.object({
  choices: z.array(z.object({ finish_reason: text, message: messageSchema })).min(1),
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

type Completion = z.infer<typeof completionSchema>;

const LONGEST_PAUSE_MILLISECONDS = 15 * 60_000;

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

function usedBy({ usage, choices, service_tier }: Completion, request: Request, setup: Setup): Usage {
  const tokens = {
    input: usage?.prompt_tokens || inputTokensOf(request),
    cached: usage?.prompt_tokens_details?.cached_tokens,
    cacheWrites: usage?.prompt_tokens_details?.cache_write_tokens,
    output: usage?.completion_tokens || countTokens(Object.values(at(choices, 0).message).join('')),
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

  return account.spend(most, async (report, cancelled): Promise<Completion | Fault> => {
    let reply: unknown;
    // The SDK's own timeout ends with the headers; this covers the body too.
    const call = new AbortController();
    const abort = (): void => call.abort();
    const timer = setTimeout(abort, setup.timeoutMilliseconds);
    cancelled.addEventListener('abort', abort);
    try {
      reply = await client.chat.completions.create(bodyOf(request, dialect, setup), { signal: call.signal });
      const lateError = errorIn(reply);
      if (lateError) throw lateError;
    } catch (error) {
      cancelled.throwIfAborted();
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
    } finally {
      clearTimeout(timer);
    }
    const { data } = completionSchema.safeParse(reply);
    if (!data) return { kind: 'passing', message: "the server's reply is no chat completion", isFree: false };
    report(usedBy(data, request, setup));
    return data;
  });
}

/** One request, in the dialect that the server is thought to speak. What comes back may correct that. */
export async function sendToServer(request: Request, setup: Setup, account: Account): Promise<Reply | Fault> {
  const name = `${endpointOf(setup).url} ${setup.model}`;
  const dialect = dialects.get(name) ?? guessDialect(setup.model);
  const result = await send(request, dialect, setup, account);
  if (!('choices' in result)) {
    // Some servers complain of a parameter with a 500.
    const mayBeDialect = result.isFree && result.kind !== 'busy' && result.kind !== 'overflow';
    const corrected = mayBeDialect && correctDialect(dialect, result.message);
    if (!corrected) return result;
    dialects.set(name, corrected);
    return { ...result, kind: 'corrected' };
  }

  const { finish_reason: finish, message } = at(result.choices, 0);
  const thought = (message.reasoning_content || message.reasoning).trim();
  if (finish === 'length' && thought && !thought.startsWith('{') && !dialect.thinks) {
    dialects.set(name, { ...dialect, thinks: true });
    return { kind: 'corrected', message: 'the model used up its answer on thinking', isFree: false };
  }
  // LM Studio holds a thinking model's thoughts to the schema, so that they are the answer and the content is empty.
  const content = message.content.trim() || thought;
  return { content, finish, refusal: message.refusal, promptTokens: result.usage?.prompt_tokens };
}

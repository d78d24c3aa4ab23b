import { clip, messageOf } from '@gistree/core';
import { APIError, APIUserAbortError } from 'openai';
import { z } from 'zod';
import { type Fault, OVERFLOW } from './transport.ts';

const QUOTA = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded|billing_hard_limit/;
/** OpenAI and Azure may report an answer that was cut off as a bad request. */
const CUT_OFF = /max_tokens or model output limit was reached/i;
/** A rate limit may speak of too many tokens too. Only this one will never lift for this prompt. */
const OVER_RATE = /request too large/i;
const FLAGGED = /flagged|moderation|guardrail/i;
const UNKNOWN_MODEL = /model_not_found|DeploymentNotFound|(invalid|unknown) model|model .* (not found|does not exist)/i;
const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;

function retryAfterOf(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - Date.now()),
  ];
  return waits.find((wait) => wait >= 0);
}

const rootCauseOf = (error: unknown): unknown =>
  error instanceof Error && error.cause ? rootCauseOf(error.cause) : error;

function connectionFault(error: unknown, server: string): Fault {
  const cause = rootCauseOf(error);
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : '';
  if (UNREACHABLE.test(code)) {
    return {
      kind: 'unreachable',
      message: `${server} cannot be reached (${code}). Check OPENAI_BASE_URL.`,
      isFree: true,
    };
  }
  const isLate = error instanceof APIUserAbortError || /timed out|abort/i.test(messageOf(cause));
  const message = isLate ? 'the server did not answer in time' : `the connection failed (${messageOf(cause)})`;
  return { kind: 'passing', message: clip(message, 300), isFree: false };
}

/** Messages are stored and shown, and a server may echo the key, so it is struck out. */
export function faultOf(error: unknown, model: string, { url, key }: { url: URL; key: string | undefined }): Fault {
  const server = `The model server at ${url.host}`;
  if (!(error instanceof APIError) || error.status === undefined) return connectionFault(error, server);
  const { status } = error;
  const said = clip(key && key.length >= 8 ? error.message.replaceAll(key, '[key]') : error.message, 300);
  const all = [error.type, error.code, error.param, error.message].join(' ');
  const fault = (kind: Fault['kind'], message: string): Fault => {
    return { kind, message, isFree: true, waitMilliseconds: retryAfterOf(error.headers) };
  };

  if (status === 402 || QUOTA.test(all)) return fault('rejected', `${server} says that the quota is used up: ${said}`);
  if (status === 404 || UNKNOWN_MODEL.test(all)) {
    return fault('rejected', `${server} does not know the model ${model}. Check --model and OPENAI_BASE_URL: ${said}`);
  }
  if (status === 401 || (status === 403 && !FLAGGED.test(all))) {
    return fault('rejected', `${server} refused the API key. Check OPENAI_API_KEY: ${said}`);
  }
  if (CUT_OFF.test(all)) return { kind: 'overflow', message: `the answer was cut off: ${said}`, isFree: false };
  if (status === 413 || (status === 429 ? OVER_RATE : OVERFLOW).test(all))
    return fault('overflow', `the prompt is too long for the server: ${said}`);
  if (status === 429) return fault('busy', `the server's rate limit did not lift: ${said}`);
  if (status >= 500 || status === 408 || status === 409) return fault('passing', `the server failed: ${said}`);
  if (/service.tier/.test(all)) return fault('rejected', `${server} has no flex tier. Leave out --flex: ${said}`);
  return fault('invalid', `the server refused the request${error.param ? ` (${error.param})` : ''}: ${said}`);
}

const failedSchema = z.object({ error: z.looseObject({ message: z.string(), code: z.unknown().optional() }) });
const failedChoiceSchema = z.object({ choices: z.tuple([failedSchema], z.unknown()) });

/** A gateway such as OpenRouter sends its 200 early, so an error that comes later is in the body. */
export function errorIn(reply: unknown): APIError | undefined {
  const error = (failedSchema.safeParse(reply).data ?? failedChoiceSchema.safeParse(reply).data?.choices[0])?.error;
  return error && new APIError(z.int().min(400).max(599).catch(500).parse(error.code), error, undefined, undefined);
}

import { STATUS_CODES } from 'node:http';
import { type ErrorCode, GistreeError, messageOf } from '@gistree/core';
import type { FastifyError, FastifyReply, FastifyRequest, FastifySchemaValidationError } from 'fastify';
import { z } from 'zod';

/** RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string().describe('For programs; `detail` is for people'),
});

const STATUSES: Partial<Record<ErrorCode, number>> = {
  usage: 400,
  cost_cap: 402,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  limit_exceeded: 413,
  malformed: 422,
  empty: 422,
  model_rejected: 502,
  unavailable: 503,
  store_failed: 503,
};

const LINGER_MILLISECONDS = 5000;

/** The rest of a refused body is dropped for a while: a client that is cut off in mid-write never hears why. */
function linger(reply: FastifyReply): void {
  const { raw } = reply.request;
  reply.removeHeader('connection');
  raw.unpipe().resume();
  setTimeout(() => raw.complete || raw.destroy(), LINGER_MILLISECONDS).unref();
}

export function sendProblem(reply: FastifyReply, status: number, code: string, detail: string): FastifyReply {
  if (status === 503) reply.header('retry-after', '5');
  if (!reply.request.raw.complete) linger(reply);
  const problem = { type: 'about:blank', title: STATUS_CODES[status], status, detail, code };
  return reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
}

/** Names the field as the caller wrote it, and says the common faults in plain words. */
function describeFault({ instancePath, keyword, params, message }: FastifySchemaValidationError): string {
  const field = instancePath.slice(1).replaceAll('/', '.');
  if (keyword === 'too_big' && params.origin === 'string') return `${field} has over ${params.maximum} characters`;
  if (keyword === 'invalid_format' && params.format === 'date') return `${field} is not a day, written as YYYY-MM-DD`;
  if (keyword === 'invalid_value' && Array.isArray(params.values))
    return `${field} must be one of: ${params.values.join(', ')}`;
  return `${field || 'The request'}: ${message}`;
}

/** The one place where a failure becomes a status. */
export function handleError(error: FastifyError | Error, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const ours = error instanceof GistreeError && STATUSES[error.code];
  if (ours) return sendProblem(reply, ours, error.code, error.message);
  if ('validation' in error && error.validation)
    return sendProblem(reply, 400, 'usage', error.validation.map(describeFault).join('; '));
  const status = 'statusCode' in error ? (error.statusCode ?? 500) : 500;
  if (status < 500) return sendProblem(reply, status, status === 413 ? 'limit_exceeded' : 'usage', messageOf(error));
  request.log.error({ err: error }, 'a request failed');
  return sendProblem(
    reply,
    500,
    'internal',
    `Something went wrong; the server's log has it under request ${request.id}`,
  );
}

import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { sendProblem } from './problems.ts';
import type { Service } from './service.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** It needs no key, and so shows nothing of the archive. */
    isPublic?: boolean;
    /** Whatever its method, it changes nothing unless the request `mayWrite`. */
    onlyReads?: boolean;
  }
  interface FastifyRequest {
    mayWrite?: boolean;
  }
}

export const BOARD_PATH = '/admin/queues';

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

const hash = (key: string): Buffer => createHash('sha256').update(key).digest();

/** Takes the same time whichever key matches, and however much of it. */
const isAmong = (key: string, hashes: Buffer[]): boolean =>
  hashes.filter((known) => timingSafeEqual(known, hash(key))).length > 0;

/** Browsers cannot send a bearer key to the dashboard, so there it may be the password of basic authentication. */
function keyOf(request: FastifyRequest, isBoard: boolean): string {
  const [, scheme = '', value = ''] = /^(\w+) +(\S+)$/.exec(request.headers.authorization ?? '') ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  return isBoard && scheme.toLowerCase() === 'basic'
    ? Buffer.from(value, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : '';
}

/** Why a request to a server without keys may come from a page on another site, if it may. */
function foreignness({ headers, hostname, method }: FastifyRequest): string | null {
  if (!isLoopback(hostname)) return 'A server without keys answers only to localhost';
  const isVisit = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  const isCrossSite = ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site'])) && !isVisit;
  const isOtherOrigin = headers.origin !== undefined && headers.origin !== `http://${headers.host}`;
  return isCrossSite || isOtherOrigin ? 'A server without keys takes no request from another site' : null;
}

/** Runs before anything of a request's body is read. */
export function guardOf({ keys }: Service): (request: FastifyRequest, reply: FastifyReply) => Promise<unknown> {
  const [writeKeys, readKeys] = [keys.write.map(hash), keys.read.map(hash)];
  return async (request, reply) => {
    reply.headers({
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'same-origin',
      'x-frame-options': 'DENY',
    });
    if (!writeKeys.length && !readKeys.length) {
      const reason = foreignness(request);
      request.mayWrite = true;
      return reason && sendProblem(reply, 403, 'forbidden', reason);
    }
    if (request.routeOptions.config.isPublic) return;
    const isBoard = request.routeOptions.url?.startsWith(BOARD_PATH) ?? false;
    const key = keyOf(request, isBoard);
    const [mayWrite, mayRead] = [isAmong(key, writeKeys), isAmong(key, readKeys)];
    request.mayWrite = mayWrite;
    const onlyReads = request.routeOptions.config.onlyReads || ['GET', 'HEAD'].includes(request.method);
    if (mayWrite || (mayRead && !isBoard && onlyReads)) return;
    if (mayRead) return sendProblem(reply, 403, 'forbidden', 'This key can only read');
    reply.header('www-authenticate', isBoard ? 'Basic realm="gistree"' : 'Bearer');
    return sendProblem(reply, 401, 'unauthorized', 'Send a valid key, as "Authorization: Bearer KEY"');
  };
}

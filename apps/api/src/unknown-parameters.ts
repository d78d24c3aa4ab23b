import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { App } from './service.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Its reply is in a format that allows no further field. */
    isVerbatim?: boolean;
  }
}

const MOST_NAMED = 10;

export const warningsField = { warnings: z.array(z.string()).optional() };

function warningsFor({ query, routeOptions: { schema, url } }: FastifyRequest): string[] {
  if (!url?.startsWith('/v1/')) return [];
  const known = schema?.querystring instanceof z.ZodObject ? Object.keys(schema.querystring.shape) : [];
  const unknown = Object.keys(query ?? {}).filter((name) => !known.includes(name));
  const takes = known.length ? known.join(', ') : 'none';
  return unknown
    .slice(0, MOST_NAMED)
    .map((name) => `The parameter "${name.slice(0, 50)}" was ignored; this route takes ${takes}`);
}

/** A misspelt filter would otherwise give an answer that only looks filtered. */
export function warnOfUnknownParameters(app: App): void {
  const pending = new WeakMap<FastifyRequest, string[]>();
  // Validation drops what it does not know.
  app.addHook('preValidation', async (request) => void pending.set(request, warningsFor(request)));
  app.addHook('onSend', async (request, reply, payload) => {
    const warnings = pending.get(request);
    const isJson = String(reply.getHeader('content-type')).includes('json');
    if (!warnings?.length || !isJson || request.routeOptions.config.isVerbatim) return payload;
    if (typeof payload !== 'string' || !payload.startsWith('{')) return payload;
    const body = JSON.parse(payload);
    return JSON.stringify({ ...body, warnings: [...(body.warnings ?? []), ...warnings] });
  });
}

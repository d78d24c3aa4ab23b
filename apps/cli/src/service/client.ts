import { setTimeout } from 'node:timers/promises';
import { errorOf, GistreeError, hasCode, messageOf, parseJson } from '@gistree/core';
import { z } from 'zod';
import type { Configuration } from '../configuration.ts';
import { printNote } from '../output.ts';

const problemSchema = z.object({ code: z.string(), detail: z.string() });
const PATIENCE = { milliseconds: 600_000, pause: 500 };

/** A body that is made as it is sent. */
export class Form {
  constructor(
    readonly type: string,
    readonly bytes: AsyncIterable<Uint8Array>,
  ) {}
}

export interface Call {
  method?: string;
  body?: object;
  headers?: Record<string, string>;
}

/** Talks to a gistree server. A problem that it answers with becomes the same error here. */
export class Client {
  constructor(private readonly configuration: Configuration) {}

  async call<T>(path: string, schema: z.ZodType<T>, { method = 'GET', body, headers }: Call = {}): Promise<T> {
    const { url = 'http://127.0.0.1:8080', apiKey, apiKeys } = this.configuration;
    const key = apiKey ?? apiKeys[0];
    let reply: Response;
    let text: string;
    try {
      reply = await fetch(url.replace(/\/$/, '') + path, {
        method,
        headers: {
          ...headers,
          ...(key && { authorization: `Bearer ${key}` }),
          ...(body && { 'content-type': body instanceof Form ? body.type : 'application/json' }),
        },
        body: body instanceof Form ? body.bytes : JSON.stringify(body),
        duplex: 'half',
        // Without this, fetch keeps a copy of the whole upload in case it is redirected.
        redirect: 'error',
      });
      text = await reply.text();
    } catch (error) {
      const cause = error instanceof Error && error.cause ? error.cause : error;
      throw new GistreeError(
        'unavailable',
        `No answer from ${url} (${messageOf(cause)}). Is gistree serve running? --url names another.`,
      );
    }
    if (reply.ok) return parseJson(schema, text || 'null', `The answer of ${url}`);
    if (reply.status === 401) throw new GistreeError('forbidden', `${url} wants a valid key: set GISTREE_API_KEY`);
    if (!reply.headers.get('content-type')?.includes('problem+json')) {
      throw new GistreeError(
        reply.status < 500 ? 'usage' : 'unavailable',
        `${url} answered ${reply.status} ${reply.statusText}`,
      );
    }
    const { code, detail } = parseJson(problemSchema, text, `The answer of ${url}`);
    throw errorOf({ code, message: detail });
  }

  /** Rides out a server that is restarting. */
  async callPatiently<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    for (let waited = 0; ; waited += PATIENCE.pause) {
      try {
        return await this.call(path, schema);
      } catch (error) {
        if (!hasCode(error, 'unavailable') || waited > PATIENCE.milliseconds) throw error;
        if (!waited) printNote('\nThe server is not answering; the job is safe. Still trying…');
        await setTimeout(PATIENCE.pause);
      }
    }
  }
}

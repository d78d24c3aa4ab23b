import { sendProblem } from '../problems.ts';
import type { Routes } from '../service.ts';

/** The MCP server, over Streamable HTTP. Its messages are POSTs, but a key that only reads is offered no tool that writes. */
export const mcpRoutes: Routes = (app, { mcp }) => {
  // The protocol has its own errors for a body that is not what it should be.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_, body, done) => done(null, body));
  app.addHook('preClose', () => mcp.close());

  app.route({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    config: { onlyReads: true },
    schema: { hide: true },
    async handler({ method, headers, body, mayWrite }, reply) {
      // The protocol asks this even of a server with keys.
      if (headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host)
        return sendProblem(reply, 403, 'forbidden', 'MCP takes no request from another site');
      const leaving = new AbortController();
      reply.raw.on('close', () => leaving.abort());
      const request = new Request('http://localhost/mcp', {
        method,
        headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
        body: typeof body === 'string' ? body : undefined,
        signal: leaving.signal,
      });
      return mcp.fetch(request, mayWrite === true);
    },
  });
};

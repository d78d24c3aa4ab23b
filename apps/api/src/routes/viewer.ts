import fastifyStatic from '@fastify/static';
import type { Routes } from '../service.ts';

/** Nothing inline, nothing from another host, and no way for a string to become markup. Pictures are data URLs. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const ASSET = /^\w[\w.-]*$/;

/** The viewer's own files hold nothing of the archive, so they need no key: the page asks for one. */
export const viewerRoutes: Routes = async (app, { viewerFolder }) => {
  await app.register(fastifyStatic, { root: viewerFolder, serve: false });
  app.addHook('onRequest', async (_, reply) => {
    reply.headers({ 'content-security-policy': POLICY, 'referrer-policy': 'same-origin' });
  });
  const options = { config: { isPublic: true }, schema: { hide: true } };

  // A package's files all have one fixed date, so no validator could tell this page from the last release's.
  app.get('/', options, (_, reply) =>
    reply
      .header('cache-control', 'no-cache')
      .sendFile('index.html', { cacheControl: false, etag: false, lastModified: false }),
  );

  // An asset's name holds its content's hash.
  app.get<{ Params: { name: string } }>('/assets/:name', options, ({ params: { name } }, reply) =>
    ASSET.test(name) ? reply.sendFile(`assets/${name}`, { maxAge: '1y', immutable: true }) : reply.callNotFound(),
  );
};

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

const SECRET = `whsec_${Buffer.from('a secret that only tests know').toString('base64')}`;

interface Event {
  type: string;
  data: { id: string };
}

/** A webhook's receiver on loopback. It answers with each of `script` in turn, and then with 204. */
export async function startReceiver(...script: ((response: ServerResponse) => unknown)[]) {
  /** Only those that were well signed. */
  const events: (Event & { id: unknown; path: unknown })[] = [];
  const server = createServer(async (request, response) => {
    try {
      const event = new Webhook(SECRET).verify(await text(request), request.headers as Record<string, string>) as Event;
      events.push({ ...event, id: request.headers['webhook-id'], path: request.url });
    } catch {
      return response.writeHead(401).end();
    }
    return script.length ? script.shift()?.(response) : response.writeHead(204).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
  const env = { GISTREE_WEBHOOK_URLS: url, GISTREE_WEBHOOK_SECRET: SECRET, GISTREE_WEBHOOK_TIMEOUT_MS: '2000' };
  return { url, env, events, close: () => server.close().closeAllConnections() };
}

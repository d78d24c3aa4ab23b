import { hasCode } from '@gistree/core';
import type { Archive } from '@gistree/pipeline';
import { type McpServer, ResourceNotFoundError, ResourceTemplate } from '@modelcontextprotocol/server';

const MOST_LISTED = 30;

export const packetIndexUri = (sessionId: string): string =>
  `gistree://meetings/${encodeURIComponent(sessionId)}/00-index.md`;

/** Every file of every packet. Only the newest meetings' indexes are listed; their relative links lead to the rest. */
export function addResources(server: McpServer, archive: Archive): void {
  const files = new ResourceTemplate('gistree://meetings/{sessionId}/{+path}', {
    async list() {
      const { items } = await archive.list({ limit: MOST_LISTED });
      const resources = items.map(({ sessionId, title, headline }) => {
        return { uri: packetIndexUri(sessionId), name: sessionId, title, description: headline };
      });
      return { resources };
    },
  });
  const description =
    "A whole file of a meeting's packet. 00-index.md lists the others with their sizes in tokens, which can be large.";
  server.registerResource('packet-file', files, { description, mimeType: 'text/markdown' }, async (uri, variables) => {
    const path = String(variables.path).replace(/#.*/, '');
    try {
      const text = await archive.packetFile(decodeURIComponent(String(variables.sessionId)), path);
      return { contents: [{ uri: uri.href, mimeType: path.endsWith('.md') ? 'text/markdown' : 'text/plain', text }] };
    } catch (error) {
      throw hasCode(error, 'not_found') || error instanceof URIError ? new ResourceNotFoundError(uri.href) : error;
    }
  });
}

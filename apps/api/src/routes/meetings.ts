import { dayOfSession, GistreeError, recordSchema, treeSchema } from '@gistree/core';
import { KEYS, type Listing, listingSchema, MeetingList } from '@gistree/pipeline';
import { loadRecord, loadTree, requireFinished } from '@gistree/pipeline/meetings';
import { z } from 'zod';
import { firstPage, pageOf, pageQuery } from '../paging.ts';
import type { Routes } from '../service.ts';

const params = z.object({ id: z.string().describe('A session id') });
const PACKET_PATH = /^(\d\d-[a-z]+\/)?[\w-]+(\.[a-z]+)+$/;

const querystring = z.object({
  ...pageQuery,
  q: z.string().optional().describe('Words that the title, the headline or the session id must all hold'),
  from: z.iso.date().optional(),
  to: z.iso.date().optional(),
});

function filterOf({ q = '', from, to }: z.infer<typeof querystring>): (listing: Listing) => boolean {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ sessionId, title, headline }) => {
    const day = dayOfSession(sessionId);
    if ((from && day < from) || (to && day > to)) return false;
    return words.every((word) => `${sessionId} ${title} ${headline}`.toLowerCase().includes(word));
  };
}

export const meetingRoutes: Routes = (app, { archive: { store } }) => {
  const list = new MeetingList(store);

  app.get(
    '/v1/meetings',
    {
      schema: {
        summary: 'List meetings, the newest first',
        querystring,
        response: { 200: pageOf(listingSchema).extend({ total: z.int() }) },
      },
    },
    async ({ query }) => {
      const { cursor, limit } = query;
      const matching = (await list.rows()).map(({ listing }) => listing).filter(filterOf(query));
      const rest = cursor ? matching.filter(({ sessionId }) => sessionId < cursor) : matching;
      return { ...firstPage(rest, limit, ({ sessionId }) => sessionId), total: matching.length };
    },
  );

  app.get(
    '/v1/meetings/:id',
    { schema: { summary: "A meeting's record", params, response: { 200: recordSchema } } },
    (request) => {
      return loadRecord(store, request.params.id);
    },
  );

  app.get(
    '/v1/meetings/:id/tree',
    { schema: { summary: "A meeting's tree", params, response: { 200: treeSchema } } },
    (request) => {
      return loadTree(store, request.params.id);
    },
  );

  const text = { schema: z.string() };
  app.get(
    '/v1/meetings/:id/packet/*',
    {
      schema: {
        summary: "A file of a meeting's packet",
        params: params.extend({ '*': z.string().describe('Such as 00-index.md or 04-entities/decisions.md') }),
        response: { 200: { content: { 'text/markdown': text, 'text/plain': text } } },
      },
    },
    async ({ params: { id, '*': path } }, reply) => {
      await requireFinished(store, id);
      const file = path.length < 100 && PACKET_PATH.test(path) ? await store.get(KEYS.packet(id) + path) : null;
      if (!file) throw new GistreeError('not_found', `The packet of ${id} has no such file`);
      return reply
        .type(`text/${path.endsWith('.md') ? 'markdown' : 'plain'}; charset=utf-8`)
        .send(file.bytes.toString());
    },
  );
};

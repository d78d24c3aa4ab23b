import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import { BOARD_PATH } from '../guard.ts';
import type { Routes } from '../service.ts';

/** Bull Board, to look at only: jobs are cancelled and retried through the API, because the store is the truth. */
export const boardRoutes: Routes = async (app, { queues, boardFolder }) => {
  const serverAdapter = new FastifyAdapter().setBasePath(BOARD_PATH);
  createBullBoard({
    queues: Object.values(queues.of).map((queue) => new BullMQAdapter(queue, { readOnlyMode: true })),
    serverAdapter,
    options: { uiBasePath: boardFolder, uiConfig: { boardTitle: 'gistree' } },
  });
  // Its page asks another host for fonts.
  app.addHook('onRequest', async (_, reply) => {
    reply.header('content-security-policy', "default-src 'self' 'unsafe-inline' data:");
  });
  await app.register(serverAdapter.registerPlugin(), { prefix: BOARD_PATH });
};

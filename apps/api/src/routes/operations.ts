import { setTimeout } from 'node:timers/promises';
import { GistreeError } from '@gistree/core';
import { KEYS, modelAccessOf } from '@gistree/pipeline';
import { z } from 'zod';
import type { Routes } from '../service.ts';

const CHECK_MILLISECONDS = 3000;
const response = { 200: z.object({ status: z.literal('ok') }) };
const config = { isPublic: true };

export const operationRoutes: Routes = (app, service) => {
  const { archive, queues, options } = service;

  app.get(
    '/v1/access',
    {
      schema: {
        summary: "What the caller's key allows, and whether the server has a model to answer questions",
        response: { 200: z.object({ mayWrite: z.boolean(), hasModel: z.boolean() }) },
      },
    },
    async (request) => ({ mayWrite: request.mayWrite === true, hasModel: modelAccessOf(options) !== undefined }),
  );

  app.get('/healthz', { config, schema: { summary: 'The process is alive', security: [], response } }, async () => ({
    status: 'ok' as const,
  }));

  app.get(
    '/readyz',
    { config, schema: { summary: 'The store and the queue answer', security: [], response } },
    async () => {
      const checks = {
        store: archive.store.has(KEYS.archive),
        queue: queues.of.index.getWaitingCount().then(() => true),
      };
      const timeout = setTimeout(CHECK_MILLISECONDS, false, { ref: false });
      const away = await Promise.all(
        Object.entries(checks).map(async ([name, check]) =>
          (await Promise.race([check.catch(() => false), timeout])) ? [] : name,
        ),
      );
      if (away.flat().length)
        throw new GistreeError('unavailable', `Not answering: the ${away.flat().join(' and the ')}`);
      return { status: 'ok' as const };
    },
  );

  app.get(
    '/openapi.json',
    { schema: { summary: 'This description', response: { 200: z.looseObject({}) } } },
    async () => ({ ...app.swagger() }),
  );
};

import {
  deleteSchedule,
  listSchedules,
  readSchedule,
  saveSchedule,
  scheduleNameSchema,
  scheduleOrderSchema,
  scheduleSchema,
} from '@gistree/pipeline/jobs';
import { z } from 'zod';
import { settleOptions, settleSource, settleWebhook } from '../intake.ts';
import { firstPage, pageOf, pageQuery } from '../paging.ts';
import type { Routes } from '../service.ts';

const params = z.object({ name: scheduleNameSchema });
const response = { 200: scheduleSchema };

export const scheduleRoutes: Routes = (app, service) => {
  const { store } = service.archive;

  app.get(
    '/v1/schedules',
    {
      schema: {
        summary: 'List schedules by name',
        querystring: z.object(pageQuery),
        response: { 200: pageOf(scheduleSchema) },
      },
    },
    async ({ query: { limit, cursor = '' } }) => {
      const rest = (await listSchedules(store)).filter(({ name }) => name > cursor);
      return firstPage(rest, limit, ({ name }) => name);
    },
  );

  app.put(
    '/v1/schedules/:name',
    { schema: { summary: 'Make or change a schedule', params, body: scheduleOrderSchema, response } },
    async ({ params, body }) => {
      const order = {
        ...body,
        webhook: settleWebhook(service, body.webhook),
        source: await settleSource(service, body.source),
        options: await settleOptions(service, body.options),
      };
      return saveSchedule(store, params.name, order, service.sourceRoots);
    },
  );

  app.get(
    '/v1/schedules/:name',
    { schema: { summary: 'A schedule, with its last and next run', params, response } },
    (request) => {
      return readSchedule(store, request.params.name);
    },
  );

  app.delete(
    '/v1/schedules/:name',
    { schema: { summary: 'Delete a schedule; a run under way goes on', params, response: { 204: z.null() } } },
    async (request, reply) => {
      await deleteSchedule(store, request.params.name);
      return reply.status(204).send(null);
    },
  );
};

import { setTimeout } from 'node:timers/promises';
import { type Outcome, outcomeSchema, outcomeStatusSchema } from '@gistree/core';
import {
  cancelJob,
  isUnderWay,
  itemsOf,
  jobSchema,
  listJobs,
  readJob,
  readJobDigest,
  retryJob,
} from '@gistree/pipeline/jobs';
import { z } from 'zod';
import { sendAccepted } from '../intake.ts';
import { numberedCursor, pageOf, pageQuery } from '../paging.ts';
import { PolledJobs } from '../polled-jobs.ts';
import type { Routes } from '../service.ts';

const params = z.object({ id: z.string() });
/** How long a cancellation waits to answer with the job's end, rather than with its promise. */
const CANCEL_WAIT = { looks: 30, milliseconds: 100 };

export const jobRoutes: Routes = (app, service) => {
  const { store } = service.archive;
  const polled = new PolledJobs(store);

  app.get(
    '/v1/jobs',
    {
      schema: {
        summary: 'List jobs, the newest first',
        querystring: z.object(pageQuery),
        response: { 200: pageOf(jobSchema) },
      },
    },
    async ({ query }) => {
      const { jobs, next } = await listJobs(store, query.limit, query.cursor);
      return { items: jobs, next };
    },
  );

  app.get(
    '/v1/jobs/:id',
    { schema: { summary: "A job's status", params, response: { 200: jobSchema } } },
    (request) => {
      return polled.poll(request.params.id);
    },
  );

  const querystring = z.object({
    ...pageQuery,
    cursor: numberedCursor,
    status: outcomeStatusSchema.optional(),
  });
  app.get(
    '/v1/jobs/:id/items',
    {
      schema: {
        summary: "A job's items, in the order in which they ended",
        params,
        querystring,
        response: { 200: pageOf(outcomeSchema) },
      },
    },
    async ({ params, query }) => {
      const items: Outcome[] = [];
      let position = query.cursor;
      for await (const item of itemsOf(service.archive, await readJob(store, params.id), position)) {
        const isWanted = !query.status || item.status === query.status;
        if (isWanted && items.length === query.limit) return { items, next: String(position) };
        if (isWanted) items.push(item);
        position++;
      }
      return { items, next: null };
    },
  );

  app.get(
    '/v1/jobs/:id/digest',
    {
      schema: {
        summary: 'The digest of what a scheduled run took in',
        params,
        response: { 200: z.object({ file: z.string().describe('Its path in the archive'), markdown: z.string() }) },
      },
    },
    (request) => readJobDigest(store, request.params.id),
  );

  app.post(
    '/v1/jobs/:id/cancel',
    { schema: { summary: 'Stop a job; what is done stays', params, response: { 200: jobSchema } } },
    async ({ params: { id } }) => {
      let job = await cancelJob(store, id);
      for (let look = 0; look < CANCEL_WAIT.looks && isUnderWay(job); look++) {
        await setTimeout(CANCEL_WAIT.milliseconds);
        job = await readJob(store, id);
      }
      return polled.note(job);
    },
  );

  app.post(
    '/v1/jobs/:id/retry',
    { schema: { summary: 'Redo what failed, is partial or is pending', params, response: { 202: jobSchema } } },
    async (request, reply) => sendAccepted(service, reply, await retryJob(store, request.params.id)),
  );
};

import { GistreeError, optionsSchema } from '@gistree/core';
import {
  answersSchema,
  checkContent,
  hierarchySchema,
  listHierarchies,
  loadHierarchy,
  loadPicture,
  requestSchema,
} from '@gistree/pipeline/hierarchies';
import { acceptJob, JOB_KEYS, jobSchema, readJob, readJson, restartJob, webhookSchema } from '@gistree/pipeline/jobs';
import { z } from 'zod';
import { sendAccepted, settleOptions, settleWebhook } from '../intake.ts';
import { firstPage, pageOf, pageQuery } from '../paging.ts';
import type { Routes } from '../service.ts';

const params = z.object({ name: z.string().describe("The name that its job gave, or a meeting's session id") });
const BODY_BYTES = 8 * 2 ** 20;

export const hierarchyRoutes: Routes = (app, service) => {
  const { store } = service.archive;

  app.get(
    '/v1/hierarchies',
    {
      schema: {
        summary: "List hierarchies, without meetings' own",
        querystring: z.object(pageQuery),
        response: { 200: pageOf(hierarchySchema.pick({ subject: true }).extend({ name: z.string() })) },
      },
    },
    async ({ query: { cursor = '', limit } }) => {
      const rest = (await listHierarchies(store)).filter((name) => name > cursor);
      const { items, next } = firstPage(rest, limit, (name) => name);
      // A damaged one is still listed, and says what is wrong when it is opened.
      const describe = async (name: string) => ({ name, ...(await loadHierarchy(store, name).catch(() => null)) });
      return { items: await Promise.all(items.map(describe)), next };
    },
  );

  app.post(
    '/v1/hierarchies/check',
    {
      bodyLimit: BODY_BYTES,
      schema: {
        summary: "Read a hierarchy's text or file, and say whether it would be refused. Nothing is stored.",
        body: z.union([
          z.strictObject({ content: z.string() }),
          z.strictObject({ name: z.string().max(1000), base64: z.base64().describe("The file's bytes") }),
        ]),
        response: { 200: z.object({ content: z.string(), fault: z.string().nullable() }) },
      },
    },
    ({ body }) =>
      checkContent(
        'content' in body ? body.content : { name: body.name, bytes: Buffer.from(body.base64, 'base64') },
        service.options,
      ),
  );

  app.post(
    '/v1/hierarchies',
    {
      bodyLimit: BODY_BYTES,
      schema: {
        summary: 'Start a hierarchy. Without the three answers, its job ends as needs_input.',
        body: z.strictObject({
          ...requestSchema.shape,
          options: optionsSchema.optional(),
          webhook: webhookSchema.optional(),
        }),
        response: { 202: jobSchema },
      },
    },
    async ({ body: { options, webhook, ...request } }, reply) => {
      const job = await acceptJob(store, {
        kind: 'hierarchy',
        options: await settleOptions(service, options),
        webhook: settleWebhook(service, webhook),
        total: 1,
        request,
      });
      return sendAccepted(service, reply, job);
    },
  );

  app.post(
    '/v1/jobs/:id/answers',
    {
      schema: {
        summary: 'Answer a job that needs input',
        params: z.object({ id: z.string() }),
        body: z.strictObject(answersSchema.shape),
        response: { 202: jobSchema },
      },
    },
    async ({ params: { id }, body }, reply) => {
      const job = await readJob(store, id);
      if (job.status !== 'needs_input')
        throw new GistreeError('conflict', `Job ${id} is ${job.status}, and has no questions`);
      const request = await readJson(store, JOB_KEYS.request(id), requestSchema);
      return sendAccepted(service, reply, await restartJob(store, job, { ...request, ...body }));
    },
  );

  app.get(
    '/v1/hierarchies/:name',
    { schema: { summary: 'A hierarchy', params, response: { 200: hierarchySchema } } },
    (request) => {
      return loadHierarchy(store, request.params.name);
    },
  );

  app.get(
    '/v1/hierarchies/:name/picture.svg',
    {
      schema: {
        summary: "A hierarchy's picture",
        params,
        response: { 200: { content: { 'image/svg+xml': { schema: z.string() } } } },
      },
    },
    async (request, reply) => {
      const picture = await loadPicture(store, request.params.name);
      return reply
        .type('image/svg+xml')
        .header('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'")
        .send(picture);
    },
  );
};

import { GistreeError, limitsOf, type Options, optionsSchema } from '@gistree/core';
import { KEYS } from '@gistree/pipeline';
import {
  appendRound,
  createDialogue,
  dialogueIdSchema,
  dialogueSchema,
  endDialogue,
  entrySchema,
  lastRoundOf,
  listDialogues,
  loadCurrentSummary,
  loadDialogue,
  metadataSchema,
  snapshotPath,
  statusOf,
  statusSchema,
} from '@gistree/pipeline/dialogues';
import { acceptJob, jobSchema, readJson, type StoredJob, webhookSchema } from '@gistree/pipeline/jobs';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { sendAccepted, settleOptions, settleWebhook } from '../intake.ts';
import { firstPage, pageOf, pageQuery } from '../paging.ts';
import type { Routes } from '../service.ts';

const params = z.object({ id: z.string().describe('Such as session_20250314_093000') });
const querystring = z.object({ webhook: webhookSchema.optional() });
const BODY_BYTES = 8 * 2 ** 20;

const orderSchema = z.strictObject({
  id: dialogueIdSchema.optional().describe('The default is made from the time'),
  question: dialogueSchema.shape.question,
  max_rounds: metadataSchema.shape.max_rounds.default(-1),
  adr: z.unknown().optional(),
  options: optionsSchema.optional().describe('For every round'),
});
const roundSchema = z.strictObject({
  round: z.int().positive(),
  entries: z.array(entrySchema.omit({ round: true })).min(1),
});
const listedSchema = z.object({ id: z.string(), question: z.string(), round: z.int(), status: statusSchema });
const shownSchema = dialogueSchema.extend({
  ...listedSchema.shape,
  rounds: z.array(z.object({ round: z.int(), status: statusSchema })),
});
const followedSchema = shownSchema.extend({ jobId: z.string().nullable().describe('Its latest job') });

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || !value) return false;
  return !levels || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}

export const dialogueRoutes: Routes = (app, service) => {
  const { store } = service.archive;
  const optionsKey = (id: string): string => `${KEYS.dialogue(id)}.gistree/options.json`;
  const jobKey = (id: string): string => `${KEYS.dialogue(id)}.gistree/job.json`;

  async function describe(id: string): Promise<z.infer<typeof shownSchema>> {
    const dialogue = await loadDialogue(store, id);
    const rounds = Array.from({ length: lastRoundOf(dialogue) }, (_, index) => ({
      round: index + 1,
      status: statusOf(dialogue, index + 1),
    }));
    return { id, ...dialogue, round: rounds.length, status: rounds.at(-1)?.status ?? 'IN_PROGRESS', rounds };
  }

  async function summarize(sessionId: string, reply: FastifyReply, webhook?: string): Promise<StoredJob> {
    const options: Options =
      (await readJson(store, optionsKey(sessionId), optionsSchema)) ?? (await settleOptions(service));
    const job = await acceptJob(store, {
      kind: 'dialogue',
      title: sessionId,
      options,
      webhook,
      total: 1,
      request: { sessionId },
    });
    await store.put(jobKey(sessionId), JSON.stringify(job.id));
    return sendAccepted(service, reply, job);
  }

  app.get(
    '/v1/dialogues',
    {
      schema: {
        summary: 'List dialogues, the newest first',
        querystring: z.object(pageQuery),
        response: { 200: pageOf(listedSchema) },
      },
    },
    async ({ query: { cursor, limit } }) => {
      const { items, next } = firstPage(
        (await listDialogues(store)).filter((id) => !cursor || id < cursor),
        limit,
        (id) => id,
      );
      return { items: await Promise.all(items.map(describe)), next };
    },
  );

  app.post(
    '/v1/dialogues',
    { schema: { summary: 'Start a dialogue', body: orderSchema, response: { 201: shownSchema } } },
    async ({ body }, reply) => {
      const { question, adr, max_rounds } = body;
      const options = await settleOptions(service, body.options);
      const { maxJsonDepth } = limitsOf(options);
      if (isDeeperThan(adr, maxJsonDepth)) {
        const message = `adr is nested over the limit of ${maxJsonDepth} levels; the server's --max-json-depth raises it`;
        throw new GistreeError('limit_exceeded', message);
      }
      const metadata = { created: new Date().toISOString(), status: 'in_progress' as const, max_rounds };
      const id = await createDialogue(store, { metadata, question, adr, dialogue: [] }, body.id);
      await store.putIf(optionsKey(id), JSON.stringify(options), null);
      return reply
        .status(201)
        .header('location', `/v1/dialogues/${id}`)
        .send(await describe(id));
    },
  );

  app.get(
    '/v1/dialogues/:id',
    { schema: { summary: "A dialogue's entries, and each round's status", params, response: { 200: followedSchema } } },
    async ({ params: { id } }) => ({ ...(await describe(id)), jobId: await readJson(store, jobKey(id), z.string()) }),
  );

  app.post(
    '/v1/dialogues/:id/rounds',
    {
      bodyLimit: BODY_BYTES,
      schema: {
        summary: 'Add the next round, and start the job that summarises it',
        params,
        querystring,
        body: roundSchema,
        response: { 202: jobSchema },
      },
    },
    async ({ params: { id }, query, body }, reply) => {
      const webhook = settleWebhook(service, query.webhook);
      await appendRound(store, id, body.round, body.entries);
      return summarize(id, reply, webhook);
    },
  );

  app.post(
    '/v1/dialogues/:id/end',
    { schema: { summary: 'End a dialogue, agreed or not', params, querystring, response: { 202: jobSchema } } },
    async ({ params: { id }, query }, reply) => {
      const webhook = settleWebhook(service, query.webhook);
      await endDialogue(store, id);
      return summarize(id, reply, webhook);
    },
  );

  app.get(
    '/v1/dialogues/:id/summary',
    {
      schema: {
        summary: "The summary after the last round, or after another. It is 409 until the last round's job has ended.",
        params,
        querystring: z.object({ round: z.coerce.number().int().positive().optional() }),
        response: { 200: { content: { 'text/markdown': { schema: z.string() } } } },
      },
    },
    async ({ params: { id }, query }, reply) => {
      const last = lastRoundOf(await loadDialogue(store, id));
      const { round = last } = query;
      if (!last || round > last) throw new GistreeError('not_found', `${id} has ${last} rounds`);
      const summary =
        round < last
          ? (await store.get(KEYS.dialogue(id) + snapshotPath(round)))?.bytes.toString()
          : (await loadCurrentSummary(store, KEYS.dialogue(id)))?.markdown;
      if (summary !== undefined) return reply.type('text/markdown; charset=utf-8').send(summary);
      reply.header('retry-after', '1');
      throw new GistreeError(
        'conflict',
        `Round ${round} is not summarised yet: wait for its job, or post the round again`,
      );
    },
  );
};

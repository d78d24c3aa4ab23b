import multipart from '@fastify/multipart';
import { digest, formatCount, GistreeError, limitsOf, type Options, optionsSchema, parseJson } from '@gistree/core';
import { requireFinished } from '@gistree/pipeline';
import {
  acceptJob,
  type JobOrder,
  jobIdForKey,
  jobSchema,
  type StoredJob,
  serverLimitsSchema,
  webhookSchema,
} from '@gistree/pipeline/jobs';
import { selectInputs } from '@gistree/pipeline/sources';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { sendAccepted, settleOptions, settleSource, settleWebhook } from '../intake.ts';
import type { Routes, Service } from '../service.ts';
import { modifiedSchema, readText, tooLarge, Upload } from '../uploads.ts';

const MOST_PARTS = 300_000;

const sourceOrderSchema = z.strictObject({
  source: z
    .string()
    .min(1)
    .max(4096)
    .optional()
    .describe("Without one, the options choose among the archive's meetings"),
  options: optionsSchema.optional(),
  webhook: webhookSchema.optional(),
});

const querySchema = z.object({
  name: z.string().min(1).max(1024).optional().describe('Makes the body one file of this name'),
  modified: modifiedSchema.optional(),
  options: z.string().optional().describe('As JSON. Options in the body win.'),
  webhook: webhookSchema.optional(),
  replaces: z
    .string()
    .optional()
    .describe('The session id, or a unique part of it, of the meeting that this upload is an edit of'),
});
type Query = z.infer<typeof querySchema>;

const optionsIn = ({ options = '{}' }: Query): Options => parseJson(optionsSchema, options, 'options', 'usage');

const file = { type: 'string', format: 'binary' };
/** The body is streamed, so it is described here and not validated by a schema. */
export const SUBMIT_BODY = {
  required: true,
  content: {
    'multipart/form-data': {
      schema: {
        type: 'object',
        required: ['file'],
        properties: {
          file: { type: 'array', items: file },
          options: { type: 'string', description: 'As JSON' },
          modified: { type: 'string', format: 'date-time', description: 'Of the file that follows' },
          direct: { type: 'boolean', description: 'Read the file that follows, whatever its name' },
          size: { type: 'integer', minimum: 0, description: 'Of the file that follows, sent empty for being too big' },
          refusal: {
            type: 'string',
            description: 'Why the file that follows is sent empty, as JSON: { status: "skipped" or "failed", reason }',
          },
        },
      },
    },
    'application/octet-stream': { schema: file },
    'application/json': { schema: z.toJSONSchema(sourceOrderSchema, { io: 'input' }) },
  },
};

function titleOf({ files }: Upload): string {
  const [first = '', ...others] = files.map(({ relative }) => relative).sort();
  return others.length ? `${first} and ${formatCount(others.length)} more` : first;
}

async function orderUpload(service: Service, request: FastifyRequest, query: Query, upload: Upload): Promise<JobOrder> {
  const { name, modified } = query;
  const length = Number(request.headers['content-length']);
  const { maxFileBytes } = limitsOf(service.options);
  if (length > service.maxUploadBytes) throw tooLarge('The request', service.maxUploadBytes, '--max-upload-bytes');
  const asked = optionsIn(query);
  const replaces = query.replaces && (await service.archive.resolve(query.replaces, { isFinal: true }));
  if (replaces !== undefined) await requireFinished(service.archive.store, replaces);
  if (request.isMultipart()) await upload.addParts(request);
  else if (name === undefined)
    throw new GistreeError('usage', 'Send multipart "file" parts, a body with ?name=, or JSON with a source');
  else {
    // The file is the whole request, so refusing the one refuses the other. A chunked body has no length.
    if (!(length > maxFileBytes)) await upload.add({ name, modified, direct: true }, request.raw);
    if ((upload.files[0]?.size ?? length) > maxFileBytes) throw tooLarge(name, maxFileBytes, '--max-file-bytes');
  }
  if (replaces && upload.files.length > 1) throw new GistreeError('usage', 'Only one file can replace a meeting');

  const options = await settleOptions(service, { ...asked, ...upload.options });
  const facts = { kind: 'upload' as const, replaces, received: Date.now() };
  const uploads = selectInputs(
    upload.files.map((file) => ({ ...file, ...facts })),
    options,
  );
  const chosen = new Set(uploads.map(({ place }) => place));
  await service.archive.store.delete(upload.files.map(({ place }) => place).filter((place) => !chosen.has(place)));
  return {
    kind: 'meetings',
    options,
    title: titleOf(upload),
    uploadId: upload.id,
    total: uploads.length,
    request: { uploadId: upload.id, uploads },
  };
}

async function orderSource(service: Service, request: FastifyRequest, query: Query): Promise<JobOrder> {
  if (query.replaces) throw new GistreeError('usage', 'Only an upload can replace a meeting');
  const order = parseJson(sourceOrderSchema, await readText(request.raw), 'The body', 'usage');
  const [{ source }, options] = [order, { ...optionsIn(query), ...order.options }];
  const webhook = settleWebhook(service, order.webhook);
  if (source === undefined)
    return { kind: 'meetings', options: await settleOptions(service, options, false), webhook, request: {} };
  const settled = { source: await settleSource(service, source), options: await settleOptions(service, options) };
  return { kind: 'meetings', ...settled, webhook, request: { roots: service.sourceRoots } };
}

async function submit(
  service: Service,
  request: FastifyRequest,
  query: Query,
  key: string | undefined,
): Promise<StoredJob> {
  const { store } = service.archive;
  const upload = new Upload(service);
  const isSource = query.name === undefined && /^application\/json\b/i.test(request.headers['content-type'] ?? '');
  const webhook = settleWebhook(service, query.webhook);
  let order: JobOrder;
  try {
    order = await (isSource ? orderSource(service, request, query) : orderUpload(service, request, query, upload));
    order.webhook ??= webhook;
    const asked = [
      order.source,
      order.options,
      query.replaces,
      upload.files.map(({ relative, stamp }) => [relative, stamp]),
      ...(order.webhook ? [order.webhook] : []),
    ];
    if (key !== undefined)
      order.id = await jobIdForKey(store, key.replace(/^"(.*)"$/, '$1'), digest(JSON.stringify(asked)));
  } catch (error) {
    await upload.discard();
    throw error;
  }
  const job = await acceptJob(store, order);
  if (!isSource && job.uploadId !== upload.id) await upload.discard();
  return job;
}

export const submitRoutes: Routes = async (app, service) => {
  // Whatever its type, the body is left as a stream.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));
  await app.register(multipart, { preservePath: true, limits: { fileSize: Infinity, parts: MOST_PARTS } });

  app.get(
    '/v1/limits',
    { schema: { summary: 'The most that a job may ask for', response: { 200: serverLimitsSchema } } },
    async () => ({ ...limitsOf(service.options), maxUploadBytes: service.maxUploadBytes }),
  );

  const schema = {
    summary: 'Start a job from uploaded files, a source that the server can reach, or meetings of the archive',
    querystring: querySchema,
    headers: z.object({ 'idempotency-key': z.string().min(1).max(255).optional() }),
    response: { 202: jobSchema },
  };
  app.post('/v1/jobs', { schema }, async (request, reply) => {
    return sendAccepted(
      service,
      reply,
      await submit(service, request, request.query, request.headers['idempotency-key']),
    );
  });
};

import swagger from '@fastify/swagger';
import { treeSchema } from '@gistree/core';
import { jobSchema } from '@gistree/pipeline/jobs';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { BOARD_PATH } from './guard.ts';
import { problemSchema } from './problems.ts';
import { SUBMIT_BODY } from './routes/submit.ts';
import type { App } from './service.ts';

z.globalRegistry.add(treeSchema, { id: 'Tree' }).add(jobSchema, { id: 'Job' }).add(problemSchema, { id: 'Problem' });

interface Operation {
  requestBody?: unknown;
  parameters?: { name: string }[];
  responses: Record<string, unknown>;
}

const PROBLEM = {
  description: 'A problem',
  content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
};

/** Adds what the routes' own schemas cannot say: the streamed body, a name for the wildcard, and that any may fail. */
function complete(paths: Record<string, Record<string, Operation>>): object {
  const entries = Object.entries(paths).map(([path, operations]) => {
    for (const [method, operation] of Object.entries(operations)) {
      Object.assign(operation.responses, { '4XX': PROBLEM, '5XX': PROBLEM });
      for (const parameter of operation.parameters ?? []) parameter.name = parameter.name.replace('*', 'path');
      if (path === '/v1/jobs' && method === 'post') operation.requestBody = SUBMIT_BODY;
    }
    return [path.replace('{*}', '{path}'), operations];
  });
  return Object.fromEntries(entries);
}

/** The description is made from the zod schemas that validate the requests and shape the replies. */
export async function describeRoutes(app: App, version: string): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'gistree', version },
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      security: [{ key: [] }],
    },
    transform: (route) =>
      route.url.startsWith(BOARD_PATH) ? { url: route.url, schema: { hide: true } } : jsonSchemaTransform(route),
    transformObject(input) {
      const document = jsonSchemaTransformObject(input);
      return { ...document, paths: complete(document.paths as Parameters<typeof complete>[0]) } as typeof document;
    },
  });
}

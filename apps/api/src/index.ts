import { fastify, LogController } from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import { guardOf } from './guard.ts';
import { addMetrics } from './metrics.ts';
import { describeRoutes } from './openapi.ts';
import { handleError, sendProblem } from './problems.ts';
import { acrossRoutes } from './routes/across.ts';
import { boardRoutes } from './routes/board.ts';
import { browseRoutes } from './routes/browse.ts';
import { dialogueRoutes } from './routes/dialogues.ts';
import { hierarchyRoutes } from './routes/hierarchies.ts';
import { jobRoutes } from './routes/jobs.ts';
import { mcpRoutes } from './routes/mcp.ts';
import { meetingRoutes } from './routes/meetings.ts';
import { operationRoutes } from './routes/operations.ts';
import { scheduleRoutes } from './routes/schedules.ts';
import { submitRoutes } from './routes/submit.ts';
import { viewerRoutes } from './routes/viewer.ts';
import type { App, Routes, Service } from './service.ts';
import { warnOfUnknownParameters } from './unknown-parameters.ts';
import { hideWebhookAddresses } from './webhook-addresses.ts';

export { isLoopback } from './guard.ts';

const ROUTES: Routes[] = [
  submitRoutes,
  jobRoutes,
  scheduleRoutes,
  meetingRoutes,
  browseRoutes,
  acrossRoutes,
  mcpRoutes,
  dialogueRoutes,
  hierarchyRoutes,
  operationRoutes,
  boardRoutes,
  viewerRoutes,
];

/** Validates, stores, enqueues and reports. It does no meeting's work itself. */
export async function createApi(service: Service): Promise<App> {
  const app = fastify({
    loggerInstance: service.log,
    // A URL can hold a search or a title, so requests are logged by their route instead.
    logController: new LogController({ disableRequestLogging: true }),
    routerOptions: { maxParamLength: 2000 },
    frameworkErrors: (error, request, reply) => void handleError(error, request, reply),
  }).withTypeProvider<ZodTypeProvider>();
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(handleError);
  app.setNotFoundHandler((_, reply) =>
    sendProblem(reply, 404, 'not_found', 'There is no such route; /openapi.json lists them'),
  );
  app.addHook('onRequest', guardOf(service));
  app.addHook('onResponse', async ({ log, method, routeOptions }, { statusCode: status, elapsedTime }) => {
    const level = method === 'GET' && status < 400 ? 'debug' : 'info';
    log[level]({ method, route: routeOptions.url, status, milliseconds: Math.round(elapsedTime) }, 'request');
  });
  warnOfUnknownParameters(app);
  hideWebhookAddresses(app);
  await describeRoutes(app, service.version);
  addMetrics(app, service);
  for (const routes of ROUTES) await app.register(async (scope) => routes(scope.withTypeProvider(), service));
  return app;
}

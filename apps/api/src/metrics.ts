import { listSchedules, listTickets } from '@gistree/pipeline/jobs';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { z } from 'zod';
import type { App, Service } from './service.ts';

const seconds = (time: string | null): number => (time ? Date.parse(time) / 1000 : 0);

/** Counts of work come from the store and the queue, so every server gives the same. */
export function addMetrics(app: App, { archive: { store }, queues }: Service): void {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `gistree_${name}`, help, labelNames, registers: [registry] });
  const requests = new Histogram({
    name: 'gistree_http_request_duration_seconds',
    help: 'How long requests took',
    labelNames: ['method', 'route', 'status'],
    registers: [registry],
  });
  const up = gauge('up', 'Whether the store and the queue answered', 'part');
  const underWay = gauge('jobs_under_way', 'Jobs that are queued or running');
  const queued = gauge('queue_jobs', 'Queue jobs by stage and state', 'stage', 'state');
  const lastSuccess = gauge(
    'schedule_last_success_timestamp_seconds',
    'When a run last got through its source; 0 if never',
    'schedule',
  );
  const newFailures = gauge('schedule_new_failures', 'Items that newly failed in the last finished run', 'schedule');
  const nextRun = gauge('schedule_next_run_timestamp_seconds', 'When the next run is due', 'schedule');

  const measures = {
    async store(): Promise<void> {
      const [tickets, schedules] = await Promise.all([listTickets(store), listSchedules(store)]);
      underWay.set(tickets.length);
      for (const bySchedule of [lastSuccess, newFailures, nextRun]) bySchedule.reset();
      for (const schedule of schedules) {
        lastSuccess.labels(schedule.name).set(seconds(schedule.lastSuccess));
        newFailures.labels(schedule.name).set(schedule.newFailures);
        nextRun.labels(schedule.name).set(seconds(schedule.nextRun));
      }
    },
    async queue(): Promise<void> {
      for (const [stage, queue] of Object.entries(queues.of)) {
        const counts = await queue.getJobCounts(
          'waiting',
          'prioritized',
          'active',
          'delayed',
          'waiting-children',
          'failed',
        );
        for (const [state, count] of Object.entries(counts)) queued.labels(stage, state).set(count);
      }
    },
  };

  app.addHook('onResponse', async ({ method, routeOptions }, reply) => {
    requests.labels(method, routeOptions.url ?? 'unknown', String(reply.statusCode)).observe(reply.elapsedTime / 1000);
  });
  const schema = {
    summary: 'Prometheus metrics',
    response: { 200: { content: { 'text/plain': { schema: z.string() } } } },
  };
  app.get('/metrics', { schema }, async (_, reply) => {
    for (const [part, measure] of Object.entries(measures))
      up.labels(part).set(
        await measure().then(
          () => 1,
          () => 0,
        ),
      );
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}

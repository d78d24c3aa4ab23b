import { resolve } from 'node:path';
import { formatCount, GistreeError, limitsOf, type Options } from '@gistree/core';
import { checkOptions } from '@gistree/pipeline';
import { checkChoice, type StoredJob, ticketOf } from '@gistree/pipeline/jobs';
import { checkReading } from '@gistree/pipeline/sources';
import { isUnderRoots, parseBucketAddress } from '@gistree/storage';
import type { FastifyReply } from 'fastify';
import type { Service } from './service.ts';

/** A job's options are fixed here, once: those asked for, over the server's own. */
export async function settleOptions(service: Service, asked: Options = {}, hasSources = true): Promise<Options> {
  // The server's series is a name for what is sent to it, and no filter.
  const options = { ...service.options, ...(!hasSources && { series: undefined }), ...asked };
  const limits = limitsOf(options);
  for (const [name, most] of Object.entries(limitsOf(service.options))) {
    if (limits[name as keyof typeof limits] > most)
      throw new GistreeError('usage', `${name} is at most ${formatCount(most)} on this server`);
  }
  checkOptions(options, service.archive.settings);
  await checkReading(options);
  await checkChoice(service.archive, options, hasSources);
  return options;
}

/** The source in the form that every worker understands. */
export async function settleSource({ sourceRoots }: Service, source: string): Promise<string> {
  if (source.includes('\0') || !(await isUnderRoots(source, sourceRoots))) {
    const roots = sourceRoots.length
      ? 'any --source-root of this server'
      : 'a source root: start the server with --source-root';
    throw new GistreeError('forbidden', `The source is not under ${roots}`);
  }
  return parseBucketAddress(source) ? source : resolve(source);
}

export function settleWebhook({ webhookUrls }: Service, webhook: string | undefined): string | undefined {
  if (webhook === undefined) return undefined;
  const allowed = webhookUrls.find((url) => URL.canParse(webhook) && new URL(webhook).href === url);
  if (allowed) return allowed;
  throw new GistreeError('forbidden', "The webhook is not one of the addresses in this server's GISTREE_WEBHOOK_URLS");
}

/** Answers 202 for a job that is stored. The queue is told too, but need not be there: it is refilled from the store. */
export function sendAccepted({ queues, log }: Service, reply: FastifyReply, job: StoredJob): StoredJob {
  queues.enqueue(ticketOf(job)).catch(() => log.warn({ job: job.id }, 'the queue is away; the job is stored'));
  reply.status(202).header('location', `/v1/jobs/${job.id}`).header('retry-after', '1');
  return job;
}

import type { Options } from '@gistree/core';
import type { Archive } from '@gistree/pipeline';
import type { Queues } from '@gistree/queue';
import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';

/** What the API is given. */
export interface Service {
  archive: Archive;
  queues: Queues;
  /** Answers the requests of the Model Context Protocol. */
  mcp: { fetch(request: Request, mayWrite: boolean): Promise<Response>; close(): Promise<void> };
  log: FastifyBaseLogger;
  version: string;
  /** What a job gets unless it says otherwise. Its limits are also the most that a job may ask for. */
  options: Options;
  keys: { write: string[]; read: string[] };
  /** A request may name a source only under one of these. */
  sourceRoots: string[];
  /** A request may name only one of these as its webhook. */
  webhookUrls: readonly string[];
  maxUploadBytes: number;
  /** Where the built files of the queue dashboard are. */
  boardFolder: string;
  /** Where the built files of the viewer are. */
  viewerFolder: string;
}

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export type Routes = (app: App, service: Service) => void | Promise<void>;

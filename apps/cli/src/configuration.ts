import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Options, optionsSchema, parseJson, parseValue, withoutUndefined } from '@gistree/core';
import type { ArchiveOptions } from '@gistree/pipeline';
import { STAGES } from '@gistree/queue/stages';
import { z } from 'zod';

const FILE = 'gistree.config.json';
const count = z.coerce.number().int().positive();
/** In a variable or a flag, with commas between. */
const list = z.union([
  z.array(z.string()),
  z.string().transform((text) => text.split(',').flatMap((part) => part.trim() || [])),
]);

/** Everything that is not an option of a batch. Each has a variable too: `leaseMs` is `GISTREE_LEASE_MS`. */
const settingsSchema = z.object({
  store: z.string().min(1).default('gistree-archive'),
  threads: count.optional(),
  cache: z.string().min(1).optional(),
  leaseMs: count.optional(),
  modelCommand: z.string().optional(),
  modelConcurrency: count.optional(),
  modelRequestsPerMinute: count.optional(),
  modelTokensPerMinute: count.optional(),
  modelTimeoutMs: count.max(2 ** 31 - 1).optional(),
  modelAttempts: count.optional(),
  modelBackoffMs: count.optional(),
  mcpTokens: count.min(1000).default(4000),
  allowWrites: z.union([z.boolean(), z.stringbool()]).default(false),

  host: z.string().min(1).default('127.0.0.1'),
  port: z.coerce.number().int().min(0).max(65_535).default(8080),
  apiKeys: list.default([]),
  readKeys: list.default([]),
  sourceRoots: list.default([]),
  maxUploadBytes: count.default(2 ** 31),
  keepDays: z.coerce.number().nonnegative().default(30),
  webhookUrls: list.default([]),
  webhookSecret: z.string().optional(),
  webhookTimeoutMs: count.max(600_000).default(15_000),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),

  stages: list.pipe(z.array(z.enum(STAGES)).min(1)).default([...STAGES]),
  concurrency: count.default(8),
  feed: count.default(64),
  attempts: count.default(12),
  backoffMs: count.default(1000),
  lockMs: count.default(20_000),
  pollMs: count.default(200),
  recoverMs: count.default(5000),
  drainMs: count.default(25_000),

  url: z.url({ protocol: /^https?$/ }).optional(),
  apiKey: z.string().optional(),
});

const fileSchema = z.strictObject({
  ...optionsSchema.shape,
  ...settingsSchema.partial().shape,
  // The file comes with whatever folder one stands in, and must not be able to run anything.
  modelCommand: z.never('a file cannot name a command; use --model-command or GISTREE_MODEL_COMMAND').optional(),
  allowWrites: z.never('a file cannot allow writes; use --allow-writes or GISTREE_ALLOW_WRITES').optional(),
});

/** A file that the build puts beside the bundle. */
export const builtFile = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export type Flags = Record<string, unknown>;

export type Configuration = z.infer<typeof settingsSchema> & { options: Options };

const variableOf = (name: string): string => `GISTREE_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

const VARIABLE_NAMES = [...Object.keys(settingsSchema.shape), 'engine', 'model'];

/** Variables that look like ours and are not, most likely by a slip. */
export const unknownVariables = (): string[] =>
  Object.keys(process.env).filter(
    (name) => name.startsWith('GISTREE_') && ![...VARIABLE_NAMES, 'debug'].map(variableOf).includes(name),
  );

function pick(values: Flags, names: string[]): Flags {
  return Object.fromEntries(names.map((name) => [name, values[name]]).filter(([, value]) => value !== undefined));
}

/** Flags beat the environment, which beats the file in the working folder. */
export function configure(flags: Flags): Configuration {
  const settingNames = Object.keys(settingsSchema.shape);
  const file = existsSync(FILE) ? parseJson(fileSchema, readFileSync(FILE, 'utf8'), FILE, 'usage') : {};
  const environment = VARIABLE_NAMES.map((name) => [name, process.env[variableOf(name)] || undefined]);
  const all = {
    ...file,
    ...withoutUndefined(Object.fromEntries(environment)),
    ...withoutUndefined({ ...flags, store: flags.out, sourceRoots: flags.sourceRoot }),
  };
  return {
    ...parseValue(settingsSchema, pick(all, settingNames), 'A setting', 'usage'),
    // Judged only by a command that asks for them: in the others, a flag such as `--group` has a meaning of its own.
    get options(): Options {
      return parseValue(optionsSchema, pick(all, Object.keys(optionsSchema.shape)), 'An option', 'usage');
    },
  };
}

export const settingsOf = (configuration: Configuration): ArchiveOptions => ({
  threads: configuration.threads,
  leaseMilliseconds: configuration.leaseMs,
  cacheFolder: configuration.cache,
  model: {
    command: configuration.modelCommand,
    concurrency: configuration.modelConcurrency,
    requestsPerMinute: configuration.modelRequestsPerMinute,
    tokensPerMinute: configuration.modelTokensPerMinute,
    timeoutMilliseconds: configuration.modelTimeoutMs,
    attempts: configuration.modelAttempts,
    backoffMilliseconds: configuration.modelBackoffMs,
  },
});

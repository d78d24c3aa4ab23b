import { availableParallelism, homedir } from 'node:os';
import { join } from 'node:path';
import { bucketSettingsSchema } from '@gistree/storage';
import { z } from 'zod';

const count = z.int().positive();

const modelSettingsSchema = z
  .strictObject({
    baseUrl: z.string().describe("Default: OPENAI_BASE_URL, or OpenAI's own"),
    apiKey: z.string().describe('Default: OPENAI_API_KEY'),
    command: z.string().describe('What the command engine runs for each request. Default: GISTREE_MODEL_COMMAND'),
    concurrency: count.describe('Calls under way, by all the users of the store together. Default: 8.'),
    requestsPerMinute: count,
    tokensPerMinute: count,
    timeoutMilliseconds: count,
    attempts: count,
    backoffMilliseconds: count,
  })
  .partial();

/** How a process works. Unlike options, these never change what is written, and no job can set them. */
export const settingsSchema = z.strictObject({
  threads: count.default(availableParallelism).describe('Default: one for each core'),
  cacheFolder: z
    .string()
    .default(() => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gistree'))
    .describe('Where this machine keeps search indexes'),
  leaseMilliseconds: count.default(6000).describe('How long a dead writer holds up a meeting'),
  s3: bucketSettingsSchema.default({}),
  model: modelSettingsSchema.default({}),
});

export type Settings = z.infer<typeof settingsSchema>;
export type ArchiveOptions = z.input<typeof settingsSchema>;

import { z } from 'zod';
import { isTimeZone } from './text/dates.ts';

const count = z.int().positive();
const globSchema = z.string().min(1).max(4096);
const daySchema = z.iso.date('write it as YYYY-MM-DD');

export const ENGINES = ['offline', 'openai', 'command'] as const;
export type EngineName = (typeof ENGINES)[number];
export const DEFAULT_ENGINE: EngineName = 'offline';

export const timeZoneSchema = z.string().refine(isTimeZone, 'not a time zone such as UTC or Europe/Sofia');

export const DEFAULT_LIMITS = {
  maxFileBytes: 256 * 2 ** 20,
  maxUnpackedBytes: 2 ** 30,
  maxWords: 500_000,
  maxJsonDepth: 200,
  maxEntities: 5_000,
};
export type Limits = typeof DEFAULT_LIMITS;

const limitsSchema = z.object({
  maxFileBytes: count.describe('the largest file to read'),
  maxUnpackedBytes: count.describe('the most that a zip or docx may unpack to'),
  maxWords: count.describe('the most words in one conversation'),
  maxJsonDepth: count.describe('the deepest nesting in a JSON file'),
  maxEntities: count.describe('the most entities in one hierarchy'),
});

/** What changes how a source is read. */
export const readOptionsSchema = z
  .object({
    format: z.string().describe('read as this format instead of deciding by content'),
    encoding: z.string().describe('the character set, such as windows-1251, instead of a guess'),
    dateOrder: z.enum(['dmy', 'mdy']).describe('how to read a date such as 03/04/2025'),
    timeUnit: z.enum(['s', 'ms']).describe('the unit of bare numbers in a time column'),
    keepDirectMessages: z.boolean().describe('keep the private messages of a saved chat'),
  })
  .partial();

/** What changes the words and files written for a meeting. The archive remembers these. */
export const noteOptionsSchema = z
  .object({
    engine: z.enum(ENGINES).describe(`who writes the notes (default: ${DEFAULT_ENGINE})`),
    model: z.string().min(1).describe("the model's name"),
    contextTokens: z.int().min(4096).describe("the size of the model's context"),
    language: z.string().min(1).max(60).describe("the language of a model's notes (default: the meeting's own)"),
    instructions: z.string().max(20_000).describe('focus, glossary or house style for the model'),
    speakers: z.record(z.string(), z.string().min(1)).describe('new names for speakers; one name for two merges them'),
    series: z
      .string()
      .trim()
      .min(1)
      .max(200)
      .describe(
        'the series of these meetings (default: from folders and titles); with no source, the series to work on',
      ),
    parent: z.string().min(1).max(100).describe('the parent of suggested tasks (default: TBD)'),
  })
  .partial();

/** US dollars per million tokens. */
const priceSchema = z.strictObject({
  input: z.number().nonnegative(),
  cachedInput: z.number().nonnegative().optional(),
  output: z.number().nonnegative(),
});

/** Nothing has a default here, because a meeting is only redone for an option that was really given. */
export const optionsSchema = z
  .strictObject({
    ...limitsSchema.shape,
    timezone: timeZoneSchema.describe('the zone in which times are shown; the archive remembers it (default: UTC)'),
    include: z.array(globSchema).describe('take only the files that match one of these globs'),
    exclude: z.array(globSchema).describe('leave out the files that match one of these globs'),
    group: z.boolean().describe('take each file as a meeting of its own, under its own name'),
    meeting: z
      .string()
      .min(1)
      .max(200)
      .describe('with no source: a meeting of the archive, by its session id or a unique part of it'),
    from: daySchema.describe("with no source: the archive's meetings on or after this day"),
    to: daySchema.describe("with no source: the archive's meetings on or before this day"),
    maxCost: z.number().nonnegative().describe('stop before spending more than this many US dollars'),
    prices: z.record(z.string(), priceSchema).describe('US dollars per million tokens, by model'),
    flex: z.boolean().describe('ask for the slower, half-price tier'),
    refresh: z.boolean().describe('redo the meetings that an older gistree wrote'),
    force: z.boolean().describe('redo every meeting'),
    restore: z.boolean().describe('bring back meetings that were removed'),
  })
  .partial()
  .extend({ ...noteOptionsSchema.shape, ...readOptionsSchema.shape });

export type Options = z.infer<typeof optionsSchema>;
export type ReadOptions = z.infer<typeof readOptionsSchema>;
export type NoteOptions = z.infer<typeof noteOptionsSchema>;
export type Price = z.infer<typeof priceSchema>;

/** Made once, because zod compiles each new schema when it first parses. */
const someLimitsSchema = limitsSchema.partial();

export function limitsOf(options: Partial<Limits>): Limits {
  return { ...DEFAULT_LIMITS, ...someLimitsSchema.parse(withoutUndefined(options)) };
}

export function withoutUndefined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}

import { at, GistreeError } from '@gistree/core';
import { z } from 'zod';
import { type Context, type Speech, said } from '../format.ts';
import { checkListLength, checkWordsAhead } from '../limits.ts';
import { parseClock, warnIfReversed } from './clock.ts';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The value at a path of keys, for telling formats apart. */
export function dig(value: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string | number, unknown> | null | undefined)?.[key], value);
}

export const hasList = (value: unknown, ...path: (string | number)[]): boolean => Array.isArray(dig(value, ...path));

/** A field that is nice to have: one of the wrong type is as good as none. */
export const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);

export const optionalText = optional(z.string());
export const list = z.array(z.unknown());

/** A string or a number, as text. */
export const idSchema = z
  .unknown()
  .optional()
  .transform((value) =>
    (typeof value === 'string' && value.trim()) || typeof value === 'number' ? String(value) : null,
  );

/** Speech-to-text tools count speakers from 0, or letter them. A bare 0 or A would read badly in a sentence. */
export const speakerSchema = idSchema.transform((id) => id?.replace(/^(?:\d+|[A-Z])$/, 'Speaker $&') ?? null);

/** A number, a number in a string, or a clock. */
export const timeSchema = z
  .unknown()
  .optional()
  .transform((value) => {
    if (typeof value !== 'string') return typeof value === 'number' ? value : null;
    return /^\d+(?:[.,]\d+)?s?$/.test(value) ? Number.parseFloat(value.replace(',', '.')) : parseClock(value);
  });

/** An entry's speech, under any of the names that tools give it. */
export function textIn(entry: unknown): unknown {
  if (!isObject(entry)) return undefined;
  const { text, word, content, value, sentence, transcript, alternatives } = entry;
  return text ?? word ?? content ?? value ?? sentence ?? transcript ?? dig(alternatives, 0, 'content');
}

/** The entries that fit the schema. Each of the others gets a warning, so that one bad entry costs only itself. */
export function* eachEntry<T>(schema: z.ZodType<T>, entries: unknown, context: Context): Generator<T> {
  const { warnings, limits } = context;
  if (!Array.isArray(entries))
    throw new GistreeError('malformed', 'its list of speech is missing: check the export and --format');
  checkListLength(entries.length, limits);
  checkWordsAhead(entries, textIn, limits);
  for (let index = 0; index < entries.length; index++) {
    const result = schema.safeParse(entries[index]);
    if (result.success) {
      if (isObject(result.data)) warnIfReversed(result.data, `Entry ${index + 1}`, context);
      yield result.data;
    } else {
      const { path, message } = at(result.error.issues, 0);
      warnings.push(`Entry ${index + 1} is damaged and was left out (${[...path, message].join(': ')}).`);
    }
  }
}

/** All of them at once. Lists of single words are long, and are better read with `eachEntry`. */
export const entriesOf = <T>(schema: z.ZodType<T>, entries: unknown, context: Context): T[] => [
  ...eachEntry(schema, entries, context),
];

const spoken = {
  start: timeSchema,
  end: timeSchema,
  speaker: speakerSchema,
};

/** A stretch of speech, under the names that speech-to-text tools give its parts. */
export const segmentSchema = z
  .object({
    ...spoken,
    ...{ text: optionalText, transcript: optionalText, sentence: optionalText },
    ...{ start_time: timeSchema, startTime: timeSchema, end_time: timeSchema, endTime: timeSchema },
    ...{ speaker_name: speakerSchema, speaker_label: speakerSchema, speaker_id: speakerSchema },
  })
  .refine((one) => (one.text ?? one.transcript ?? one.sentence) !== undefined, 'it has no text')
  .transform((one) =>
    said(
      one.speaker_name ?? one.speaker ?? one.speaker_label ?? one.speaker_id,
      one.text ?? one.transcript ?? one.sentence ?? '',
      one.start ?? one.start_time ?? one.startTime,
      one.end ?? one.end_time ?? one.endTime,
    ),
  );

export const wordSchema = z
  .object({ ...spoken, punctuated_word: optionalText, word: optionalText, text: optionalText })
  .refine((one) => (one.punctuated_word ?? one.word ?? one.text) !== undefined, 'it has no word')
  .transform((one) => said(one.speaker, one.punctuated_word ?? one.word ?? one.text ?? '', one.start, one.end));

/** For weaving together channels that were transcribed apart. */
export const byStart = (a: Speech, b: Speech): number => (a.start ?? 0) - (b.start ?? 0);

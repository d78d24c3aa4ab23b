import type { z } from 'zod';
import { type ErrorCode, GistreeError, messageOf } from './errors.ts';

/** Checks outside data, and names the first few places where it is wrong. */
export function parseValue<T>(schema: z.ZodType<T>, value: unknown, what: string, code: ErrorCode = 'malformed'): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, 3).map(({ path, message }) => {
    return path.length ? `${path.join('.')}: ${message}` : message;
  });
  throw new GistreeError(code, `${what} is not valid: ${issues.join('; ')}`);
}

export function parseJson<T>(schema: z.ZodType<T>, text: string, what: string, code: ErrorCode = 'malformed'): T {
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new GistreeError(code, `${what} is not valid JSON: ${messageOf(error)}`);
  }
  return parseValue(schema, value, what, code);
}

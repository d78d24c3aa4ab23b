/**
 * How far a failure reaches:
 * - `usage`: the command or request is wrong, and no work starts;
 * - `item`: this input fails for good, and the batch goes on;
 * - `temporary`: the same work may succeed later;
 * - `fatal`: nothing else in the batch can succeed, so what is left stays pending.
 */
export type Reach = 'usage' | 'item' | 'temporary' | 'fatal';

const REACH = {
  usage: 'usage',
  not_found: 'usage',
  conflict: 'usage',
  forbidden: 'usage',
  not_an_archive: 'usage',
  newer_format: 'usage',
  empty: 'item',
  binary: 'item',
  unreadable: 'item',
  no_speech: 'item',
  unsupported_format: 'item',
  malformed: 'item',
  limit_exceeded: 'item',
  model_failed: 'item',
  work_lost: 'item',
  internal: 'item',
  unavailable: 'temporary',
  store_failed: 'fatal',
  model_rejected: 'fatal',
  cost_cap: 'fatal',
  cancelled: 'fatal',
} as const satisfies Record<string, Reach>;

export type ErrorCode = keyof typeof REACH;

/** An error as reports and other threads see it. */
export interface Failure {
  code: string;
  message: string;
}

/** A failure that we expect. Its message names the cause, and is enough to mend it. */
export class GistreeError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const isErrorCode = (code: string): code is ErrorCode => Object.hasOwn(REACH, code);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));

export function failureOf(error: unknown): Failure {
  return { code: error instanceof GistreeError ? error.code : 'internal', message: messageOf(error) };
}

export function errorOf({ code, message }: Failure): GistreeError {
  return new GistreeError(isErrorCode(code) ? code : 'internal', message);
}

export const reachOf = ({ code }: Failure): Reach => (isErrorCode(code) ? REACH[code] : 'item');

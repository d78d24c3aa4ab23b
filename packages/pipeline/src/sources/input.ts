import { digest } from '@gistree/core';
import { sourceSchema } from '@gistree/storage';
import { z } from 'zod';
import { labelOf } from '../run/outcomes.ts';

const withBytes = sourceSchema.extend({
  /** The meeting whose text this is to replace. */
  replaces: z.string().optional(),
  /** The place of the file that helps to read this one, and whether this is such a file. */
  companion: z.string().optional(),
  isCompanion: z.boolean().optional(),
  /** The better export of the same meeting. */
  duplicateOf: z.string().optional(),
});

/** Its `place` is outside the store, and has a ledger. */
const fileSchema = withBytes.extend({ kind: z.literal('file') });

/** Its `place` is a key in the store. `received` is in milliseconds since the epoch. */
export const uploadSchema = withBytes.extend({ kind: z.literal('upload'), received: z.number().optional() });

/** A meeting to redo from the archive alone. Its `place` is its session id. */
const archivedSchema = z.object({
  kind: z.literal('archived'),
  place: z.string(),
  shown: z.string(),
  /** It is only brought up to date: the batch's options are not meant for it. */
  keepsOptions: z.boolean().optional(),
});

/** One unit of a batch's work. */
export const inputSchema = z.discriminatedUnion('kind', [fileSchema, uploadSchema, archivedSchema]);

export type Input = z.infer<typeof inputSchema>;
export type FileInput = Exclude<Input, { kind: 'archived' }>;

/** Names one conversation of one source, without giving its path away. */
export const originOf = ({ place }: FileInput, key: string): string => digest(labelOf(place, key));

/** With `/` between folders. An upload has only the path that its sender gave. */
export const pathOf = ({ kind, place, relative }: FileInput): string =>
  kind === 'file' ? place.replaceAll('\\', '/') : relative;

const YEAR_FOLDER = /^(?:\p{L}+ )?(?:19|20)\d\d(?:-\d\d)?$/u;

/**
 * The path that may give a title and a date: what was asked for and below, but not the folders that it happens to be in,
 * unless they are its year and month.
 */
export function tellingPath(input: FileInput): string {
  const parts = pathOf(input).split('/');
  const from = Math.max(0, parts.length - input.relative.split('/').length - 1);
  const year = parts.findIndex((part, index) => index >= parts.length - 4 && index < from && YEAR_FOLDER.test(part));
  return parts.slice(year < 0 ? from : year).join('/');
}

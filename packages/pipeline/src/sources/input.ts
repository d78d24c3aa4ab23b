import { digest, sourceRoleSchema } from '@gistree/core';
import { foldersOf, joiningSchema } from '@gistree/readers/grouping';
import { sourceSchema } from '@gistree/storage';
import { z } from 'zod';
import { labelOf } from '../run/outcomes.ts';

/** A file that belongs to the meeting of another. `original` is what reports call the file that it is a copy of. */
const memberSchema = sourceSchema.extend({
  role: sourceRoleSchema.exclude(['transcript']),
  original: z.string().optional(),
  joining: joiningSchema.optional(),
});

const withBytes = sourceSchema.extend({
  /** The meeting whose text this is to replace. */
  replaces: z.string().optional(),
  /** The place of the file that helps to read this one, and whether this is such a file. */
  companion: z.string().optional(),
  isCompanion: z.boolean().optional(),
  /** The other files of its meeting. */
  members: z.array(memberSchema).optional(),
  /** The name that it has in common with the files of other days. */
  series: z.string().optional(),
  /** It would be grouped, but the archive has it apart, and leaves it so until `refresh`. */
  isHeld: z.boolean().optional(),
  /** The meeting that its files were last read into or, once it was put off, its meeting's day. */
  lastMeeting: z.string().optional(),
  /** The batch has other files, so this one is put off if it proves to be cut short. */
  mayWait: z.boolean().optional(),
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

export type MemberFile = z.infer<typeof memberSchema>;

export const placesOf = (input: Input): string[] =>
  [input, ...(('members' in input && input.members) || [])].map(({ place }) => place);

/**
 * Inputs that have one of these in common may be one meeting: files of one size may be copies. They take turns, in the
 * plan's order, so that the result does not depend on which is quicker.
 */
export const turnsOf = (input: Input): (string | number)[] =>
  input.kind === 'archived' || input.refusal
    ? []
    : [input.lastMeeting, ...[input, ...(input.members ?? [])].map(({ size }) => size)].flatMap((turn) => turn || []);

/** Names one conversation of one source, without giving its path away. */
export const originOf = ({ place }: Pick<FileInput, 'place'>, key: string): string => digest(labelOf(place, key));

/** With `/` between folders. An upload has only the path that its sender gave. */
export const pathOf = ({ kind, place, relative }: FileInput): string =>
  kind === 'file' ? place.replaceAll('\\', '/') : relative;

const YEAR_FOLDER = /^(?:\p{L}+ )?(?:19|20)\d\d(?:-\d\d)?$/u;

/**
 * The path that may give a title, a series and a date: what was asked for and below, but not the folders that it happens
 * to be in, unless they are its year and month, or lead to the first one that has a name.
 */
export function tellingPath(input: FileInput): string {
  const parts = pathOf(input).split('/');
  const above = Math.max(input.relative.split('/').length, foldersOf(pathOf(input)).depth);
  const from = Math.max(0, parts.length - above - 1);
  const year = parts.findIndex((part, index) => index >= parts.length - 4 && index < from && YEAR_FOLDER.test(part));
  return parts.slice(year < 0 ? from : year).join('/');
}

import { groupBy } from '@gistree/core';
import pMap from 'p-map';
import { z } from 'zod';
import { readJson, unlessDamaged, writeJson } from '../archive/json.ts';
import { KEYS } from '../archive/keys.ts';
import { type Ledger, readLedger } from '../archive/ledger.ts';
import { DUPLICATE, REMOVED, readOptionsFor } from '../stages/unchanged.ts';
import type { Threads } from '../threads/threads.ts';
import { batchOf, type Context } from './batch.ts';
import { folderOf, type Input } from './plan.ts';

/** Such as `.docx` or `.transcript.vtt`. */
const suffixOf = ({ relative }: Input): string => /(\.[a-z]{2,10})?\.\w+$/.exec(relative.toLowerCase())?.[0] ?? '';

/** A folder this small may be one meeting's, where a tool can write two exports with one suffix. */
const MEETING_FOLDER_FILES = 4;

/** A file this big is an export of many conversations, and has no twin. */
const LARGEST_COMPARED_BYTES = 32 * 2 ** 20;

async function duplicatesAmong(context: Context, files: Input[], threads: Threads): Promise<Map<string, string>> {
  const { findDuplicates, likenessSchema } = await import('@gistree/readers');
  const keptSchema = z.object({ stamp: z.string(), likeness: likenessSchema.nullable() });
  const entries = await pMap(
    files.filter(({ size }) => size <= LARGEST_COMPARED_BYTES),
    async (file) => {
      const key = KEYS.likeness(file.place);
      let kept = file.kind === 'file' ? await unlessDamaged(readJson(context.store, key, keptSchema), null) : null;
      if (kept?.stamp !== file.stamp) {
        kept = { stamp: file.stamp, likeness: await threads.run('likenessOfInput', batchOf(context), file) };
        if (file.kind === 'file') await writeJson(context.store, key, kept);
      }
      return kept.likeness ? [{ name: file.place, likeness: kept.likeness }] : [];
    },
    { concurrency: 8 },
  );
  return findDuplicates(entries.flat());
}

/** So that the poorer export stays skipped when the better one has expired. */
function noteDuplicate(context: Context, { place, stamp }: Input, better: Input): Promise<void> {
  const parts = [{ key: '', skipped: DUPLICATE, betterPlace: better.place }];
  const ledger: Ledger = {
    place,
    stamp,
    sha256: '',
    options: readOptionsFor(context, null),
    conditions: '',
    parts,
    meetings: [],
  };
  return writeJson(context.store, KEYS.ledger(place), ledger);
}

/**
 * Marks the poorer of two exports of one meeting, before either is processed. If the poorer is already in the archive,
 * the better one replaces its text. Only the files of one folder are compared, and only where they are of several kinds.
 */
export async function markDuplicates(context: Context, inputs: Input[], threads: Threads): Promise<Input[]> {
  const changes = new Map<Input, Partial<Input>>();
  const folders = [
    ...groupBy(
      inputs.filter(({ refusal }) => !refusal),
      folderOf,
    ).values(),
  ].filter((files) => {
    return new Set(files.map(suffixOf)).size > 1 || (files.length > 1 && files.length <= MEETING_FOLDER_FILES);
  });

  async function compare(files: Input[]): Promise<void> {
    const byName = new Map(files.map((file) => [file.place, file]));
    for (const [poorerPlace, betterPlace] of await duplicatesAmong(context, files, threads)) {
      const [poorer, better] = [byName.get(poorerPlace), byName.get(betterPlace)];
      if (!poorer || !better) continue;
      changes.set(poorer, { duplicateOf: better.shown });
      const [old, own] = await Promise.all([poorer, better].map(({ place }) => readLedger(context.store, place)));
      const meeting = old?.meetings[0];
      if (!meeting && poorer.kind === 'file' && old?.stamp !== poorer.stamp)
        await noteDuplicate(context, poorer, better);
      if (!meeting || own?.meetings.length) continue;
      const removed = { status: 'skipped' as const, reason: REMOVED };
      if (meeting.sessionId) changes.set(better, { replaces: meeting.sessionId });
      else if (!context.options.restore) changes.set(better, { refusal: removed });
    }
  }

  await pMap(folders, compare, { concurrency: 4 });
  return inputs.map((input) => ({ ...input, ...changes.get(input) }));
}

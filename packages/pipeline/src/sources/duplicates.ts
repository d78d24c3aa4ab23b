import { posix } from 'node:path';
import { groupBy, readOptionsSchema } from '@gistree/core';
import type { Likeness } from '@gistree/readers';
import pMap from 'p-map';
import { z } from 'zod';
import { type Ledger, readLedger } from '../archive/ledger.ts';
import { DUPLICATE, REMOVED } from '../run/outcomes.ts';
import type { Run } from '../run/run.ts';
import { readJson, unlessDamaged, writeJson } from '../store/json.ts';
import { KEYS } from '../store/keys.ts';
import { type FileInput, pathOf } from './input.ts';

type Look = (file: FileInput) => Promise<Likeness | null>;

/** Such as `.docx` or `.transcript.vtt`. */
const suffixOf = ({ relative }: FileInput): string => /(\.[a-z]{2,10})?\.\w+$/.exec(relative.toLowerCase())?.[0] ?? '';

/** A folder this small may be one meeting's, where a tool can write two exports with one suffix. */
const MEETING_FOLDER_FILES = 4;

/** A file this big is an export of many conversations, and has no twin. */
const LARGEST_COMPARED_BYTES = 32 * 2 ** 20;

async function duplicatesAmong(run: Run, files: FileInput[], look: Look): Promise<Map<string, string>> {
  const { findDuplicates, likenessSchema } = await import('@gistree/readers');
  const keptSchema = z.object({ stamp: z.string(), likeness: likenessSchema.nullable() });
  const entries = await pMap(
    files.filter(({ size }) => size <= LARGEST_COMPARED_BYTES),
    async (file) => {
      const key = KEYS.likeness(file.place);
      let kept = file.kind === 'file' ? await unlessDamaged(readJson(run.store, key, keptSchema), null) : null;
      if (kept?.stamp !== file.stamp) {
        kept = { stamp: file.stamp, likeness: await look(file) };
        if (file.kind === 'file') await writeJson(run.store, key, kept);
      }
      return kept.likeness ? [{ name: file.place, likeness: kept.likeness }] : [];
    },
    { concurrency: 8 },
  );
  return findDuplicates(entries.flat());
}

/** So that the poorer export stays skipped when the better one has expired. */
function noteDuplicate(run: Run, { place, stamp }: FileInput, better: FileInput): Promise<void> {
  const parts = [{ key: '', skipped: DUPLICATE, betterPlace: better.place }];
  const ledger: Ledger = {
    place,
    stamp,
    sha256: '',
    options: readOptionsSchema.parse(run.options),
    conditions: '',
    parts,
    meetings: [],
  };
  return writeJson(run.store, KEYS.ledger(place), ledger);
}

/**
 * Marks the poorer of two exports of one meeting, before either is processed. If the poorer is already in the archive,
 * the better one replaces its text. Only the files of one folder are compared, and only where they are of several kinds.
 */
export async function markDuplicates(run: Run, inputs: FileInput[], look: Look): Promise<FileInput[]> {
  const changes = new Map<FileInput, Partial<FileInput>>();
  const folders = [
    ...groupBy(
      inputs.filter(({ refusal }) => !refusal),
      (file) => posix.dirname(pathOf(file)),
    ).values(),
  ].filter((files) => {
    return new Set(files.map(suffixOf)).size > 1 || (files.length > 1 && files.length <= MEETING_FOLDER_FILES);
  });

  async function compare(files: FileInput[]): Promise<void> {
    const byName = new Map(files.map((file) => [file.place, file]));
    for (const [poorerPlace, betterPlace] of await duplicatesAmong(run, files, look)) {
      const [poorer, better] = [byName.get(poorerPlace), byName.get(betterPlace)];
      if (!poorer || !better) continue;
      changes.set(poorer, { duplicateOf: better.shown });
      const [old, own] = await Promise.all([poorer, better].map(({ place }) => readLedger(run.store, place)));
      const meeting = old?.meetings[0];
      if (!meeting && poorer.kind === 'file' && old?.stamp !== poorer.stamp) await noteDuplicate(run, poorer, better);
      if (!meeting || own?.meetings.length) continue;
      const removed = { status: 'skipped' as const, reason: REMOVED };
      if (meeting.sessionId) changes.set(better, { replaces: meeting.sessionId });
      else if (!run.options.restore) changes.set(better, { refusal: removed });
    }
  }

  await pMap(folders, compare, { concurrency: 4 });
  return inputs.map((input) => ({ ...input, ...changes.get(input) }));
}

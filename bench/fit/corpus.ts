import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { at, floorIndex, type Transcript } from '@gistree/core';
import { z } from 'zod';
import { readAll, readOne, transcriptsOf } from '../../packages/readers/src/testing/read.ts';

const places = z.array(z.int()).optional();
const labelsSchema = z.object({
  /** The letters and digits in each labelled utterance. The lists below index this one. */
  sizes: z.array(z.int()),
  topics: places,
  actionItems: places,
  decisions: places,
  questions: places,
  summary: z.string().optional(),
});

const timed = (field: string) =>
  z
    .array(
      z
        .record(z.string(), z.unknown())
        .transform((entry): unknown => ({ clock: entry.timestamp, text: entry[field] }))
        .pipe(z.object({ clock: z.string().nullish(), text: z.string().default('') })),
    )
    .default([]);
const referenceSchema = z
  .object({
    action_items: timed('action'),
    decisions: timed('decision'),
    highlights: z.record(z.string(), timed('highlight')).default({}),
  })
  .transform(({ action_items, decisions, highlights }) => ({
    actionItems: action_items,
    decisions,
    summary: Object.values(highlights).flat(),
  }));

export type Reference = z.infer<typeof referenceSchema>;
export type Labels = z.infer<typeof labelsSchema>;

export interface Labelled {
  set: string;
  name: string;
  /** Meetings of one series share people and subject, so they are held out together. */
  series: string;
  day: string | null;
  transcript: Transcript;
  labels: Labels;
  /** The notes that a call's own project keeps. */
  reference?: Reference;
  /** The file or the folder that a user would give to `run`. */
  source?: string;
}

export const sizeOf = (text: string): number => text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;

/** Where each of these sizes starts when they are laid end to end. */
export function startsOf(sizes: readonly number[]): number[] {
  let total = 0;
  return sizes.map((size) => {
    total += size;
    return total - size;
  });
}

export const transcriptOf = (path: string, bytes: Uint8Array): Transcript => readOne(bytes, path);

/** For each labelled utterance, the transcript's utterance in which it starts. The two may group speech differently. */
export function alignmentOf({ transcript, labels }: Labelled): number[] {
  if (labels.sizes.length === transcript.utterances.length) return labels.sizes.map((_, index) => index);
  const ours = startsOf(transcript.utterances.map(({ text }) => sizeOf(text)));
  return startsOf(labels.sizes).map((start) => floorIndex(ours, start));
}

/** The utterances of the transcript that carry a label, or null where nobody labelled that kind. */
export function labelledUtterances(
  meeting: Labelled,
  kind: Exclude<keyof Labels, 'sizes' | 'summary'>,
): Set<number> | null {
  const alignment = alignmentOf(meeting);
  const labelled = meeting.labels[kind];
  return labelled ? new Set(labelled.map((index) => at(alignment, index))) : null;
}

/** Reads `transcripts/SET/NAME.*` with `labels/SET/NAME.json`. */
export function readCorpus(folder: string): Labelled[] {
  const list = (...path: string[]): string[] => readdirSync(join(folder, ...path)).sort();
  return list('labels').flatMap((set) =>
    list('transcripts', set).map((file) => {
      const { name } = parse(file);
      const labels = labelsSchema.parse(JSON.parse(readFileSync(join(folder, 'labels', set, `${name}.json`), 'utf8')));
      const source = join(folder, 'transcripts', set, file);
      const transcript = transcriptOf(file, readFileSync(source));
      // ES2002a to ES2002d are one team; Bmr003 and Bmr007 are one group; each committee sitting stands alone.
      const series = /^\w+\d(?=[a-z]$)|^[A-Z][a-z]{2}(?=\d)/.exec(name)?.[0] ?? name;
      return { set, name, series, day: null, transcript, labels, source };
    }),
  );
}

/** Reads `calls/SERIES/NAME/transcript_corrected.vtt` with the `tldr.json` beside it. The chat comes last, so marks keep their places. */
export function readCalls(folder: string): Labelled[] {
  const read = (...path: string[]): Buffer => readFileSync(join(folder, 'calls', ...path));
  return readdirSync(join(folder, 'calls'), { recursive: true, encoding: 'utf8' })
    .filter((path) => parse(path).base === 'tldr.json')
    .sort()
    .map((path) => {
      const { dir } = parse(path);
      const talk = transcriptOf('call.vtt', read(dir, 'transcript_corrected.vtt'));
      const chat = existsSync(join(folder, 'calls', dir, 'chat.txt'))
        ? transcriptsOf(readAll(read(dir, 'chat.txt'), 'chat.txt')).flatMap(({ utterances }) => utterances)
        : [];
      const utterances = [...talk.utterances, ...chat.map((message) => ({ ...message, channel: 'chat' as const }))];
      return {
        set: 'calls',
        name: dir,
        series: parse(dir).dir,
        day: parse(dir).base.slice(0, 10),
        transcript: { ...talk, utterances },
        labels: { sizes: [] },
        source: join(folder, 'calls', dir),
        reference: referenceSchema.parse(JSON.parse(read(path).toString())),
      };
    });
}

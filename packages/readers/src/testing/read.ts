import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import {
  at,
  countWords,
  failureOf,
  MAX_UTTERANCE_WORDS,
  type Options,
  type Transcript,
  transcriptSchema,
  UNSPACED,
} from '@gistree/core';
import { contextOf, readSource, readUnpacked } from '../read-source.ts';
import type { Reading } from '../reading.ts';

const SAMPLES = new URL('../../samples/', import.meta.url);

export const sampleNames = (): string[] => readdirSync(SAMPLES).filter((name) => name !== 'expected.json');
export const sample = (name: string): Buffer => readFileSync(new URL(encodeURIComponent(name), SAMPLES));

/** Everything that the rest of gistree takes for granted about a transcript. */
function checkInvariants(transcript: Transcript): void {
  const { title, date, source, utterances, text, offsets, warnings } = transcriptSchema.parse(transcript);
  assert.match(title, /^\S.{0,199}$/);
  assert.match(date ?? '2000-01-01', /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)?)?$/);
  assert(date === null || Number.isFinite(Date.parse(date)), `${date} is a date`);
  assert(
    [title, text, ...warnings].every((string) => string.isWellFormed()),
    'strings are well formed',
  );
  assert(utterances.length > 0 && offsets.length === utterances.length && offsets[0] === 0, 'an offset each, from 0');
  utterances.forEach(({ speaker, start, end, text: speech }, index) => {
    const [words, offset] = [countWords(speech), at(offsets, index)];
    const stretch = text.slice(offset, offsets[index + 1]);
    assert(words > 0 && words <= MAX_UTTERANCE_WORDS, `an utterance has ${words} words`);
    assert(speech.isWellFormed() && stretch.isWellFormed() && speaker?.isWellFormed() !== false && speaker !== '');
    assert(end === null || (start !== null && start <= end), 'it ends after it starts');
    assert(countWords(stretch) > 0, 'offsets ascend, with a word between them');
    assert(source.format === 'text' || stretch.includes(speech), 'the text holds the utterance');
    const isInsideRun = /\S\S/.test(text.slice(Math.max(0, offset - 1), offset + 1));
    const runAround = (): string =>
      text
        .slice(text.lastIndexOf(' ', offset) + 1)
        .split(' ', 1)
        .join('');
    assert(!isInsideRun || UNSPACED.test(runAround()), 'no offset is inside a word');
  });
}

type File = [content: string | Uint8Array, path?: string, options?: Options];

function checked(readings: Reading[]): Reading[] {
  assert(readings.length > 0 && new Set(readings.map(({ key }) => key)).size === readings.length, 'keys are unique');
  for (const reading of readings) {
    if ('transcript' in reading) checkInvariants(reading.transcript);
    if ('error' in reading) assert.notEqual(reading.error.code, 'internal', reading.error.message);
  }
  return readings;
}

/** Every reading of a text or JSON file, each checked. */
export function readAll(...[content, path = 'meeting.txt', options = {}]: File): Reading[] {
  const readings: Reading[] = [];
  try {
    for (const reading of readUnpacked(Buffer.from(content), contextOf(path, options))) readings.push(reading);
  } catch (error) {
    readings.push({ key: '', error: failureOf(error) });
  }
  return checked(readings);
}

/** The same for any file, zips and Word documents too. */
export async function readAllAsync(...[content, path = 'meeting.txt', options = {}]: File): Promise<Reading[]> {
  const readings: Reading[] = [];
  for await (const reading of readSource({ path, bytes: Buffer.from(content) }, options)) readings.push(reading);
  return checked(readings);
}

export const transcriptsOf = (readings: Reading[]): Transcript[] =>
  readings.flatMap((reading) => ('transcript' in reading ? reading.transcript : []));

function onlyTranscript(readings: Reading[]): Transcript {
  assert.equal(transcriptsOf(readings).length, 1, JSON.stringify(readings).slice(0, 500));
  return at(transcriptsOf(readings), 0);
}

export const readOne = (...file: File): Transcript => onlyTranscript(readAll(...file));
export const readOneAsync = async (...file: File): Promise<Transcript> => onlyTranscript(await readAllAsync(...file));

/** As 'code: message'. */
const firstFailure = (readings: Reading[]): string | undefined =>
  readings.flatMap((reading) => ('error' in reading ? `${reading.error.code}: ${reading.error.message}` : []))[0];

export const failure = (...file: File): string | undefined => firstFailure(readAll(...file));
export const failureAsync = async (...file: File): Promise<string | undefined> =>
  firstFailure(await readAllAsync(...file));

/** The utterances as 'speaker@start|text', which makes expectations short. */
export const brief = ({ utterances }: Transcript): string[] =>
  utterances.map(({ speaker, start, text }) => `${speaker ?? ''}${start === null ? '' : `@${start}`}|${text}`);

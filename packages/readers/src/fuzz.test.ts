import { GistreeError } from '@gistree/core';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { isZip } from './bytes/zip.ts';
import { FORMATS } from './names.ts';
import { contextOf, readUnpacked } from './read-source.ts';
import { EXPORTS, remarks, seeded, zip } from './testing/exports.ts';
import { readAllAsync, sample, sampleNames } from './testing/read.ts';

const USUAL_RUNS = 800;
const RUNS = Number(process.env.FUZZ_RUNS ?? USUAL_RUNS);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const files = [
  ...sampleNames().map((name) => ({ name, bytes: sample(name) })),
  ...Object.entries(EXPORTS).map(([name, write]) => ({ name: `${name}.txt`, bytes: Buffer.from(write(remarks(60))) })),
];
const TOKENS = [
  ...'\n\r\t :"\\,;|<>[]{}()*#-.0\0\u00a0\u2028\ufeff語。😀ั',
  '\n\n',
  '-->',
  '**',
  '00:00:01',
  '&#xD800;',
  '```',
  '<v ',
  'a '.repeat(250),
];
const VALUES = [
  null,
  0,
  -1,
  1e308,
  true,
  '',
  '\ud800',
  '__proto__',
  [],
  {},
  [null],
  [[]],
  { toString: 1 },
  '語'.repeat(900),
];

function mutateBytes(bytes, random) {
  const [from, length] = [random(bytes.length), 1 + random(40)];
  const [head, tail] = [bytes.subarray(0, from), bytes.subarray(from)];
  const other = files[random(files.length)].bytes;
  const token = TOKENS[random(TOKENS.length)];
  const ways = [
    () => [head],
    () => [tail],
    () => [head, other.subarray(random(other.length))],
    () => [head, tail.subarray(length)],
    () => [head, Buffer.from([random(256)]), tail.subarray(1)],
    () => [head, Buffer.from(token), tail],
    () => [head, Buffer.from(token.repeat(length * 8).slice(0, 2000)), tail],
    () => [head, ...Array(length).fill(tail.subarray(0, length)), tail],
  ];
  return Buffer.concat(ways[random(ways.length)]());
}

/** Most changes to the bytes of JSON or a zip stop at the parser, so these are changed from the inside too. */
function mutate(bytes, random) {
  try {
    if (random(4) > 0 && bytes[0] === 0x50) {
      const entries = Object.entries(unzipSync(bytes, { filter: ({ originalSize }) => originalSize < 1e6 }));
      return zip(
        Object.fromEntries(
          entries.map(([name, entry]) => [name, random(2) ? mutate(Buffer.from(entry), random) : entry]),
        ),
      );
    }
    if (random(4) > 0) {
      const swap = (_, value) => (random(25) ? value : VALUES[random(VALUES.length + 1)]);
      return Buffer.from(JSON.stringify(JSON.parse(bytes.toString(), swap)));
    }
  } catch {
    // It is neither, or no longer.
  }
  return mutateBytes(bytes, random);
}

test('a damaged file gives a sound transcript or a typed error', { timeout: 3_600_000 }, async () => {
  const outcomes = new Set();
  for (let run = SEED; run < SEED + RUNS; run++) {
    const random = seeded(run);
    let { name, bytes } = files[run % files.length];
    for (let changes = 1 + random(4); changes > 0; changes--) bytes = mutate(bytes, random);
    const options = random(6) ? {} : { format: FORMATS[random(FORMATS.length)] };
    try {
      for (const reading of await readAllAsync(bytes, name, options))
        outcomes.add(reading.transcript?.source.format ?? reading.error?.code);
    } catch (cause) {
      throw new Error(`FUZZ_SEED=${run} FUZZ_RUNS=1 fails on ${name}`, { cause });
    }
  }
  // A run that repeats one failure is too short for this.
  if (RUNS >= USUAL_RUNS) expect([...outcomes]).toEqual(expect.arrayContaining([...FORMATS, 'malformed', 'no_speech']));
});

const RUN_LENGTH = 30_000;
const textFiles = files.filter(({ bytes }) => !isZip(bytes));

/** Processor time, which other work on the machine does not add to. */
function costOf(bytes, name) {
  const before = process.cpuUsage();
  try {
    Array.from(readUnpacked(bytes, contextOf(name, {})));
  } catch (error) {
    expect(error).toBeInstanceOf(GistreeError);
  }
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

const speech = Buffer.from(EXPORTS.text(remarks(RUN_LENGTH * 2)));
const yardstick = Math.min(...[1, 2, 3].map(() => costOf(speech, 'a.txt')));

// A pattern that backtracks over a run costs many times what a meeting of fifteen times its length does, and four times
// the run costs sixteen times as much. Thousands of broken lines can cost as much, but only in proportion.
test.for([
  ' ',
  '\t',
  'a',
  'A ',
  '1',
  '0:',
  '*',
  '[',
  '<',
  '(',
  '"',
  '-',
  '.',
  '\\',
  ',',
  '&',
  '\n',
  '\r',
  ' a',
  '<v ',
  '```\n',
])('a long run of %j does not stall any reader', async (token) => {
  const random = seeded(token.charCodeAt(0));
  for (const { name, bytes } of textFiles) {
    const from = random(bytes.length);
    const costAt = (length: number) =>
      costOf(Buffer.concat([bytes.subarray(0, from), Buffer.alloc(length, token), bytes.subarray(from)]), name);
    // A second try is free of compiling, and of another test's garbage.
    const isQuick = () => costAt(RUN_LENGTH) < yardstick * 5 || costAt(RUN_LENGTH * 4) < costAt(RUN_LENGTH) * 8;
    expect(isQuick() || isQuick(), name).toBe(true);
  }
});

// Prints how each reader's time grows with its input. `readers.ts` starts this.
import { errorOf, sum } from '@gistree/core';
import { readSource } from '@gistree/readers';
import { tuneForStages } from '../apps/cli/src/tuning.ts';
import { EXPORTS, remarks } from '../packages/readers/src/testing/exports.ts';

/** An hour of talk. */
const USUAL_WORDS = 9_000;
const WARMING_ROUNDS = 3;
const ROUNDS = 24;

/** CPU time for one read, as the mean of `times`, so that small files pay for their garbage too. */
async function millisecondsToRead(bytes: Uint8Array, times: number): Promise<number> {
  const before = process.cpuUsage();
  for (let time = 0; time < times; time++) {
    for await (const reading of readSource({ path: 'meeting.txt', bytes }, {}))
      if ('error' in reading) throw errorOf(reading.error);
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / times;
}

tuneForStages();
const rows: Record<string, object> = {};
for (const [format, write] of Object.entries(EXPORTS)) {
  const [usual, tenfold] = [Buffer.from(write(remarks(USUAL_WORDS))), Buffer.from(write(remarks(USUAL_WORDS * 10)))];
  // The two sizes take turns, so that both meet the same load. The turns vary in length, or else the full collections
  // can fall in step with one size. Every round counts but those that compile the code.
  const rounds: { small: number; large: number }[] = [];
  for (let round = 0; round < WARMING_ROUNDS + ROUNDS; round++) {
    const small = await millisecondsToRead(usual, 10 * (1 + (round % 3)));
    const large = await millisecondsToRead(tenfold, 1 + (round % 3));
    if (round >= WARMING_ROUNDS) rounds.push({ small, large });
  }
  const meanOf = (size: 'small' | 'large'): number => sum(rounds.map((round) => round[size])) / ROUNDS;
  const [small, large] = [meanOf('small'), meanOf('large')];
  const [usualMs, tenfoldMs, ratio] = [small, large, large / small].map((number) => Number(number.toFixed(1)));
  rows[format] = { '9,000 words, ms': usualMs, '90,000 words, ms': tenfoldMs, 'ratio (at most 12)': ratio };
}
console.table(rows);

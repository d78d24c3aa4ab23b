import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { at, formatCount, sum, treeSchema } from '@gistree/core';
import { reconstruct } from '@gistree/tree';
import { get_encoding } from 'tiktoken';
import {
  AbsoluteSummarizerConfig,
  DefaultTextParser,
  NullLogger,
  SorensenDiceSimilarity,
  Summarizer,
} from 'ts-textrank';
import { EXAMPLES } from '../test/support/cli.ts';
import { inScratch, measureCommand, percentile, report, timed } from './measure.ts';
import { inventFolder } from './meetings.ts';

const ROUNDS = 3;
/** TextRank is slow, so it gets every fifth meeting, and is compared with a pass over those. */
const TEXTRANK_STRIDE = 5;

const encoding = get_encoding('o200k_base');

const passOver = async (texts: string[]): Promise<number> =>
  (await timed(() => sum(texts.map((text) => encoding.encode_ordinary(text).length)))).seconds;

function textsIn(archive: string): string[] {
  const trees = join(archive, 'trees');
  return readdirSync(trees).map((name) =>
    reconstruct(treeSchema.parse(JSON.parse(readFileSync(join(trees, name), 'utf8')))),
  );
}

async function textRankPasses(texts: string[]): Promise<number> {
  const config = new AbsoluteSummarizerConfig(
    10,
    new SorensenDiceSimilarity(),
    new DefaultTextParser(),
    0.85,
    Summarizer.SORT_OCCURENCE,
  );
  const some = texts.filter((_, index) => index % TEXTRANK_STRIDE === 0);
  const { seconds } = await timed(() =>
    some.map((text) => new Summarizer(config, new NullLogger()).summarize(text, 'en')),
  );
  return seconds / (await passOver(some));
}

async function benchFolder(folder: string, scratch: string): Promise<void> {
  const rounds = [];
  let texts: string[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const words = ['run', folder, '--out', join(scratch, `archive-${round}`)];
    const [first, again] = [await measureCommand(words), await measureCommand(words)];
    texts = textsIn(at(words, 3));
    rounds.push({ first, again, pass: await passOver(texts) });
  }
  const { first, again, pass } = at(
    rounds.sort((a, b) => a.first.seconds / a.pass - b.first.seconds / b.pass),
    ROUNDS >> 1,
  );
  report(
    'Meetings, and characters of conversation text',
    `${texts.length}, ${formatCount(sum(texts.map(({ length }) => length)))}`,
  );
  report('One single-threaded tiktoken pass', `${pass.toFixed(2)} s`);
  report(
    'The whole run, wall time',
    `${(first.seconds / pass).toFixed(2)} passes, ${first.seconds.toFixed(1)} s`,
    'at most 3.5',
  );
  report('The whole run, CPU time', `${(first.cpuSeconds / pass).toFixed(2)} passes`);
  report('Peak memory', `${Math.max(...rounds.map((round) => round.first.megabytes))} MB`, 'at most 700');
  report(
    'A rerun with nothing changed',
    `${((100 * again.seconds) / first.seconds).toFixed(1)}% of the first`,
    'under 10%',
  );
  report('TextRank alone, for comparison', `${(await textRankPasses(texts)).toFixed(1)} passes`);
}

async function benchGrowth(scratch: string): Promise<void> {
  const secondsFor = async (meetings: number, words: number): Promise<number> => {
    const folder = inventFolder(join(scratch, `${meetings}x${words}`), meetings, words);
    return (await measureCommand(['run', folder, '--out', `${folder}-archive`])).seconds;
  };
  const ratio = (large: number, small: number): string => `${(large / small).toFixed(1)} times the time`;
  report(
    'A meeting of 400,000 words against 40,000',
    ratio(await secondsFor(1, 400_000), await secondsFor(1, 40_000)),
    'at most 12',
  );
  report('1,000 meetings against 100', ratio(await secondsFor(1000, 3000), await secondsFor(100, 3000)), 'at most 12');

  const example = join(EXAMPLES, readdirSync(EXAMPLES).find((name) => name.includes('planning')) ?? '');
  const starts: number[] = [];
  for (let round = 0; round < 5; round++)
    starts.push((await measureCommand(['run', example, '--out', join(scratch, `one-${round}`)])).seconds);
  report('The longest example, from a cold start', `${percentile(starts, 0.5).toFixed(2)} s`, 'under 1.5');
}

/** The main job, against the cost of counting its tokens. Of three rounds, the middle one counts. */
export const benchRun = (folder: string): Promise<void> =>
  inScratch(async (scratch) => {
    await benchFolder(folder, scratch);
    await benchGrowth(scratch);
  });

// Fits the offline engine's weights, prints their held-out scores and writes them into the source.
// usage: tsx bench/fit/main.ts CORPUS_FOLDER [topics | seams | notes]
import { writeFileSync } from 'node:fs';
import { talk } from '../../packages/engines/src/offline/cues/english/talk.ts';
import fitted from '../../packages/engines/src/offline/weights.json' with { type: 'json' };
import { readCalls, readCorpus } from './corpus.ts';
import { fitModels } from './models.ts';
import { OFFICE_SETS, readOffice } from './office.ts';
import { notesOf, printScores } from './scores.ts';
import { fitSeams } from './seams.ts';
import { fitTopics } from './topics.ts';
import { fitWording, holdOut } from './wording.ts';

const [folder, only] = process.argv.slice(2);
if (!folder) {
  console.error('usage: tsx bench/fit/main.ts CORPUS_FOLDER [topics | seams | notes]');
  process.exit(2);
}

const write = (path: string, text: string): void =>
  writeFileSync(new URL(`../../packages/${path}`, import.meta.url), `${text}\n`);
const inLines = (weights: unknown): string => JSON.stringify(weights).replace(/.{100,}?\d,(?=")/g, '$&\n');
const meetings = [...readCorpus(folder), ...OFFICE_SETS.flatMap(readOffice)];

const wants = (part: string): boolean => !only || only === part;

if (wants('topics')) {
  const { bias, trees } = fitTopics(meetings);
  const lines = trees.map((tree) => JSON.stringify(tree)).join(',\n');
  write('tree/src/topics/weights.json', `{"bias":${bias},"trees":[\n${lines}\n]}`);
}
if (wants('seams')) {
  // The notes below rest on them.
  talk.seams = fitSeams(meetings);
  write('engines/src/offline/cues/english/seam-weights.json', inLines(talk.seams));
}
if (wants('notes')) {
  const all = [...readCalls(folder), ...meetings];
  const wordings = fitWording(all);
  write('engines/src/offline/cues/english/wording-weights.json', inLines(wordings.at(-1)));
  holdOut(all, wordings);
  printScores(fitModels(all, notesOf));
  write('engines/src/offline/weights.json', inLines(fitted));
}

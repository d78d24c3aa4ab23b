// Fits the offline engine's weights, prints their held-out scores and writes them into the source.
// usage: tsx bench/fit/main.ts CORPUS_FOLDER [topics | seams | items | summaries]
import { writeFileSync } from 'node:fs';
import { talk } from '../../packages/engines/src/offline/cues/english/talk.ts';
import { readCorpus } from './corpus.ts';
import { fitItems } from './items.ts';
import { OFFICE_SETS, readOffice } from './office.ts';
import { fitSeams } from './seams.ts';
import { scoreSummaries } from './summaries.ts';
import { fitTopics } from './topics.ts';

const [folder, only] = process.argv.slice(2);
if (!folder) {
  console.error('usage: tsx bench/fit/main.ts CORPUS_FOLDER [topics | seams | items | summaries]');
  process.exit(2);
}

const write = (path: string, text: string): void =>
  writeFileSync(new URL(`../../packages/${path}`, import.meta.url), `${text}\n`);
const meetings = [...readCorpus(folder), ...OFFICE_SETS.flatMap(readOffice)];

const wants = (part: string): boolean => !only || only === part;

if (wants('topics')) {
  const { bias, trees } = fitTopics(meetings);
  const lines = trees.map((tree) => JSON.stringify(tree)).join(',\n');
  write('tree/src/topics/weights.json', `{"bias":${bias},"trees":[\n${lines}\n]}`);
}
if (wants('seams')) {
  const seams = fitSeams(meetings);
  write('engines/src/offline/cues/english/weights.json', JSON.stringify(seams).replace(/.{100,}?\d,(?=")/g, '$&\n'));
  // The items and summaries below rest on them.
  talk.seams = seams;
}
if (wants('items')) write('engines/src/offline/items/weights.json', JSON.stringify(fitItems(meetings), null, 2));
if (wants('summaries')) scoreSummaries(meetings);

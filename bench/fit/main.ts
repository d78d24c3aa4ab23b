// Fits the offline engine's weights, prints their held-out scores and writes them into the source.
// usage: tsx bench/fit/main.ts CORPUS_FOLDER [topics | seams | notes [ARCHIVE]]
// ARCHIVE, a new folder, gets the notes that were scored.
import { writeFileSync } from 'node:fs';
import { at } from '@gistree/core';
import { talk } from '../../packages/engines/src/offline/cues/english/talk.ts';
import fitted from '../../packages/engines/src/offline/weights.json' with { type: 'json' };
import { readCalls, readCorpus } from './corpus.ts';
import { FOLDS, foldsOf } from './measures.ts';
import { fitModels } from './models.ts';
import { OFFICE_SETS, readOffice } from './office.ts';
import { type Notes, notesOf, printScores } from './scores.ts';
import { fitSeams } from './seams.ts';
import { fitTopics } from './topics.ts';
import { fitWording, holdOut } from './wording.ts';

const [folder, only, kept] = process.argv.slice(2);
if (!folder) {
  console.error('usage: tsx bench/fit/main.ts CORPUS_FOLDER [topics | seams | notes [ARCHIVE]]');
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
  const models = fitModels(all);
  const foldOf = foldsOf(all);
  const notes: Notes[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    talk.wording = at(wordings, fold);
    Object.assign(fitted, models[fold]);
    const held = all.filter((meeting) => foldOf(meeting) === fold);
    notes.push(...(await notesOf(held, kept)));
  }
  printScores(notes);
  write('engines/src/offline/weights.json', inLines(models.at(-1)));
}

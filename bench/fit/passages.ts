// Fits the weights by which `ask` ranks passages, and prints their scores on questions about meetings that were held out.
// usage: tsx bench/fit/passages.ts ARCHIVE_FOLDER LABELS_FOLDER
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { at, type MeetingRecord, recordSchema, sum } from '@gistree/core';
import type { Database } from 'node-sqlite3-wasm';
import { z } from 'zod';
import { standingsOf } from '../../packages/pipeline/src/knowledge/tracker.ts';
import { likeliestMeetings } from '../../packages/search/src/ask/ask.ts';
import { cluesIn } from '../../packages/search/src/ask/clues.ts';
import { apart, type Candidate, meetingSigns, signsIn, WEIGHTS } from '../../packages/search/src/ask/rank.ts';
import { IndexFile } from '../../packages/search/src/database.ts';
import { entriesOf } from '../../packages/search/src/entries.ts';
import { baseOfMeeting } from '../../packages/search/src/rows.ts';
import { meetingAt } from '../../packages/search/src/scope.ts';
import { addMeetings } from '../../packages/search/src/write.ts';
import { inScratch } from '../measure.ts';
import { sizeOf, startsOf } from './corpus.ts';

const [FOLDS, ROUNDS, PASSAGES] = [5, 6, 5];
const SIGNS = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
/** The questions name no meeting and ask for no item, so they cannot teach these. */
const FIXED = ['title', 'items'];
const NO_FILES = { summary: '', topics: '', transcript: '', item: () => '' };

const labelsSchema = z.object({
  sizes: z.array(z.int()),
  queries: z.array(z.object({ question: z.string(), spans: z.array(z.tuple([z.int(), z.int()])) })).default([]),
});

type Tried = Omit<Candidate, 'score'> & { signs: number[]; isAnswer: boolean };

/** Every passage that `ask` would try. `spans` are the marked answers, in letters from the meeting's start. */
function triedFor(database: Database, question: string, record: MeetingRecord, spans: number[][]): Tried[] {
  const clues = cluesIn(database, question, {});
  const starts = startsOf([...entriesOf(record, []).speech.map(({ text }) => sizeOf(text)), 0]);
  return likeliestMeetings(clues, PASSAGES).flatMap((meeting) => {
    const { about, layout } = meetingAt(database, baseOfMeeting(meeting));
    const shared: Record<string, number> = meetingSigns(clues)(meeting);
    const own = signsIn(meeting, layout, clues);
    return own.spans.map(({ first, last }, index) => ({
      ...{ meeting, first, last },
      signs: SIGNS.map((name) => shared[name] ?? own.signs[name]?.[index] ?? 0),
      isAnswer:
        about.sessionId === record.sessionId &&
        spans.some((span) => at(starts, first) < at(span, 1) && at(starts, last + 1) > at(span, 0)),
    }));
  });
}

const weigh = (weights: number[], { signs }: Tried): number =>
  signs.reduce((all, sign, index) => all + sign * (weights[index] ?? 0), 0);

/** The mean of the signs, with each passage counted by its softmax. */
function expectedSigns(weights: number[], passages: Tried[]): number[] {
  const totals = SIGNS.map(() => 0);
  let mass = 0;
  for (const passage of passages) {
    const odds = Math.exp(weigh(weights, passage));
    mass += odds;
    for (let index = 0; index < totals.length; index++)
      totals[index] = (totals[index] ?? 0) + odds * (passage.signs[index] ?? 0);
  }
  return totals.map((total) => total / mass);
}

/** Raises the chance of drawing an answer, by AdaGrad steps from zero. */
function fit(questions: Tried[][]): number[] {
  const weights = SIGNS.map((name) => (FIXED.includes(name) ? WEIGHTS[name] : 0));
  const squares = SIGNS.map(() => 1e-6);
  // Out of their meetings' order, and the same each time.
  const mixed = questions.map((_, index) => at(questions, (index * 7919) % questions.length));
  for (const passages of Array.from({ length: ROUNDS }, () => mixed).flat()) {
    const answers = passages.filter(({ isAnswer }) => isAnswer);
    if (!answers.length) continue;
    const [wanted, drawn] = [expectedSigns(weights, answers), expectedSigns(weights, passages)];
    for (const [index, name] of SIGNS.entries()) {
      const slope = FIXED.includes(name) ? 0 : at(wanted, index) - at(drawn, index);
      squares[index] = at(squares, index) + slope ** 2;
      weights[index] = at(weights, index) + (0.3 * slope) / Math.sqrt(at(squares, index));
    }
  }
  return weights;
}

function rankOfAnswer(weights: number[], passages: Tried[]): number {
  const scored = passages.map((passage) => ({ ...passage, score: weigh(weights, passage) }));
  return apart(scored, PASSAGES).findIndex(({ isAnswer }) => isAnswer);
}

const [archive, labels] = process.argv.slice(2);
if (!archive || !labels) {
  console.error('usage: tsx bench/fit/passages.ts ARCHIVE_FOLDER LABELS_FOLDER');
  process.exit(2);
}

const readAll = <T>(folder: string, schema: z.ZodType<T>): [string, T][] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.json'))
    .sort()
    .map((path) => [parse(path).name, schema.parse(JSON.parse(readFileSync(join(folder, path), 'utf8')))]);
const records = readAll(join(archive, 'records'), recordSchema).map(([, record]) => record);
const labelsByName = new Map(readAll(labels, labelsSchema));

const questions = await inScratch(async (scratch) => {
  const file = new IndexFile(join(scratch, 'index.sqlite'));
  const all = await file.transact((database) => {
    for (const record of records) {
      const items = standingsOf(record, NO_FILES, []).map(({ item }) => item);
      addMeetings(database, [{ record, files: NO_FILES, items, sequels: [], stamp: '' }]);
    }
    return records.flatMap((record, number) => {
      const { sizes = [], queries = [] } = labelsByName.get(parse(record.source.name).name) ?? {};
      const starts = startsOf([...sizes, 0]);
      return queries.map(({ question, spans }) => {
        const letters = spans.map(([first, last]) => [at(starts, first), starts[last + 1] ?? sum(sizes)]);
        return { fold: number % FOLDS, passages: triedFor(database, question, record, letters) };
      });
    });
  });
  file.close();
  return all;
});

const without = (held: number): Tried[][] =>
  questions.flatMap(({ fold, passages }) => (fold === held ? [] : [passages]));
const byFold = Array.from({ length: FOLDS }, (_, fold) => fit(without(fold)));
const ranks = questions.map(({ fold, passages }) => rankOfAnswer(at(byFold, fold), passages));
const share = (holds: (rank: number) => boolean): string => (ranks.filter(holds).length / ranks.length).toFixed(3);
console.log(
  `${ranks.length} questions, held out: first ${share((rank) => !rank)}, in five ${share((rank) => rank >= 0)}`,
);
const weights = fit(without(-1));
console.log(SIGNS.map((name, index) => `${name} ${at(weights, index).toFixed(2)}`).join(', '));

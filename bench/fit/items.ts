import { type Finding, type Findings, SURE } from '@gistree/core';
import { type Context, hasCues } from '../../packages/engines/src/offline/items/context.ts';
import { CANDIDATES, findItems, type Models } from '../../packages/engines/src/offline/items/find.ts';
import { mergeFindings } from '../../packages/engines/src/offline/items/merge.ts';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import { type Labelled, labelledUtterances } from './corpus.ts';
import { crossValidate, f1Of, printBySet, type Tally, tallyOf } from './measures.ts';
import { type Example, regress } from './regression.ts';

type Kind = keyof Models;

export interface Case {
  meeting: Labelled;
  context: Context;
  examples: Record<Kind, Example[]>;
}

const KINDS = Object.keys(CANDIDATES) as Kind[];
/** Office meetings are few, and they are what users have. */
const OFFICE_WEIGHT = 3;

const byKind = <T>(make: (kind: Kind) => T): Record<Kind, T> =>
  Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<Kind, T>;

export function caseOf(meeting: Labelled): Case[] {
  const context = readingOf(meeting.transcript.utterances);
  if (!hasCues(context) || !KINDS.some((kind) => meeting.labels[kind])) return [];
  const examples = byKind((kind) => {
    const labelled = labelledUtterances(meeting, kind);
    if (!labelled) return [];
    return CANDIDATES[kind](context.sentences, context, meeting.day).map(({ sentence, features }) => ({
      features,
      label: Number(sentence.pieces.some(({ utterance }) => labelled.has(utterance))),
      weight: meeting.set.startsWith('office') ? OFFICE_WEIGHT : 1,
    }));
  });
  return [{ meeting, context, examples }];
}

export const fit = (cases: Case[]): Models =>
  byKind((kind) => regress(cases.flatMap(({ examples }) => examples[kind])));

export function findingsOf({ meeting, context }: Case, models?: Models): Findings {
  const whole = { first: 0, last: context.utterances.length - 1 };
  return mergeFindings(findItems(whole, context, meeting.day, models), [whole], context);
}

/** The utterances that some items quote, against those that are labelled. */
export function tallyItems(meeting: Labelled, kind: Kind, items: Finding[]): Tally[] {
  const labelled = labelledUtterances(meeting, kind);
  const cited = new Set(items.flatMap(({ evidence }) => evidence.map(({ utterance }) => utterance)));
  return labelled ? [tallyOf(cited, labelled)] : [];
}

/** Prints the held-out scores, and gives the models fitted on everything. */
export function fitItems(meetings: Labelled[]): Models {
  const cases = meetings.flatMap(caseOf);
  const results = crossValidate(cases, fit, (models, held) => ({
    meeting: held.meeting,
    found: findingsOf(held, models),
  }));
  for (const least of [0, SURE]) {
    console.log(least ? 'F1 of the sure items alone' : 'F1 of all items');
    printBySet(results, (all) =>
      byKind((kind) => {
        const tallies = all.flatMap(({ meeting, found }) =>
          tallyItems(
            meeting,
            kind,
            found[kind].filter(({ confidence }) => confidence >= least),
          ),
        );
        return tallies.length ? f1Of(tallies) : null;
      }),
    );
  }
  return fit(cases);
}

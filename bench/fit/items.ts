import type { Finding, Findings } from '@gistree/core';
import { type Context, hasCues } from '../../packages/engines/src/offline/items/context.ts';
import { CANDIDATES, findItems, type Models } from '../../packages/engines/src/offline/items/find.ts';
import { mergeFindings } from '../../packages/engines/src/offline/items/merge.ts';
import { independenceOf } from '../../packages/engines/src/offline/notes/key-sentences.ts';
import type { Model } from '../../packages/engines/src/offline/reading/model.ts';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import type { Sentence } from '../../packages/engines/src/offline/reading/sentences.ts';
import { type Labelled, labelledUtterances } from './corpus.ts';
import { labellerOf, marksOf } from './marks.ts';
import { crossValidate, f1Of, printBySet, type Tally, tallyOf } from './measures.ts';
import { scoreItems } from './references.ts';
import { type Example, regress } from './regression.ts';

const KINDS = ['actionItems', 'decisions', 'questions'] as const;
type Kind = (typeof KINDS)[number];

export interface Case {
  meeting: Labelled;
  context: Context;
}

export function caseOf(meeting: Labelled): Case[] {
  const context = readingOf(meeting.transcript.utterances);
  const isLabelled = meeting.reference || KINDS.some((kind) => meeting.labels[kind]);
  return hasCues(context) && isLabelled ? [{ meeting, context }] : [];
}

function examplesOf({ meeting, context }: Case): Record<keyof Models, Example[]> {
  const asked = labelledUtterances(meeting, 'questions');
  function labelled(name: keyof Models, isFor: boolean, labelOf: (sentence: Sentence) => number | null): Example[] {
    return (isFor ? CANDIDATES[name](context.sentences, context, meeting.day) : []).flatMap(
      ({ sentence, features }) => {
        const label = labelOf(sentence);
        return label === null ? [] : [{ features, label, weight: context.isLoose ? 1 : 3 }];
      },
    );
  }
  const [isTask, isDecision] = [labellerOf(meeting, 'actionItems', 0.3), labellerOf(meeting, 'decisions', 0.6)];
  return {
    actionItems: labelled('actionItems', !context.isLoose, isTask),
    decisions: labelled('decisions', !context.isLoose, isDecision),
    questions: labelled('questions', asked !== null, ({ pieces }) => +pieces.some((one) => asked?.has(one.utterance))),
    looseActionItems: labelled('looseActionItems', context.isLoose, isTask),
    looseDecisions: labelled('looseDecisions', context.isLoose, isDecision),
  };
}

function fit(cases: { examples: Record<keyof Models, Example[]> }[]): Models {
  const fitted = (name: keyof Models) =>
    regress(
      cases.flatMap(({ examples }) => examples[name]),
      name.startsWith('loose') ? 5 : 1.5,
    );
  return {
    actionItems: fitted('actionItems'),
    decisions: fitted('decisions'),
    questions: fitted('questions'),
    looseActionItems: fitted('looseActionItems'),
    looseDecisions: fitted('looseDecisions'),
  };
}

/** The model that tells a sentence which informs alone, fitted on the marked ones. */
export const fitSummary = (meetings: Labelled[]): Model =>
  regress(
    meetings.flatMap((meeting) => {
      const reading = readingOf(meeting.transcript.utterances);
      const labelOf = labellerOf(meeting, 'summary');
      return [...marksOf(meeting)].flatMap(([sentence, letters]) =>
        reading.cues && /[SsX]/.test(letters)
          ? [
              {
                features: independenceOf(sentence, reading, reading.cues.talk),
                label: labelOf(sentence) ?? 0,
                weight: 1,
              },
            ]
          : [],
      );
    }),
  );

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

export function printScores(results: { set: string; meeting: Labelled; found: Findings }[]): void {
  const calls = results.filter(({ meeting }) => meeting.reference);
  const scored = (kind: 'actionItems' | 'decisions'): object =>
    scoreItems(
      kind,
      calls.map(({ meeting, found }) => ({ meeting, items: found[kind] })),
    );
  console.table({ actionItems: scored('actionItems'), decisions: scored('decisions') });
  printBySet(
    results.filter(({ meeting }) => !meeting.reference),
    (all) =>
      Object.fromEntries(
        KINDS.map((kind) => {
          const tallies = all.flatMap(({ meeting, found }) => tallyItems(meeting, kind, found[kind]));
          return [kind, tallies.length ? f1Of(tallies) : null];
        }),
      ),
  );
}

/** Each meeting with the models that were fitted without its series, and the models fitted on everything. */
export function fitItems(meetings: Labelled[]): { held: (Case & { set: string; models: Models })[]; models: Models } {
  const cases = meetings.flatMap(caseOf).map((one) => ({ ...one, examples: examplesOf(one) }));
  return { held: crossValidate(cases, fit, (models, one) => ({ ...one, models })), models: fit(cases) };
}

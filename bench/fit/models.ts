import { hasCues } from '../../packages/engines/src/offline/items/context.ts';
import { CANDIDATES } from '../../packages/engines/src/offline/items/find.ts';
import { independenceOf } from '../../packages/engines/src/offline/notes/key-sentences.ts';
import type { Model } from '../../packages/engines/src/offline/reading/model.ts';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import type { Sentence } from '../../packages/engines/src/offline/reading/sentences.ts';
import fitted from '../../packages/engines/src/offline/weights.json' with { type: 'json' };
import { type Labelled, labelledUtterances } from './corpus.ts';
import { labellerOf, marksOf } from './marks.ts';
import { crossValidate } from './measures.ts';
import { namingExamples } from './names.ts';
import { type Example, regress } from './regression.ts';

type Name = keyof typeof fitted;
type Examples = Partial<Record<Name, Example[]>>;

/** By model: the penalty on the square of a weight. */
const PENALTIES: Record<Name, number> = {
  actionItems: 1.5,
  decisions: 1.5,
  questions: 1.5,
  looseActionItems: 5,
  looseDecisions: 5,
  summary: 1.5,
  subjects: 3,
  inHand: 3,
};

function examplesOf(meeting: Labelled): Examples {
  const context = readingOf(meeting.transcript.utterances);
  if (!hasCues(context)) return {};
  const labelled = (name: keyof typeof CANDIDATES, labelOf: (sentence: Sentence) => number | null): Examples => ({
    [name]: CANDIDATES[name](context.sentences, context, meeting.day).flatMap(({ sentence, features }) => {
      const label = labelOf(sentence);
      return label === null ? [] : [{ features, label, weight: context.isLoose ? 1 : 3 }];
    }),
  });
  const asked = labelledUtterances(meeting, 'questions');
  const hasItems = meeting.reference || meeting.labels.actionItems || meeting.labels.decisions;
  const informs = labellerOf(meeting, 'summary');
  return {
    ...(hasItems && {
      ...labelled(context.isLoose ? 'looseActionItems' : 'actionItems', labellerOf(meeting, 'actionItems', 0.3)),
      ...labelled(context.isLoose ? 'looseDecisions' : 'decisions', labellerOf(meeting, 'decisions', 0.6)),
    }),
    ...(asked && labelled('questions', ({ pieces }) => +pieces.some((one) => asked.has(one.utterance)))),
    ...namingExamples(meeting),
    summary: [...marksOf(meeting)]
      .filter(([, letters]) => /[SsX]/.test(letters))
      .map(([sentence]) => ({
        features: independenceOf(sentence, context, context.cues.talk),
        label: informs(sentence) ?? 0,
        weight: 1,
      })),
  };
}

function fit(cases: { examples: Examples }[]): Record<string, Model> {
  const all = (name: string): Example[] => cases.flatMap(({ examples }) => examples[name as Name] ?? []);
  return Object.fromEntries(Object.entries(PENALTIES).map(([name, penalty]) => [name, regress(all(name), penalty)]));
}

/** Judges each meeting while the engine has the models that were fitted without its series. Then it gets those fitted on all. */
export function fitModels<Result>(
  meetings: Labelled[],
  judge: (meeting: Labelled) => Result,
): (Result & { set: string })[] {
  const cases = meetings.map((meeting) => ({ meeting, examples: examplesOf(meeting) }));
  const results = crossValidate(cases, fit, (models, { meeting }) => {
    Object.assign(fitted, models);
    return judge(meeting);
  });
  Object.assign(fitted, fit(cases));
  return results;
}

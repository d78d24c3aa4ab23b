import { actionCandidates } from '../../packages/engines/src/offline/items/actions.ts';
import { type Candidate, hasCues, type Moment } from '../../packages/engines/src/offline/items/context.ts';
import { decisionCandidates } from '../../packages/engines/src/offline/items/decisions.ts';
import { actionMoments, decisionMoments } from '../../packages/engines/src/offline/items/moments.ts';
import { questionCandidates } from '../../packages/engines/src/offline/items/questions.ts';
import { independenceOf } from '../../packages/engines/src/offline/notes/key-sentences.ts';
import { type Features, HALTING, type Model } from '../../packages/engines/src/offline/reading/model.ts';
import { readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import type { Sentence } from '../../packages/engines/src/offline/reading/sentences.ts';
import type fitted from '../../packages/engines/src/offline/weights.json';
import { type Labelled, labelledUtterances } from './corpus.ts';
import { gradeOf, labellerOf } from './marks.ts';
import { FOLDS, foldsOf } from './measures.ts';
import { namingExamples } from './names.ts';
import { type Example, regress } from './regression.ts';

type Name = keyof typeof fitted;
type Models = Record<string, Model>;
type Examples = Partial<Record<Name, Example[]>>;

/** By model: the penalty on the square of a weight. */
const PENALTIES: Record<Name, number> = {
  actionItems: 1.5,
  decisions: 1.5,
  questions: 1.5,
  looseActionItems: 5,
  looseDecisions: 5,
  clearActionItems: 3,
  clearDecisions: 3,
  summary: 1.5,
  subjects: 3,
  inHand: 3,
};

function examplesOf(meeting: Labelled): Examples {
  const context = readingOf(meeting.transcript.utterances);
  if (!hasCues(context)) return {};
  const { sentences, isLoose, cues, halting } = context;
  const withHalting = (features: Features): Features => {
    const second = Object.entries({ ...features, any: 1 }).map(([name, value]) => [HALTING + name, halting * value]);
    return { ...features, ...Object.fromEntries(second.filter(([, value]) => value)) };
  };
  const loosely = (examples: Example[]): Example[] =>
    examples.map((example) => ({ ...example, features: withHalting(example.features) }));
  const labelled = (candidates: Candidate<unknown>[], labelOf: (sentence: Sentence) => number | null): Example[] =>
    candidates.flatMap(({ sentence, features }) => {
      const label = labelOf(sentence);
      return label === null ? [] : { features, label, weight: isLoose ? 1 : 3 };
    });
  const graded = (moments: Pick<Moment<unknown>, 'sentence' | 'clarity'>[], scale: string): Example[] =>
    moments.flatMap(({ sentence, clarity }) => {
      const label = gradeOf(meeting, sentence, scale);
      return label === null ? [] : { features: clarity(), label, weight: 1 };
    });
  function items(): Examples {
    const [isTask, isDecision] = [labellerOf(meeting, 'actionItems', 0.3), labellerOf(meeting, 'decisions', 0.6)];
    if (!hasCues(context) || !(meeting.reference || meeting.labels.actionItems || meeting.labels.decisions)) return {};
    if (!isLoose)
      return {
        actionItems: labelled(actionCandidates(sentences, context, meeting.day), isTask),
        decisions: labelled(decisionCandidates(sentences, context), isDecision),
      };
    const [tasks, choices] = [actionMoments(sentences, context, meeting.day), decisionMoments(sentences, context)];
    return {
      looseActionItems: loosely(labelled(tasks, isTask)),
      looseDecisions: loosely(labelled(choices, isDecision)),
      clearActionItems: graded(tasks, 'UtT'),
      clearDecisions: graded(choices, 'NcC'),
    };
  }
  const asked = labelledUtterances(meeting, 'questions');
  const isAsked = ({ pieces }: Sentence): number => +pieces.some(({ utterance }) => asked?.has(utterance));
  return {
    ...items(),
    ...namingExamples(meeting),
    questions: asked ? labelled(questionCandidates(sentences, context), isAsked) : [],
    summary: graded(
      sentences.map((sentence) => ({ sentence, clarity: () => independenceOf(sentence, context, cues.talk) })),
      'XsS',
    ),
  };
}

/** The models that were fitted without each fold, and then those fitted on everything. */
export function fitModels(meetings: Labelled[]): Models[] {
  const examples = meetings.map(examplesOf);
  const folds = meetings.map(foldsOf(meetings));
  return Array.from({ length: FOLDS + 1 }, (_, held) => {
    const all = (name: string): Example[] =>
      examples.flatMap((own, index) => (folds[index] === held ? [] : (own[name as Name] ?? [])));
    return Object.fromEntries(Object.entries(PENALTIES).map(([name, penalty]) => [name, regress(all(name), penalty)]));
  });
}

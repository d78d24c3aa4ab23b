import { at } from '@gistree/core';
import type { Features, Model } from '../../packages/engines/src/offline/reading/model.ts';
import { oddsOf, readingOf } from '../../packages/engines/src/offline/reading/reading.ts';
import {
  BITS,
  type Role,
  runVisitor,
  scorerOf,
  type Wording,
} from '../../packages/engines/src/offline/reading/wording.ts';
import { seededRandom } from './boost.ts';
import type { Labelled } from './corpus.ts';
import { labellerOf } from './marks.ts';
import { FOLDS, foldsOf } from './measures.ts';
import { readSentences } from './office.ts';
import { solve, tableOf } from './regression.ts';
import { vocabularyOf } from './vocabulary.ts';

/** By set: what an example weighs, and the share of the ordinary sentences that stand for them all. */
const SETS: Record<string, [weight: number, share: number]> = { calls: [1, 0.5], ami: [0.5, 0.12], sentences: [2, 1] };
const PENALTY = { square: 3.5, size: 0.25 };
const [LEAST_SEEN, ROUNDS] = [5, 12];

/** The model that was fitted without each fold, and then the one fitted on everything. */
function fitRole(role: Role, meetings: Labelled[], vocabulary: string): Model[] {
  const [visitRuns, tokens] = [runVisitor(vocabulary), vocabulary.split(' ')];
  const [random, foldOf] = [seededRandom(), foldsOf(meetings)];
  const examples = meetings.flatMap((meeting) => {
    const labelOf = labellerOf(meeting, role, 0.7);
    const [weight, share] = (role !== 'summary' && SETS[meeting.set]) || [1, 1];
    return readingOf(meeting.transcript.utterances).sentences.flatMap((sentence) => {
      const label = sentence.words.length > 2 ? labelOf(sentence) : null;
      if (label === null || (!label && random() > share)) return [];
      const features: Features = {};
      visitRuns(sentence.words, (run) => {
        features[`r${run}`] = 1;
      });
      return [
        {
          features,
          label,
          weight: label ? weight : weight / share,
          fold: meeting.set === 'sentences' ? -1 : foldOf(meeting),
        },
      ];
    });
  });
  const table = tableOf(
    examples.map(({ features }) => features),
    LEAST_SEEN,
  );
  const nameOf = (run: number): string =>
    (run >> BITS ? `${nameOf(run >> BITS)} ` : '') + at(tokens, (run % 2 ** BITS) - 1);
  return Array.from({ length: FOLDS + 1 }, (_, held) => {
    const { bias, weights } = solve(
      table,
      examples.map(({ label }) => label),
      examples.map(({ weight, fold }) => (fold === held ? 0 : weight)),
      PENALTY,
      ROUNDS,
    );
    const named = Object.entries(weights).map(([run, weight]) => [nameOf(+run.slice(1)), +weight.toFixed(2)] as const);
    return { bias, weights: Object.fromEntries(named.filter(([, weight]) => Math.abs(weight) >= 0.03).sort()) };
  });
}

/** The weights fitted without each fold, and then those fitted on everything. */
export function fitWording(real: Labelled[]): Wording[] {
  const meetings = [...real, readSentences()];
  const vocabulary = vocabularyOf(meetings.map(({ transcript }) => readingOf(transcript.utterances)));
  const decisions = fitRole('decisions', meetings, vocabulary);
  const summary = fitRole('summary', meetings, vocabulary);
  return fitRole('actionItems', meetings, vocabulary).map((actionItems, fold) => ({
    vocabulary,
    actionItems,
    decisions: at(decisions, fold),
    summary: at(summary, fold),
  }));
}

/** Gives each sentence the odds of weights that never saw its series, so that what is built on them meets no kinder case. */
export function holdOut(meetings: Labelled[], wordings: Wording[]): void {
  const foldOf = foldsOf(meetings);
  for (const meeting of meetings) {
    const reading = readingOf(meeting.transcript.utterances);
    scorerOf(at(wordings, foldOf(meeting)))(reading.sentences, oddsOf(reading));
  }
}

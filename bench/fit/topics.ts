import { at } from '@gistree/core';
import { speechOf } from '@gistree/core/language';
import { chooseCuts } from '../../packages/tree/src/topics/cuts.ts';
import { type Flow, flowOf, type Signals } from '../../packages/tree/src/topics/flow.ts';
import { chancesOf, type Forest } from '../../packages/tree/src/topics/forest.ts';
import { signalsOf } from '../../packages/tree/src/topics/signals.ts';
import { wordingSignals } from '../../packages/tree/src/topics/wording.ts';
import { boost, type Examples, seededRandom } from './boost.ts';
import { type Labelled, labelledUtterances } from './corpus.ts';
import { crossValidate, f1Of, mean, printBySet, scoreCuts } from './measures.ts';

export interface Case {
  meeting: Labelled;
  flow: Flow;
  signals: Signals;
  /** The same meeting as if its language were unknown, so that the trees also learn to do without wording. */
  unworded: Signals;
}

/** Of the utterances that start no topic, a meeting gives about this many examples. */
const ORDINARY_EXAMPLES = 250;
/** Meetings of few utterances, such as hearings and stand-ups, would be drowned by the others. */
const SHORT = { utterances: 400, weight: 3 };

export function caseOf(meeting: Labelled): Case {
  const { utterances } = meeting.transcript;
  const speech = speechOf(utterances);
  const flow = flowOf(utterances, speech);
  const signals = signalsOf(utterances, flow, speech);
  const lexicon = { ...speech.lexicon, code: null, transition: null };
  return {
    meeting,
    flow,
    signals,
    unworded: { ...signals, ...wordingSignals(flow, utterances, { ...speech, lexicon }) },
  };
}

export function fit(cases: Case[]): Forest {
  const examples: Examples = { columns: {}, labels: [], weights: [] };
  const random = seededRandom();
  for (const { meeting, signals, unworded } of cases) {
    const changes = labelledUtterances(meeting, 'topics');
    const { length } = meeting.transcript.utterances;
    for (const [version, weight] of [
      [signals, 1],
      [unworded, 0.2],
    ] as const) {
      for (let index = 1; index < length; index++) {
        const share = changes?.has(index) ? 1 : Math.min(1, (weight * ORDINARY_EXAMPLES) / length);
        if (random() > share) continue;
        for (const [name, values] of Object.entries(version)) {
          examples.columns[name] ??= [];
          examples.columns[name].push(at(values, index));
        }
        examples.labels.push(Number(changes?.has(index)));
        examples.weights.push((weight / share) * (length < SHORT.utterances ? SHORT.weight : 1));
      }
    }
  }
  return boost(examples);
}

/** Prints the held-out scores, and gives the trees fitted on everything. */
export function fitTopics(meetings: Labelled[]): Forest {
  const cases = meetings.filter(({ labels }) => labels.topics).map(caseOf);
  const results = crossValidate(cases, fit, (forest, { meeting, flow, signals, unworded }) => {
    const cut = (version: Signals): number[] =>
      chooseCuts(chancesOf(forest, version, flow.speakers.length).fill(0, 0, 1), version, flow.starts);
    // An office meeting is so short that the usual tolerance would excuse any cut.
    const tolerance = meeting.set.startsWith('office') ? 50 : 400;
    return {
      worded: scoreCuts(meeting, cut(signals), tolerance),
      unworded: scoreCuts(meeting, cut(unworded), tolerance),
    };
  });
  printBySet(results, (all) => ({
    boundaryF1: f1Of(all.map(({ worded }) => worded)),
    pk: mean(all.map(({ worded }) => worded.pk)),
    'boundaryF1, language unknown': f1Of(all.map(({ unworded }) => unworded)),
    'pk, language unknown': mean(all.map(({ unworded }) => unworded.pk)),
  }));
  return fit(cases);
}

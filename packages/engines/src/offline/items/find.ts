import { type Evidence, type Finding, type Findings, type Span, SURE } from '@gistree/core';
import type { Sentence } from '../reading/sentences.ts';
import { actionCandidates } from './actions.ts';
import { type Candidate, type Context, mannerOf } from './context.ts';
import { decisionCandidates } from './decisions.ts';
import { findIdeas } from './ideas.ts';
import { type Model, probabilityOf } from './model.ts';
import { questionCandidates } from './questions.ts';
import fitted from './weights.json' with { type: 'json' };

export const CANDIDATES = {
  actionItems: actionCandidates,
  decisions: decisionCandidates,
  questions: questionCandidates,
};

export type Models = Record<keyof typeof CANDIDATES, Model>;

/**
 * A candidate that is less likely than this is dropped: in plain speech, and in a halting discussion. There little is
 * said outright, so faint candidates are all that there is, and they are kept as unsure.
 */
const LEAST_LIKELY = { actionItems: [0.4, 0.22], decisions: [0.4, 0.1], questions: [0.38, 0.38] } as const;
/** Sentences on either side of a window in which a request, or its acceptance, may lie. */
const MARGIN = 40;

const once = (evidence: Evidence[]): Evidence[] =>
  evidence.filter(
    (one, index) =>
      evidence.findIndex(({ utterance, quote }) => utterance === one.utterance && quote === one.quote) === index,
  );

/** The items that start in a span. */
export function findItems(span: Span, context: Context, day: string | null, models: Models = fitted): Findings {
  const own = context.within(span);
  const start = own[0]?.index ?? 0;
  const around = context.sentences.slice(Math.max(0, start - MARGIN), start + own.length + MARGIN);
  const isOwn = ({ index }: Sentence): boolean => index >= start && index < start + own.length;

  function weigh<Item extends Finding>(
    kind: keyof Models,
    candidates: Candidate<Item>[],
  ): { sentence: Sentence; item: Item }[] {
    const [plain, halting] = LEAST_LIKELY[kind];
    const least = plain + (halting - plain) * mannerOf(context).halting;
    return candidates.flatMap(({ sentence, features, isUnclear, item }) => {
      const [{ explicit, due, declared }] = features;
      const likelihood = probabilityOf(models[kind], features);
      // A plain promise with a date, or a decision called one, counts however much the talk around it rambles.
      const isKept = likelihood >= least || (explicit && (due || declared || likelihood > least / 2));
      if (!isOwn(sentence) || !isKept) return [];
      // The corpus labels only the items that made its summaries, so the fit doubts explicit ones more than a reader would.
      const confidence = Math.min(isUnclear() ? SURE - 0.05 : 0.99, Math.max(explicit ? SURE : 0, likelihood));
      const worded = item();
      return [
        {
          sentence,
          item: { ...worded, confidence: Number(confidence.toFixed(2)), evidence: once(worded.evidence) } as Item,
        },
      ];
    });
  }
  const sure = (found: { sentence: Sentence; item: Finding }[]): Set<Sentence> =>
    new Set(found.filter(({ item }) => item.confidence >= SURE).map(({ sentence }) => sentence));

  const actions = weigh('actionItems', actionCandidates(around, context, day));
  const tasked = sure(actions);
  // What is surely one kind of item is not also a doubtful one of another, and a request is not a question.
  const decisions = weigh('decisions', decisionCandidates(around, context)).filter(
    ({ sentence, item }) => item.confidence >= SURE || !tasked.has(sentence),
  );
  const decided = sure(decisions);
  const isFree = (sentence: Sentence): boolean => !tasked.has(sentence) && !decided.has(sentence);
  const proposed = new Set(decisions.map(({ sentence }) => sentence));
  const ideas = findIdeas(
    own.filter((sentence) => isFree(sentence) && !proposed.has(sentence)),
    context,
  );
  const suggested = new Set(ideas.filter(({ confidence }) => confidence >= SURE).map(({ text }) => text));
  return {
    actionItems: actions
      .filter(({ sentence, item }) => item.confidence >= SURE || !decided.has(sentence))
      .map(({ item }) => item),
    decisions: decisions.map(({ item }) => item),
    questions: weigh('questions', questionCandidates(own.filter(isFree), context))
      .map(({ item }) => item)
      .filter(({ text }) => !suggested.has(text)),
    ideas,
  };
}

import { type Evidence, type Finding, type Findings, type Span, SURE } from '@gistree/core';
import { probabilityOf } from '../reading/model.ts';
import type { Sentence } from '../reading/sentences.ts';
import fitted from '../weights.json' with { type: 'json' };
import { actionCandidates } from './actions.ts';
import type { Candidate, Context } from './context.ts';
import { decisionCandidates } from './decisions.ts';
import { findIdeas } from './ideas.ts';
import { actionMoments, decisionMoments } from './moments.ts';
import { questionCandidates } from './questions.ts';

/** In plain talk the grammar finds the candidates. In loose talk their wording does. */
export const CANDIDATES = {
  actionItems: actionCandidates,
  decisions: decisionCandidates,
  questions: questionCandidates,
  looseActionItems: actionMoments,
  looseDecisions: decisionMoments,
};

type Name = keyof typeof CANDIDATES;

/** The chance from which a candidate is kept, and that from which it is clear. */
export const LIMITS: Record<Name, [kept: number, clear: number]> = {
  actionItems: [0.4, SURE],
  decisions: [0.4, SURE],
  questions: [0.38, SURE],
  looseActionItems: [0.17, 0.35],
  looseDecisions: [0.075, 0.17],
};
/** Sentences on either side of a window in which a request, or its acceptance, may lie. */
const MARGIN = 40;
/** In loose talk one matter is put several ways. A doubtful item this many sentences from a likelier one is the same. */
const SAME_MOMENT = 8;

interface Found<Item> {
  sentence: Sentence;
  item: Item;
}

const once = (evidence: Evidence[]): Evidence[] =>
  evidence.filter(
    (one, index) =>
      evidence.findIndex(({ utterance, quote }) => utterance === one.utterance && quote === one.quote) === index,
  );

function weigh<Item extends Finding>(name: Name, candidates: Candidate<Item>[]): Found<Item>[] {
  const [least, clear] = LIMITS[name];
  const likely = candidates
    .map((candidate) => ({ ...candidate, chance: probabilityOf(fitted[name], candidate.features) }))
    .filter(({ chance, isExplicit }) => chance >= least || isExplicit);
  return likely.flatMap(({ sentence, features, chance, isExplicit, isUnclear, item }, index) => {
    const scaled = chance < clear ? (SURE * chance) / clear : SURE + ((1 - SURE) * (chance - clear)) / (1 - clear);
    const confidence = Math.min(isUnclear() ? SURE - 0.05 : 0.99, Math.max(isExplicit ? SURE : 0, scaled));
    const isEcho =
      name.startsWith('loose') &&
      confidence < SURE &&
      !isExplicit &&
      !features.inRound &&
      likely
        .slice(Math.max(0, index - SAME_MOMENT), index + SAME_MOMENT + 1)
        .some((other) => Math.abs(other.sentence.index - sentence.index) <= SAME_MOMENT && other.chance > chance);
    if (isEcho) return [];
    const worded = item();
    const whole = { ...worded, confidence: Math.floor(confidence * 100 + 1e-6) / 100, evidence: once(worded.evidence) };
    return [{ sentence, item: whole as Item }];
  });
}

const sure = (found: Found<Finding>[]): Set<Sentence> =>
  new Set(found.filter(({ item }) => item.confidence >= SURE).map(({ sentence }) => sentence));

/** The items that start in a span. */
export function findItems(span: Span, context: Context, day: string | null): Findings {
  const own = context.within(span);
  const start = own[0]?.index ?? 0;
  const around = context.sentences.slice(Math.max(0, start - MARGIN), start + own.length + MARGIN);
  const isOwn = ({ sentence: { index } }: Found<Finding>): boolean => index >= start && index < start + own.length;
  const [tasks, choices] = context.isLoose
    ? (['looseActionItems', 'looseDecisions'] as const)
    : (['actionItems', 'decisions'] as const);

  const actions = weigh(tasks, CANDIDATES[tasks](around, context, day)).filter(isOwn);
  const tasked = sure(actions);
  // What is surely one kind of item is not also a doubtful one of another, and a request is not a question.
  const decisions = weigh(choices, CANDIDATES[choices](around, context))
    .filter(isOwn)
    .filter(({ sentence, item }) => item.confidence >= SURE || !tasked.has(sentence));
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

import { at, type Evidence, type Finding, type Findings, type Span, SURE } from '@gistree/core';
import { probabilityOf } from '../reading/model.ts';
import type { Sentence } from '../reading/sentences.ts';
import fitted from '../weights.json' with { type: 'json' };
import { actionCandidates } from './actions.ts';
import type { Candidate, Context, Moment } from './context.ts';
import { decisionCandidates } from './decisions.ts';
import { findIdeas } from './ideas.ts';
import { actionMoments, decisionMoments } from './moments.ts';
import { questionCandidates } from './questions.ts';

/** In plain talk: the chance from which a candidate is kept. */
const LEAST_CHANCE = { actionItems: 0.4, decisions: 0.4, questions: 0.38 };
/** In loose talk: the chance from which a moment is kept, and the chance and the clarity from which it is clear. */
const LIMITS = {
  looseActionItems: { kept: 0.15, likely: 0.25, clear: 0.55, clarity: 'clearActionItems' },
  looseDecisions: { kept: 0.052, likely: 0.08, clear: 0.14, clarity: 'clearDecisions' },
} as const;
const UNSURE = SURE - 0.05;
/** Sentences on either side of a window in which a request, or its acceptance, may lie. */
const MARGIN = 40;
/** In loose talk one matter is put several ways. A doubtful item this many sentences from a likelier one is the same. */
const SAME_MOMENT = 14;

interface Found<Item> {
  sentence: Sentence;
  item: Item;
}

const once = (evidence: Evidence[]): Evidence[] =>
  evidence.filter(
    (one, index) =>
      evidence.findIndex(({ utterance, quote }) => utterance === one.utterance && quote === one.quote) === index,
  );

function found<Item extends Finding>({ sentence, item }: Candidate<Item>, confidence: number): Found<Item> {
  const worded = item(confidence >= SURE);
  const rounded = Math.floor(Math.min(0.99, confidence) * 100 + 1e-6) / 100;
  return { sentence, item: { ...worded, confidence: rounded, evidence: once(worded.evidence) } as Item };
}

function weigh<Item extends Finding>(name: keyof typeof LEAST_CHANCE, candidates: Candidate<Item>[]): Found<Item>[] {
  return candidates.flatMap((candidate) => {
    const chance = Math.max(candidate.isExplicit ? SURE : 0, probabilityOf(fitted[name], candidate.features));
    return chance < LEAST_CHANCE[name] ? [] : found(candidate, Math.min(chance, candidate.isUnclear() ? UNSURE : 1));
  });
}

const nearTo = <One extends { moment: { sentence: Sentence } }>(index: number, all: One[]): One[] =>
  all
    .slice(Math.max(0, index - SAME_MOMENT), index + SAME_MOMENT + 1)
    .filter(({ moment }) => Math.abs(moment.sentence.index - at(all, index).moment.sentence.index) <= SAME_MOMENT);

/** Of the moments that are not clear, those that read best come first. */
function weighMoments<Item extends Finding>(
  name: keyof typeof LIMITS,
  moments: Moment<Item>[],
  { halting }: Context,
): Found<Item>[] {
  const limits = LIMITS[name];
  const likely = moments
    .map((moment) => ({ moment, likelihood: probabilityOf(fitted[name], moment.features, halting) }))
    .filter(({ moment, likelihood }) => likelihood >= 0.85 * limits.kept || moment.isExplicit);
  const kept = likely.flatMap(({ moment, likelihood }, index) => {
    // Wording an item is slow, so one that is sure to be an echo is dropped before that.
    const isFaint = likelihood < limits.likely && !moment.isExplicit && !moment.features.inRound;
    if (isFaint && nearTo(index, likely).some((other) => other.likelihood > 1.3 * likelihood)) return [];
    const features = moment.clarity();
    const [clarity, isUnclear] = [probabilityOf(fitted[limits.clarity], features), moment.isUnclear()];
    const chance = likelihood * (4 * clarity) ** 0.3;
    if (chance < limits.kept && !moment.isExplicit) return [];
    const isSound = likelihood >= limits.likely && clarity >= limits.clear && moment.isFirm();
    const isClear = !isUnclear && ((moment.isExplicit && features.things !== 0.5) || isSound);
    const worth = Math.sqrt(
      likelihood * clarity * (isUnclear ? 0.6 : 1) * (features.garbled || features.narrates ? 0.4 : 1),
    );
    return { moment, chance, confidence: isClear ? SURE + (1 - SURE) * worth : UNSURE * Math.sqrt(worth) };
  });
  return kept.flatMap(({ moment, chance, confidence }, index) => {
    const isEcho =
      confidence < SURE &&
      !moment.isExplicit &&
      !moment.features.inRound &&
      nearTo(index, kept).some((other) => other.chance > chance || other.confidence >= SURE);
    return isEcho ? [] : found(moment, confidence);
  });
}

const sure = (found: Found<Finding>[]): Set<Sentence> =>
  new Set(found.filter(({ item }) => item.confidence >= SURE).map(({ sentence }) => sentence));

/** The items that start in a span. In plain talk the grammar finds the candidates. In loose talk their wording does. */
export function findItems(span: Span, context: Context, day: string | null): Findings {
  const own = context.within(span);
  const start = own[0]?.index ?? 0;
  const around = context.sentences.slice(Math.max(0, start - MARGIN), start + own.length + MARGIN);
  const isOwn = ({ sentence: { index } }: Found<Finding>): boolean => index >= start && index < start + own.length;

  const actions = (
    context.isLoose
      ? weighMoments('looseActionItems', actionMoments(around, context, day), context)
      : weigh('actionItems', actionCandidates(around, context, day))
  ).filter(isOwn);
  const tasked = sure(actions);
  // What is surely one kind of item is not also a doubtful one of another, and a request is not a question.
  const decisions = (
    context.isLoose
      ? weighMoments('looseDecisions', decisionMoments(around, context), context)
      : weigh('decisions', decisionCandidates(around, context))
  )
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
